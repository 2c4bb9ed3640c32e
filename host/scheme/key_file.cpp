#include "host/scheme/key_file.hpp"

#include "host/base/text.hpp"
#include "host/format/hex.hpp"
#include "host/format/pem.hpp"
#include "host/model/sha3.hpp"
#include "host/scheme/standard_key.hpp"

namespace pqaccel {
namespace {

constexpr std::string_view kVersion = "1";
constexpr std::string_view kSignatureLabel = "PQACCEL SIGNATURE";

std::string_view label_of(Field kind) {
  return kind == Field::kSecretKey ? "PQACCEL SECRET KEY" : "PQACCEL PUBLIC KEY";
}

std::string_view standard_label_of(Field kind) {
  return kind == Field::kSecretKey ? "PRIVATE KEY" : "PUBLIC KEY";
}

PemBlock block_of(std::string_view label, const Scheme& scheme, ByteView body) {
  return {std::string(label),
          {{"Version", std::string(kVersion)}, {"Scheme", scheme.name()}},
          secret_copy(body)};
}

// Any 32 bytes are a seed, so without this a damaged secret key would pass for another key.
std::string checksum_of(Field kind, const Scheme& scheme, ByteView body) {
  uint8_t checksum[8];
  model::shake256({join(label_of(kind), "\n", scheme.name(), "\n"), body}, checksum,
                  sizeof checksum);
  return to_hex(checksum);
}

const PemBlock* only_block(const std::vector<PemBlock>& blocks, std::string_view label) {
  const PemBlock* found = nullptr;
  for (const PemBlock& block : blocks) {
    if (block.label != label) continue;
    if (found != nullptr) throw InputError(join("it holds more than one ", label, "; keep one"));
    found = &block;
  }
  return found;
}

const Scheme& scheme_of(const PemBlock& block) {
  const std::string version = block.header("Version"), scheme = block.header("Scheme");
  if (version.empty() || scheme.empty()) {
    throw InputError("it is damaged (no Version or no Scheme line); copy it again");
  }
  if (version != kVersion) {
    throw InputError(join("its format version is ", excerpt(version), ", and this pqaccel reads ",
                          kVersion, "; upgrade pqaccel"));
  }
  return find_scheme(scheme);
}

RawKey key_in(const PemBlock& block, Field kind) {
  const Scheme& scheme = scheme_of(block);
  if (lower_case(block.header("Checksum")) != checksum_of(kind, scheme, block.body)) {
    throw InputError("the key is damaged (its checksum does not match); restore it from a copy");
  }
  return checked_key(scheme, kind, block.body);
}

InputError holds_no(std::string_view wanted, const std::vector<PemBlock>& blocks) {
  if (only_block(blocks, "ENCRYPTED PRIVATE KEY") != nullptr) {
    return InputError{"the key has a passphrase; remove that first, with openssl pkey"};
  }
  if (blocks.empty()) return InputError{join("it holds no ", wanted, " (no BEGIN line)")};
  return InputError{join("it holds a ", printable(blocks[0].label), ", not a pqaccel ", wanted)};
}

template <typename Read>
auto read_blocks(ByteView file, const std::string& name, Read&& read) {
  if (file.empty()) throw InputError(name + " is empty");
  const std::vector<PemBlock> blocks =
      is_der(file) ? std::vector<PemBlock>() : read_pem(file, name);
  try {
    return read(blocks);
  } catch (const InputError& error) {
    throw InputError(join(name, ": ", error.what()));
  }
}

}  // namespace

SecretBytes write_key(const RawKey& key) {
  if (key.scheme->info().standard) {
    return write_pem({std::string(standard_label_of(key.kind)), {}, write_der_key(key)});
  }
  PemBlock block = block_of(label_of(key.kind), *key.scheme, key.bytes);
  block.headers.emplace_back("Checksum", checksum_of(key.kind, *key.scheme, key.bytes));
  return write_pem(block);
}

SecretBytes write_signature(const Scheme& scheme, ByteView signature) {
  if (scheme.info().standard) return secret_copy(signature);
  return write_pem(block_of(kSignatureLabel, scheme, signature));
}

RawKey read_key(ByteView file, const std::string& name, Field preferred) {
  return read_blocks(file, name, [&](const std::vector<PemBlock>& blocks) {
    if (is_der(file)) return read_der_key(file);
    for (const Field kind : {preferred, Field::kPublicKey, Field::kSecretKey}) {
      if (const PemBlock* block = only_block(blocks, label_of(kind))) return key_in(*block, kind);
      if (const PemBlock* block = only_block(blocks, standard_label_of(kind))) {
        return read_der_key(block->body);
      }
    }
    throw holds_no("key", blocks);
  });
}

SecretBytes read_signature(ByteView file, const std::string& name, const Scheme& scheme) {
  if (scheme.info().standard) return secret_copy(file);
  return read_blocks(file, name, [&](const std::vector<PemBlock>& blocks) {
    const PemBlock* block = only_block(blocks, kSignatureLabel);
    if (block == nullptr) throw holds_no("signature", blocks);
    if (&scheme_of(*block) != &scheme) {
      throw InputError(join("it is a ", scheme_of(*block).name(), " signature, but the key is for ",
                            scheme.name(), "; use the signer's key"));
    }
    if (block->headers.size() != 2) throw InputError("it has a header that signatures do not have");
    return block->body;
  });
}

}  // namespace pqaccel
