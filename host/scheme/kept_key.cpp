#include "host/scheme/kept_key.hpp"

#include "host/base/fork.hpp"
#include "host/base/text.hpp"
#include "host/run/cpu_backend.hpp"

namespace pqaccel {
namespace {

// An expansion is up to twenty times the size of its key, and a long list of keys may never need
// theirs. So only a few keys that have not been used keep what their checks made.
constexpr size_t kMostChecksKept = 64;
std::atomic<size_t> checks_kept{0};

void require_offered(const Scheme& scheme, Op op) {
  if (scheme.offers(op)) return;
  if (const Scheme* raw = raw_scheme_of(scheme); raw != nullptr && raw->offers(op)) {
    throw InputError(join(
        scheme.name(), " cannot ", shape_of(op).name, " raw blocks, since they would give away a ",
        "key that opens files; use keys of ", raw->name(), ". To open blocks that you stored, ",
        "convert their key once: pqaccel convert --key OLD.key --scheme ", raw->name(),
        " -o NEW.key"));
  }
  std::vector<std::string_view> offered;
  for (const Op other : scheme.info().ops) offered.push_back(shape_of(other).name);
  throw InputError(join(scheme.name(), " cannot ", shape_of(op).name, "; it offers ",
                        list_of(offered, "and"), " (see pqaccel params)"));
}

}  // namespace

void require_possible(const Scheme& scheme, Op op, const RawKey* key, const SignatureForm& form) {
  require_offered(scheme, op);
  const OpShape& shape = shape_of(op);
  if (key != nullptr && shape.key == Field::kSecretKey && key->kind != Field::kSecretKey) {
    throw InputError(join("this is a public key, and ", shape.name, " needs the secret key"));
  }
  if (!form.is_default() && op != Op::kSign && op != Op::kVerify) {
    throw InputError("a context or another form of signature is only for sign and verify");
  }
}

const std::shared_ptr<const KeptKey>& KeptKey::public_half(
    std::shared_ptr<const KeptKey> known) const {
  return public_half_.get([&] {
    const ForkShield shield;
    CpuExecutor executor;
    if (!known) known = std::make_shared<KeptKey>(scheme->public_key_of(executor, *this));
    return std::make_unique<std::shared_ptr<const KeptKey>>(std::move(known));
  });
}

void KeptKey::check() {
  std::unique_ptr<Operation> made = scheme->check_and_prepare(kind, bytes);
  if (!made || checks_kept >= kMostChecksKept) return;
  ++checks_kept;
  checked_ = made.release();
}

std::unique_ptr<Operation> KeptKey::take_checked() const {
  if (checked_ == nullptr) return nullptr;  // an exchange costs far more
  std::unique_ptr<Operation> made(checked_.exchange(nullptr));
  if (made) --checks_kept;
  return made;
}

const Operation& KeptKey::operation(Op op) const {
  if (shape_of(op).key != kind) return public_half()->operation(op);
  return operations_[static_cast<size_t>(op)].get([&] {
    const ForkShield shield;
    if (auto made = take_checked()) return made;
    CpuExecutor executor;
    if (expanded_.empty()) return scheme->prepare(executor, op, this);
    const RawKey whole{scheme, kind, expanded_};
    return scheme->prepare(executor, op, &whole);
  });
}

}  // namespace pqaccel
