#include "host/scheme/scheme.hpp"

#include <algorithm>

#include "host/base/text.hpp"
#include "host/run/cpu_backend.hpp"

namespace pqaccel {

void Operation::read_message(Executor& executor, Input& input, Item& item) const {
  constexpr size_t kHeldBytes = 16 << 10;
  SecretBytes start(kHeldBytes);
  start.resize(input.read(start.data(), start.size()));
  if (start.size() < kHeldBytes) return assign(item[Field::kMessage], start);
  MemoryInput whole(start, input);
  naming_items({&item}, [&] { digest_message(executor, whole, item); });
  item.message_is_digest = true;
}

void Operation::digest_message(Executor& /*executor*/, Input& input, Item& /*item*/) const {
  throw InputError(input.name() + " is too long for this operation");
}

std::string SchemeInfo::caution() const {
  if (!research_grade) return {};
  return join(name, " is research-grade (", classical_bits, " bits by core-SVP, ",
              offers(Op::kDecrypt) ? "and chosen ciphertexts reveal the key" : "no outside review",
              "); do not protect real data with it");
}

bool SchemeInfo::offers(Op op) const { return std::count(ops.begin(), ops.end(), op) != 0; }

std::vector<const SchemeInfo*> scheme_infos() {
  std::vector<const SchemeInfo*> infos;
  for (const auto& scheme : all_schemes()) infos.push_back(&scheme->info());
  return infos;
}

const SchemeInfo& scheme_info(std::string_view name) { return find_scheme(name).info(); }

const Operation& Scheme::keyless(Op op) const {
  return keyless_[static_cast<size_t>(op)].get([&] {
    CpuExecutor executor;
    return prepare(executor, op, nullptr);
  });
}

std::string Scheme::kernel_for(Op op) const { return kernel_name(name(), op); }

std::string kernel_name(std::string_view scheme, Op op) {
  std::string kernel = join(scheme, "_", shape_of(op).name);
  std::replace(kernel.begin(), kernel.end(), '-', '_');
  return kernel;
}

void Scheme::check_key(Field kind, ByteView bytes) const {
  const bool secret = kind == Field::kSecretKey;
  const size_t expected = secret ? info_.secret_key_bytes : info_.public_key_bytes;
  const size_t expanded = secret && info_.standard ? info_.standard->expanded_key_bytes : expected;
  if (bytes.size() != expected && bytes.size() != expanded) {
    throw InputError(join("a ", secret ? "secret" : "public", " key of ", name(), " has ", expected,
                          expanded != expected ? join(" or ", expanded) : "", " bytes, not ",
                          bytes.size()));
  }
}

std::unique_ptr<Operation> Scheme::prepare_form(Executor& executor, Op op, const RawKey* key,
                                                const SignatureForm& form) const {
  std::unique_ptr<Operation> plain = prepare(executor, op, key);
  return form.is_default() ? std::move(plain) : in_form(*plain, form);
}

std::unique_ptr<Operation> Scheme::in_form(const Operation& plain,
                                           const SignatureForm& form) const {
  if (std::unique_ptr<Operation> formed = plain.in_form(form)) return formed;
  throw InputError(join(name(), " has no context, pre-hash, external-mu or deterministic form; ",
                        "those are ML-DSA's"));
}

SecretBytes Scheme::expanded_key(Executor& /*executor*/, ByteView /*seed*/) const {
  throw InputError(name() + " has no expanded key");
}

RawKey checked_key(const Scheme& scheme, Field kind, ByteView bytes) {
  scheme.check_key(kind, bytes);
  return {&scheme, kind, secret_copy(bytes)};
}

}  // namespace pqaccel
