// ML-KEM and ML-DSA one item at a time, on the calling thread's core, for a server or a provider.
//
// Any number of threads may call these at once, with the same keys, and so may a forked child. They
// start no thread, call no OpenSSL (but for a pre-hash), fit a stack of 32 KiB, and leave no secret
// behind. Randomness is one getentropy() in each call that needs it. An output must have room for
// what the key's SchemeInfo says, and after an error it holds nothing new.
#pragma once

#include "pqaccel/key.hpp"

namespace pqaccel::single {

// The caller's memory.
struct Room {
  Room(void* data, size_t size) : data(static_cast<uint8_t*>(data)), size(size) {}
  template <typename Container,
            typename = std::enable_if_t<sizeof(*std::data(std::declval<Container&>())) == 1>>
  Room(Container& bytes) : Room(std::data(bytes), std::size(bytes)) {}

  uint8_t* data;
  size_t size;
};

KeyPair keygen(std::string_view scheme);

// `coins` is for known-answer tests: 32 bytes in place of the OS's.
void sign(const Key& secret_key, ByteView message, Room signature, const SignatureForm& form = {},
          ByteView coins = {});
bool verify(const Key& key, ByteView message, ByteView signature, const SignatureForm& form = {});

void encaps(const Key& key, Room ciphertext, Room shared_secret, ByteView coins = {});
void decaps(const Key& secret_key, ByteView ciphertext, Room shared_secret);

// ML-DSA's μ of a message that comes in pieces, to sign or verify with `external_mu`. A copy goes
// on by itself.
class Mu {
 public:
  explicit Mu(const Key& key, ByteView context = {});

  void update(ByteView piece);

  // Of the pieces so far.
  std::array<uint8_t, 64> value() const;

 private:
  struct Sponge {
    uint64_t state[25];
    uint8_t block[136];
    size_t held;
  };
  Wiped<Sponge> sponge_;
};

}  // namespace pqaccel::single
