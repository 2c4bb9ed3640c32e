#pragma once

#include <filesystem>
#include <functional>

#include "pqaccel/error.hpp"
#include "pqaccel/schemes.hpp"

namespace pqaccel {

constexpr size_t kMaxKeyFileBytes = size_t{1} << 20;

// How to read a key file.
struct KeyReading {
  std::string name = "the key";  // for messages
  std::optional<SecretBytes> passphrase = {};
  std::function<SecretBytes()> ask = {};  // for a passphrase that is needed and was not given
  std::string scheme = {};                // of a raw key whose length does not tell
  bool prefer_public = false;             // of a pair
};

class KeptKey;

// A public or a secret key. Copies share one value, which is wiped when the last of them goes. It
// keeps what the CPU has expanded from it, and any number of threads may use it at once.
class Key {
 public:
  // From a key file, or its contents. The passphrase opens encrypted PKCS#8 and PKCS#12.
  static Key load(const std::filesystem::path& path, KeyReading reading = {});
  static Key parse(std::string_view file);
  static Key parse(std::string_view file, std::string_view passphrase);
  static Key parse_with(ByteView file, const KeyReading& reading);

  // From the scheme's own encoding, which is checked. A secret key of ML-KEM or ML-DSA is its seed,
  // or the standard's expanded key.
  static Key from_raw(std::string_view scheme, ByteView raw, bool secret = false);

  const std::string& scheme() const { return info().name; }
  const SchemeInfo& info() const;
  bool is_secret() const;

  // What from_raw takes, as it was given; keygen gives seeds. It lasts as long as the key.
  ByteView raw() const;

  // The standard's expanded form of a secret key of ML-KEM or ML-DSA.
  SecretBytes expanded() const;

  // Of a secret key, computed once on the CPU. A public key gives itself.
  Key public_key() const;

  // The same key, from a KEM for its raw scheme. There is no way back, since raw decryption may
  // have given the key away.
  Key convert(std::string_view scheme) const;

  // The contents of its key file. With a passphrase, a secret key of ML-KEM or ML-DSA is encrypted
  // PKCS#8. Wiping a string is the caller's job.
  std::string serialize() const;
  std::string serialize(std::string_view passphrase) const;
  SecretBytes serialize_wiped(const std::optional<SecretBytes>& passphrase = {}) const;

  // Writes that file, whole or not at all; a secret key's has mode 0600.
  void save(const std::filesystem::path& path, bool overwrite = false,
            const std::optional<SecretBytes>& passphrase = {}) const;

  // Whether the schemes, kinds and raw bytes are the same, in constant time.
  bool operator==(const Key& other) const;
  bool operator!=(const Key& other) const { return !(*this == other); }

 private:
  friend class KeyAccess;
  explicit Key(std::shared_ptr<const KeptKey> kept) : kept_(std::move(kept)) {}
  std::shared_ptr<const KeptKey> kept_;
};

struct KeyPair {
  Key public_key, secret_key;
};

// A view of one key for a whole batch, or of a key for each item. Those are of one scheme, and of
// the kind that the operation takes; one secret key also serves for its public key.
struct Keys {
  Keys() = default;
  Keys(const Key& key) : one(&key) {}
  Keys(const std::vector<Key>& keys) : each(&keys) {}

  const Key* one = nullptr;
  const std::vector<Key>* each = nullptr;
};

}  // namespace pqaccel
