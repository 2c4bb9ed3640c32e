#include "host/cli/keys.hpp"

#include "host/base/text.hpp"
#include "host/cli/command.hpp"
#include "host/scheme/key_file.hpp"

namespace pqaccel::cli {

RawKey load_key(const std::string& path, Op op) {
  const OpShape& shape = shape_of(op);
  FileInput input(path);
  RawKey key = read_key(input.read_all(kMaxKeyFileBytes, "a key file"), input.name(), *shape.key);
  if (shape.key == Field::kSecretKey && key.kind != Field::kSecretKey) {
    throw InputError(join(input.name(), " is a public key, and ", shape.name,
                          " needs the secret key: the .key file that keygen made"));
  }
  return key;
}

void require_kem(const Scheme& scheme) {
  if (scheme.offers(Op::kEncaps)) return;
  std::vector<std::string_view> kems;  // the standards first
  for (const bool standard : {true, false}) {
    for (const auto& other : all_schemes()) {
      if (other->offers(Op::kEncaps) && other->info().standard.has_value() == standard) {
        kems.emplace_back(other->name());
      }
    }
  }
  const std::string reason =
      scheme.offers(Op::kEncrypt)
          ? " is too weak to protect anything (chosen ciphertexts reveal its key)"
          : " is a signature scheme, and cannot encrypt";
  throw InputError(join(scheme.name(), reason, "; make a key with --scheme ", list_of(kems)));
}

void warn_if_research_grade(const Scheme& scheme) {
  if (const std::string caution = scheme.caution(); !caution.empty()) tell(caution);
}

}  // namespace pqaccel::cli
