// pqaccel's C++ interface. Every backend gives the same bytes for the same seed and calls.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pqaccel/error.hpp"
#include "pqaccel/options.hpp"

namespace pqaccel {

using Bytes = std::vector<uint8_t>;

// A public or a secret key. Copies share one value, which is wiped when the last of them goes.
class Key {
 public:
  // From the contents of a key file. The passphrase opens encrypted PKCS#8 and PKCS#12.
  static Key parse(std::string_view file);
  static Key parse(std::string_view file, std::string_view passphrase);

  const std::string& scheme() const;
  bool is_secret() const;

  // Of a secret key, computed on the CPU. A public key gives itself.
  Key public_key() const;

  // The contents of its key file. For a secret key, wiping them is the caller's job.
  std::string serialize() const;

  // A secret key of ML-KEM or ML-DSA as encrypted PKCS#8.
  std::string serialize(std::string_view passphrase) const;

 private:
  friend class Accelerator;
  struct State;
  explicit Key(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  std::shared_ptr<const State> state_;
};

struct KeyPair {
  Key public_key, secret_key;
};

// An entry in each for every encapsulation. Wiping the secrets is the caller's job.
struct Encapsulations {
  std::vector<Bytes> ciphertexts, shared_secrets;
};

// What to sample from. The fields are the options of `pqaccel sample` (docs/samplers.md).
struct Distribution {
  std::optional<double> sigma;  // the standard deviation
  std::optional<double> center;
  std::optional<double> sigma_min;  // a public bound below every width
  std::optional<int> precision, eta;
  std::string sampler = "auto", prng = "shake256";
};

// A backend, opened at first use and wiped on destruction. Use it from one thread at a time; each
// call spreads its batch over the cores or compute units by itself.
class Accelerator {
 public:
  explicit Accelerator(Options options = {});
  Accelerator(Accelerator&& other) noexcept;
  Accelerator& operator=(Accelerator&& other) noexcept;
  ~Accelerator();

  KeyPair keygen(std::string_view scheme);
  std::vector<KeyPair> keygen(std::string_view scheme, size_t count);

  // Raw signatures, as `pqaccel batch sign` gives them in hex. Only ML-DSA takes a context.
  std::vector<Bytes> sign(const Key& secret_key, const std::vector<Bytes>& messages,
                          const Bytes& context = {});

  std::vector<bool> verify(const Key& key, const std::vector<Bytes>& messages,
                           const std::vector<Bytes>& signatures, const Bytes& context = {});

  Encapsulations encaps(const Key& key, size_t count);

  // The shared secrets. An altered ciphertext gives an unrelated secret, not an error.
  std::vector<Bytes> decaps(const Key& secret_key, const std::vector<Bytes>& ciphertexts);

  // a·b mod (x^n + 1, modulus), lowest degree first. By default by "ntt" if it fits, else "comba".
  std::vector<uint32_t> polymul(const std::vector<int64_t>& a, const std::vector<int64_t>& b,
                                int64_t modulus, std::string_view multiplier = {});

  // Wiping the samples is the caller's job.
  std::vector<int32_t> sample(const Distribution& distribution, size_t count);

  // A sample for each centre and width. If one list is empty, the distribution's value serves.
  std::vector<int32_t> sample_each(const Distribution& distribution,
                                   const std::vector<double>& centers,
                                   const std::vector<double>& sigmas = {});

  // For each syndrome u in turn, a row t with the sum of t[i]·base^i equal to u modulo `modulus`.
  std::vector<int32_t> sample_g_lattice(const Distribution& distribution, int64_t modulus,
                                        int64_t base, const std::vector<int64_t>& syndromes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pqaccel
