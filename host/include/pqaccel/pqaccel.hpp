// pqaccel's C++ interface. Every backend gives the same bytes for the same seed and calls.
#pragma once

#include <variant>

#include "pqaccel/files.hpp"
#include "pqaccel/key.hpp"
#include "pqaccel/options.hpp"
#include "pqaccel/samples.hpp"

namespace pqaccel {

// An entry in each for every encapsulation. Wiping the secrets is the caller's job.
struct Encapsulations {
  std::vector<Bytes> ciphertexts, shared_secrets;
};

constexpr size_t kMaxCoefficients = 1024;
constexpr int64_t kMaxPolymulModulus = INT32_MAX;

// A view of polynomials of `n` coefficients, lowest degree first, `stride` coefficients apart.
// With a stride of 0, one serves every product.
struct Polynomials {
  std::variant<const int32_t*, const uint32_t*, const int64_t*, const uint64_t*> first;
  size_t n;
  ptrdiff_t stride;
};

// The names that an option takes: "backend", "api", "pre_hash", "sampler", "prng" or "multiplier".
std::vector<std::string_view> choices_of(std::string_view option);

// In batch.hpp.
struct Request;
struct Item;
class Feed;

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
  std::vector<Bytes> sign(Keys secret_key, const std::vector<Bytes>& messages,
                          const Bytes& context = {}) {
    return sign_in(secret_key, messages, {context}, {});
  }
  std::vector<bool> verify(Keys key, const std::vector<Bytes>& messages,
                           const std::vector<Bytes>& signatures, const Bytes& context = {}) {
    return verify_in(key, messages, signatures, {context}, {});
  }

  // In any of ML-DSA's forms, and with a context for each item if there are `contexts`. These are
  // templates so that `{}` still means an empty context.
  template <int = 0>
  std::vector<Bytes> sign(Keys secret_key, const std::vector<Bytes>& messages,
                          const SignatureForm& form, const std::vector<Bytes>& contexts = {}) {
    return sign_in(secret_key, messages, form, contexts);
  }
  template <int = 0>
  std::vector<bool> verify(Keys key, const std::vector<Bytes>& messages,
                           const std::vector<Bytes>& signatures, const SignatureForm& form,
                           const std::vector<Bytes>& contexts = {}) {
    return verify_in(key, messages, signatures, form, contexts);
  }

  Encapsulations encaps(Keys key, size_t count);
  Encapsulations encaps(const std::vector<Key>& keys) { return encaps(keys, keys.size()); }

  // The shared secrets. An altered ciphertext gives an unrelated secret, not an error.
  std::vector<Bytes> decaps(Keys secret_key, const std::vector<Bytes>& ciphertexts);

  // The papers' raw one-block schemes, for study: chosen ciphertexts reveal the key.
  std::vector<Bytes> encrypt(Keys key, const std::vector<Bytes>& messages);
  std::vector<SecretBytes> decrypt(Keys secret_key, const std::vector<Bytes>& ciphertexts);

  // These four take data of any size in constant memory.
  Bytes sign_file(const Key& secret_key, const Source& source, const SignatureForm& form = {});
  bool verify_file(const Key& key, const Source& source, ByteView signature,
                   const SignatureForm& form = {});
  void encrypt_file(const Key& key, const Source& source, const Destination& destination);

  // A path gets mode 0600. A stream gets each chunk once that is authenticated, so it may hold the
  // start of a file whose end is a DecryptionFailure.
  void decrypt_file(const Key& secret_key, const Source& source, const Destination& destination);

  // a·b mod (x^n + 1, modulus), lowest degree first. By default by "ntt" if it fits, else "comba".
  std::vector<uint32_t> polymul(const std::vector<int64_t>& a, const std::vector<int64_t>& b,
                                int64_t modulus, std::string_view multiplier = {});

  // `count` products, adjacent in `out`.
  void polymul(const Polynomials& a, const Polynomials& b, size_t count, int64_t modulus,
               uint32_t* out, std::string_view multiplier = {});

  // Wiping the samples is the caller's job.
  std::vector<int32_t> sample(const Distribution& distribution, size_t count);
  void sample(const Distribution& distribution, size_t count, int32_t* out);

  // A sample for each centre and width. If one list is empty, the distribution's value serves.
  std::vector<int32_t> sample_each(const Distribution& distribution,
                                   const std::vector<double>& centers,
                                   const std::vector<double>& sigmas = {});

  // For each syndrome u in turn, a row t with the sum of t[i]·base^i equal to u modulo `modulus`.
  std::vector<int32_t> sample_g_lattice(const Distribution& distribution, int64_t modulus,
                                        int64_t base, const std::vector<int64_t>& syndromes);

  // What those three draw from, for the caller's memory or for a stream.
  Samples samples(const Distribution& distribution, const RowInputs& inputs = {});

  // Any batch, in bounded memory, with a result or an error in each item. When a step throws, all
  // that was taken before is delivered, and `on_failure` is called to wake a take() that waits.
  void run(const Request& request,
           const std::function<std::unique_ptr<Feed>(size_t threads)>& make_feed,
           const std::function<void()>& on_failure = {});

  // The same for a request with a count. `fill` runs on several threads at once, and `collect` in
  // order. The first item with an error ends the batch with an InputError.
  void run_each(const Request& request, const std::function<void(Item&)>& fill,
                const std::function<void(Item&)>& collect);

  // For sharing a call among machines. Under a seed, each item that takes coins and each stream of
  // samples has a number. One accelerator takes a call's numbers, and gives the first; the others
  // resume there with its seed, and afterwards with none, which wipes it.
  uint64_t take_numbers(uint64_t count);
  void resume(const Seed* seed, uint64_t number);

 private:
  std::vector<Bytes> sign_in(Keys key, const std::vector<Bytes>& messages,
                             const SignatureForm& form, const std::vector<Bytes>& contexts);
  std::vector<bool> verify_in(Keys key, const std::vector<Bytes>& messages,
                              const std::vector<Bytes>& signatures, const SignatureForm& form,
                              const std::vector<Bytes>& contexts);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pqaccel
