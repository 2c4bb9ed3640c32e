#include "host/scheme/scheme.hpp"

#include <algorithm>

#include "host/base/text.hpp"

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

std::string Scheme::caution() const {
  if (!info_.research_grade) return {};
  return join(name(), " is research-grade (", info_.classical_bits, " bits by core-SVP, ",
              offers(Op::kDecrypt) ? "and chosen ciphertexts reveal the key" : "no outside review",
              "); do not protect real data with it");
}

bool Scheme::offers(Op op) const { return std::count(info_.ops.begin(), info_.ops.end(), op) != 0; }

std::string Scheme::kernel_for(Op op) const {
  std::string kernel = join(name(), "_", shape_of(op).name);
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
  if (form.is_default()) return prepare(executor, op, key);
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
