#include "host/cli/keys.hpp"

#include "host/base/text.hpp"
#include "host/cli/passphrase.hpp"
#include "host/io/input.hpp"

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

Key KeyOptions::read(const std::string& path, Field preferred) const {
  FileInput input(path);
  KeyReading reading{input.name(), {}, [&] { return ask_passphrase(input.name()); }};
  if (passphrase_file_) reading.passphrase = read_passphrase(*passphrase_file_);
  if (scheme_) reading.scheme = scheme()->name;
  reading.prefer_public = preferred == Field::kPublicKey;
  return Key::parse_with(input.read_all(kMaxKeyFileBytes, "a key file"), reading);
}

Key KeyOptions::load(const std::string& path, Op op) const {
  const OpShape& shape = shape_of(op);
  Key key = read(path, *shape.key);
  if (shape.key == Field::kSecretKey && !key.is_secret()) {
    throw InputError(join(path == "-" ? "standard input" : printable(path),
                          " is a public key, and ", shape.name,
                          " needs the secret key: the .key file that keygen made"));
  }
  return key;
}

void require_kem(const SchemeInfo& scheme) {
  if (scheme.offers(Op::kEncaps)) return;
  std::vector<std::string_view> kems;  // the standards first
  for (const bool standard : {true, false}) {
    for (const SchemeInfo* other : scheme_infos()) {
      if (other->offers(Op::kEncaps) && other->standard.has_value() == standard) {
        kems.emplace_back(other->name);
      }
    }
  }
  const std::string reason =
      scheme.offers(Op::kEncrypt)
          ? " is too weak to protect anything (chosen ciphertexts reveal its key)"
          : " is a signature scheme, and cannot encrypt";
  throw InputError(join(scheme.name, reason, "; make a key with --scheme ", list_of(kems)));
}

}  // namespace pqaccel::cli
