// ML-KEM decapsulation and ML-DSA signing, one item at a time.
#include "host/model/ml_dsa/ml_dsa.hpp"
#include "host/model/ml_kem/ml_kem.hpp"
#include "host/timing/welch.hpp"

namespace pqaccel::timing {
namespace {

// The output for one input record, which starts with `start` and is otherwise zero.
template <typename Kernel>
SecretBytes one_record(const Kernel& kernel, ByteView start) {
  SecretBytes in = secret_copy(start), out(kernel.out_bytes);
  in.resize(kernel.in_bytes);
  kernel.function(in.data(), out.data(), 1);
  return out;
}

// Runs `kernel` on a record for each slot, which fill(record, input_class, random) makes.
template <typename Kernel, typename Fill>
Experiment on_records(const Kernel& kernel, Fill fill) {
  const auto in = std::make_shared<SecretBytes>(kSlots * kernel.in_bytes);
  const auto out = std::make_shared<SecretBytes>(kernel.out_bytes);
  return {[=](size_t slot, int input_class, Random& random) {
            fill(&(*in)[slot * kernel.in_bytes], input_class, random);
          },
          [=](size_t slot) {
            kernel.function(&(*in)[slot * kernel.in_bytes], out->data(), 1);
            return true;
          }};
}

// Class 0 is one valid ciphertext, and class 1 is random ones, which are rejected.
Experiment decapsulation(const MlKemSet& set) {
  const SecretBytes keys = one_record(model::ml_kem_keygen(set), {});
  const ByteView dk(keys.data(), set.mode.dk_bytes());
  const ByteView ek = dk.slice(set.mode.vector_bytes(), set.mode.ek_bytes());
  const SecretBytes sent = one_record(model::ml_kem_encaps(set, ek), {});
  const size_t bytes = set.mode.ciphertext_bytes();
  return on_records(model::ml_kem_decaps(set, dk),
                    [=](uint8_t* record, int input_class, Random& random) {
                      fill_random(record, bytes, random);
                      if (input_class == 0) std::memcpy(record, sent.data(), bytes);
                    });
}

// Class 0 has every coefficient of s1 and s2 at its bound, and class 1 a real key. Both draw fresh
// coins and share t0, so their attempts are rejected with the same chances.
Experiment ml_dsa_signing(const MlDsaSet& set) {
  constexpr size_t kSeedsBytes = 128, kT0PolynomialBytes = 416;
  const SecretBytes keys = one_record(model::ml_dsa_keygen(set), {});
  return on_records(model::ml_dsa_sign(set, {}), [keys, &set](uint8_t* record, int input_class,
                                                              Random& random) {
    std::memcpy(record, &keys[layout::padded_bytes(set.public_key_bytes)], set.secret_key_bytes);
    const size_t secrets_end = set.secret_key_bytes - set.k * kT0PolynomialBytes;
    for (size_t i = kSeedsBytes; i < secrets_end; ++i) record[i] *= input_class;
    auto& message = *reinterpret_cast<layout::MlDsaMessage*>(
        record + layout::padded_bytes(set.secret_key_bytes));
    fill_random(message.coins, sizeof message.coins, random);
  });
}

const AddCases kFipsCases([] {
  std::vector<Case> cases;
  for (const MlKemSet& set : kMlKemSets) {
    cases.push_back({std::string(set.name) + " decaps", "ciphertext: valid, random", Claim::kHidden,
                     [&set] { return decapsulation(set); }});
  }
  for (const MlDsaSet& set : ml_dsa_sets()) {
    cases.push_back({std::string(set.name) + " sign", "key: extreme, real", Claim::kHidden,
                     [&set] { return ml_dsa_signing(set); }});
  }
  return cases;
});

}  // namespace
}  // namespace pqaccel::timing
