#include "host/scheme/key_file.hpp"

#include "host/base/text.hpp"
#include "host/format/bare_bytes.hpp"
#include "host/format/hex.hpp"
#include "host/format/pem.hpp"
#include "host/model/sha3.hpp"
#include "host/run/cpu_backend.hpp"
#include "host/scheme/bare_key.hpp"
#include "host/scheme/standard_key.hpp"

namespace pqaccel {
namespace {

constexpr std::string_view kVersion = "1";
constexpr std::string_view kSignatureLabel = "PQACCEL SIGNATURE";
constexpr std::string_view kEncryptedLabel = "ENCRYPTED PRIVATE KEY";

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
  if (blocks.empty()) return InputError{join("it holds no ", wanted, " (no BEGIN line)")};
  return InputError{join("it holds a ", printable(blocks[0].label), ", not a pqaccel ", wanted)};
}

// Every key in one file, in whatever containers.
class FoundKeys {
 public:
  explicit FoundKeys(const Passphrase& passphrase) : passphrase_(passphrase) {}

  bool empty() const { return keys_.empty() && certificates_.empty(); }

  void add_der(ByteView der) {
    if (const std::optional<KeyInfo> info = read_key_info(der)) return add(*info);
    if (is_certificate(der)) return certificates_.push_back(secret_copy(der));
    const std::optional<Unlocked> unlocked = unlock(der, passphrase_);
    if (!unlocked) throw damaged(der);
    for (const SecretBytes& key : unlocked->keys) {
      const std::optional<KeyInfo> info = read_key_info(key);
      if (!info) throw damaged(key);
      add(*info);
    }
    for (const SecretBytes& one : unlocked->certificates) certificates_.push_back(one);
  }

  void add_blocks(const std::vector<PemBlock>& blocks, Field preferred) {
    for (const Field kind : {Field::kSecretKey, Field::kPublicKey}) {
      if (const PemBlock* own = only_block(blocks, label_of(kind))) {
        keys_.push_back(key_in(*own, kind));
      }
      if (const PemBlock* block = only_block(blocks, standard_label_of(kind))) add_der(block->body);
    }
    for (const PemBlock& block : blocks) {
      if (block.label == "CERTIFICATE") certificates_.push_back(block.body);
    }
    // A public key that is in the clear needs no passphrase.
    if (preferred == Field::kPublicKey && !empty() && !passphrase_.given) return;
    if (const PemBlock* block = only_block(blocks, kEncryptedLabel)) add_der(block->body);
  }

  RawKey take(Field preferred) {
    if (!certificates_.empty()) add(key_of_chain(certificates_));
    if (keys_.empty()) throw InputError("it holds no key");
    const RawKey *secret = nullptr, *in_the_open = nullptr;
    for (const RawKey& key : keys_) {
      if (key.kind == Field::kSecretKey && secret != nullptr) {
        throw InputError("it holds more than one secret key; keep one");
      }
      (key.kind == Field::kSecretKey ? secret : in_the_open) = &key;
    }
    if (in_the_open == nullptr) return *secret;
    const RawKey expected = public_half(secret != nullptr ? *secret : *in_the_open);
    for (const RawKey& key : keys_) {
      if (&key == secret || (key.scheme == expected.scheme && equal(key.bytes, expected.bytes))) {
        continue;
      }
      throw InputError(secret != nullptr ? "its halves disagree: the public key in it is not that "
                                           "of the secret key; restore it from a copy"
                                         : "it holds more than one public key; keep one");
    }
    return secret != nullptr && preferred == Field::kSecretKey ? *secret : expected;
  }

 private:
  static InputError damaged(ByteView der) {
    return InputError{
        join("the key is damaged (it is ",
             is_cut_short(der) ? "cut short" : "not SPKI, PKCS#8, PKCS#12 or a certificate",
             "); restore it from a copy")};
  }

  void add(const KeyInfo& info) {
    for (RawKey& key : standard_keys_in(info)) keys_.push_back(std::move(key));
  }

