#include "host/cli/keys.hpp"

#include "host/base/text.hpp"
#include "host/cli/passphrase.hpp"
#include "host/scheme/key_file.hpp"

namespace pqaccel::cli {

void KeyOptions::declare(Arguments& arguments, const char* scheme_help) {
  arguments.option("--passphrase-file", "FILE", passphrase_file_,
                   "Its first line opens an encrypted key; without it, a terminal asks");
  arguments.option("--scheme", "NAME", scheme_, scheme_help);
}

std::vector<std::string> KeyOptions::with_passphrase_file(std::vector<std::string> inputs) const {
  if (passphrase_file_) inputs.push_back(*passphrase_file_);
  return inputs;
}

RawKey KeyOptions::read(const std::string& path, Field preferred) const {
  FileInput input(path);
  Passphrase passphrase{{}, [&] { return ask_passphrase(input.name()); }};
  if (passphrase_file_) passphrase.given = read_passphrase(*passphrase_file_);
  const Scheme* named = scheme();
  RawKey key = read_key(input.read_all(kMaxKeyFileBytes, "a key file"), input.name(), preferred,
                        passphrase, named);
  if (named != nullptr && key.scheme != named) {
    throw InputError(join("the key is for ", key.scheme->name(), ", not ", named->name(),
                          "; leave out --scheme"));
  }
  return key;
}

RawKey KeyOptions::load(const std::string& path, Op op) const {
  const OpShape& shape = shape_of(op);
  RawKey key = read(path, *shape.key);
  if (shape.key == Field::kSecretKey && key.kind != Field::kSecretKey) {
    throw InputError(join(path == "-" ? "standard input" : printable(path),
                          " is a public key, and ", shape.name,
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
