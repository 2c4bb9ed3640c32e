#include "host/scheme/standard_key.hpp"

#include "host/base/text.hpp"
#include "host/format/der.hpp"
#include "host/run/cpu_backend.hpp"

namespace pqaccel {
namespace {

constexpr uint8_t kNistAlgorithmsOid[] = {0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04};
constexpr uint8_t kZeroByte[] = {0};

// The contents of an AlgorithmIdentifier, whose parameters are absent.
SecretBytes algorithm_of(const StandardForm& standard) {
  return der_element(DerTag::kObjectId, {kNistAlgorithmsOid, standard.oid_arcs});
}

const Scheme& scheme_with(ByteView algorithm) {
  for (const auto& scheme : all_schemes()) {
    const std::optional<StandardForm>& standard = scheme->info().standard;
    if (standard && equal(algorithm_of(*standard), algorithm)) return *scheme;
  }
  throw InputError("it is a key of another algorithm, not of ML-KEM or ML-DSA");
}

ByteView sized(ByteView part, size_t bytes, const char* name) {
  if (part.size() == bytes) return part;
  throw InputError(
      join("the key is damaged: its ", name, " has ", part.size(), " bytes, not ", bytes));
}

// The seed if there is one, else the expanded key.
ByteView secret_in(const Scheme& scheme, ByteView private_key) {
  const auto seed = [&](ByteView part) {
    return sized(part, scheme.info().secret_key_bytes, "seed");
  };
  DerReader choice(private_key);
  if (choice.next_is(DerTag::kImplicit0)) return seed(choice.read_last(DerTag::kImplicit0));
  if (choice.next_is(DerTag::kOctetString)) {
    return sized(choice.read_last(DerTag::kOctetString), scheme.info().standard->expanded_key_bytes,
                 "expanded form");
  }
  DerReader both(choice.read_last(DerTag::kSequence));
  const ByteView first = seed(both.read(DerTag::kOctetString));
  if (!equal(scheme.expanded_key(open_cpu_backend(1)->executor(0), first),
             both.read_last(DerTag::kOctetString))) {
    throw InputError("the key's seed and its expanded form disagree; restore it from a copy");
  }
  return first;
}

}  // namespace

bool is_der(ByteView file) {
  if (file.size() < 4 || !DerReader(file).next_is(DerTag::kSequence)) return false;
  const bool has_long_length = file[1] == 0x81 || file[1] == 0x82;
  return has_long_length || file[2] == static_cast<uint8_t>(DerTag::kInteger) ||
         file[1] + size_t{2} == file.size();
}

SecretBytes write_der_key(const RawKey& key) {
  const SchemeInfo& info = key.scheme->info();
  const SecretBytes algorithm = der_element(DerTag::kSequence, {algorithm_of(*info.standard)});
  if (key.kind == Field::kPublicKey) {
    return der_element(DerTag::kSequence,
                       {algorithm, der_element(DerTag::kBitString, {kZeroByte, key.bytes})});
  }
  const bool is_seed = key.bytes.size() == info.secret_key_bytes;
  const SecretBytes choice =
      der_element(is_seed ? DerTag::kImplicit0 : DerTag::kOctetString, {key.bytes});
  return der_element(DerTag::kSequence, {der_element(DerTag::kInteger, {kZeroByte}), algorithm,
                                         der_element(DerTag::kOctetString, {choice})});
}

RawKey read_der_key(ByteView der) {
  DerReader fields(DerReader(der).read_last(DerTag::kSequence));
  if (fields.next_is(DerTag::kInteger)) {
    const ByteView version = fields.read(DerTag::kInteger);
    const Scheme& scheme = scheme_with(fields.read(DerTag::kSequence));
    if (version.size() != 1 || version[0] > 1) throw InputError("its PKCS#8 version is not 1 or 2");
    // Attributes and a copy of the public key may follow; neither is needed.
    return checked_key(scheme, Field::kSecretKey,
                       secret_in(scheme, fields.read(DerTag::kOctetString)));
  }
  const Scheme& scheme = scheme_with(fields.read(DerTag::kSequence));
  const ByteView bits = fields.read_last(DerTag::kBitString);
  if (bits.empty() || bits[0] != 0) throw InputError("the key is damaged: it is not whole bytes");
  return checked_key(scheme, Field::kPublicKey, bits.slice(1, bits.size() - 1));
}

}  // namespace pqaccel