  const Passphrase& passphrase_;
  std::vector<RawKey> keys_;
  std::vector<SecretBytes> certificates_;
};

template <typename Read>
auto naming_file(const std::string& name, Read&& read) {
  try {
    return read();
  } catch (const InputError& error) {
    throw InputError(join(name, ": ", error.what()));
  }
}

// A seed is too short to look random, so it is taken as raw unless it is text.
bool is_raw_key(ByteView file, const Scheme* scheme) {
  if (!is_bare_key(file, scheme)) return false;
  const bool is_seed = scheme != nullptr && file.size() == scheme->info().secret_key_bytes;
  return looks_random(file) || (is_seed && !decode_bare_text(file));
}

SecretBytes signature_in_text(ByteView decoded, const Scheme& scheme) {
  if (decoded.size() == scheme.info().output_bytes) return secret_copy(decoded);
  throw InputError(join("it is hex or base64 text of ", decoded.size(),
                        " bytes, and a signature of ", scheme.name(), " has ",
                        scheme.info().output_bytes));
}

}  // namespace

SecretBytes write_key(const RawKey& key, const std::optional<SecretBytes>& passphrase) {
  if (passphrase) {
    if (key.kind != Field::kSecretKey) throw InputError("a public key takes no passphrase");
    if (!key.scheme->info().standard) {
      throw InputError(join("a key of ", key.scheme->name(),
                            " cannot have a passphrase; only ML-KEM's and ML-DSA's can"));
    }
    if (passphrase->empty()) throw InputError("the passphrase is empty");
    return write_pem({std::string(kEncryptedLabel),
                      {},
                      lock(write_key_info(standard_info_of(key)), *passphrase)});
  }
  if (key.scheme->info().standard) {
    return write_pem(
        {std::string(standard_label_of(key.kind)), {}, write_key_info(standard_info_of(key))});
  }
  PemBlock block = block_of(label_of(key.kind), *key.scheme, key.bytes);
  block.headers.emplace_back("Checksum", checksum_of(key.kind, *key.scheme, key.bytes));
  return write_pem(block);
}

SecretBytes write_signature(const Scheme& scheme, ByteView signature) {
  if (scheme.info().standard) return secret_copy(signature);
  return write_pem(block_of(kSignatureLabel, scheme, signature));
}

RawKey read_key(ByteView file, const std::string& name, Field preferred,
                const Passphrase& passphrase, const Scheme* scheme) {
  if (file.empty()) throw InputError(name + " is empty");
  if (is_raw_key(file, scheme)) {
    return naming_file(name, [&] { return read_bare_key(file, scheme); });
  }
  const std::vector<PemBlock> blocks =
      is_der(file) ? std::vector<PemBlock>() : read_pem(file, name);
  return naming_file(name, [&] {
    FoundKeys found(passphrase);
    if (!blocks.empty()) {
      found.add_blocks(blocks, preferred);
      if (found.empty()) throw holds_no("key", blocks);
    } else if (is_der(file)) {
      found.add_der(file);
    } else if (const std::optional<SecretBytes> decoded = decode_bare_text(file)) {
      if (is_bare_key(*decoded, scheme) || !is_der(*decoded))
        return read_bare_key(*decoded, scheme);
      found.add_der(*decoded);
    } else {
      throw no_bare_key(file.size(), scheme);
    }
    return found.take(preferred);
  });
}

RawKey public_half(const RawKey& key) {
  if (key.kind == Field::kPublicKey) return key;
  CpuExecutor executor;
  return key.scheme->public_key_of(executor, key);
}

SecretBytes read_signature(ByteView file, const std::string& name, const Scheme& scheme) {
  const bool standard = scheme.info().standard.has_value();
  if (standard && file.size() == scheme.info().output_bytes) return secret_copy(file);
  if (const std::optional<SecretBytes> decoded = decode_bare_text(file)) {
    return naming_file(name, [&] { return signature_in_text(*decoded, scheme); });
  }
  if (standard) return secret_copy(file);
  if (file.empty()) throw InputError(name + " is empty");
  const std::vector<PemBlock> blocks = read_pem(file, name);
  return naming_file(name, [&] {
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
