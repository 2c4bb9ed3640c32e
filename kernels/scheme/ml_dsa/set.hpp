// One ML-DSA kernel serves all three parameter sets, and a launch names its set by k.
#pragma once

#include "kernels/hls/stream.hpp"
#include "kernels/hls/uint.hpp"
#include "kernels/interface/ml_dsa_layout.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

constexpr unsigned kN = kMlDsaN;
constexpr uint32_t kQ = kMlDsaQ;
constexpr unsigned kQBits = bit_length(kQ);
constexpr unsigned kT0Bits = kMlDsaD;
constexpr unsigned kT1Bits = kQBits - kT0Bits;
constexpr uint32_t kT0Offset = 1U << (kT0Bits - 1);

constexpr unsigned kSeedBeats = 4;
constexpr unsigned kDigestBeats = 8;
constexpr unsigned kKeySeedBeats = 2 * kSeedBeats + kDigestBeats;  // rho, K and tr
constexpr unsigned kMessageBeats = beats_of<layout::MlDsaMessage>();

constexpr unsigned packed_beats(unsigned polynomials, unsigned bits) {
  return polynomials * (kN / 64) * bits;
}

constexpr unsigned padded_beats(unsigned beats) { return layout::padded_bytes(8 * beats) / 8; }

struct Set {
  uint32_t k, l, eta, tau, beta, gamma1, gamma2, high_parts, omega;
  uint32_t eta_bits, z_bits, high_bits;
  uint32_t reciprocal;  // 2^34 / (2 * gamma2), rounded up
  // In beats. Only `signature`, and `hint_list` at its end, include their padding.
  uint32_t public_key, secret_key, small_secrets;
  uint32_t signature, commitment, response, hint_list;
  uint32_t commitment_input;  // mu and the high parts
};

template <typename Row>
constexpr Set set_of() {
  static_assert(Row::kGamma2 % 256 == 0 && Row::kGamma2 / 256 < 1024, "see decompose");
  constexpr uint32_t kSignature = layout::padded_bytes(Row::kSignatureBytes) / 8;
  constexpr uint32_t kCommitment = Row::kCommitmentBytes / 8;
  constexpr uint32_t kResponse = packed_beats(Row::kL, Row::kZBits);
  return {Row::kK,
          Row::kL,
          Row::kEta,
          Row::kTau,
          Row::kBeta,
          Row::kGamma1,
          Row::kGamma2,
          Row::kHighParts,
          Row::kOmega,
          Row::kEtaBits,
          Row::kZBits,
          Row::kHighBits,
          Row::kReciprocal,
          Row::kPublicKeyBytes / 8,
          Row::kSecretKeyBytes / 8,
          packed_beats(Row::kL + Row::kK, Row::kEtaBits),
          kSignature,
          kCommitment,
          kResponse,
          kSignature - kCommitment - kResponse,
          kDigestBeats + packed_beats(Row::kK, Row::kHighBits)};
}

// No other set has a greater k, l or length, so this one sizes the memories.
constexpr Set kLargest = set_of<MlDsa87>();
constexpr unsigned kMaxOmega = MlDsa44::kOmega;

// An unknown k gives the largest set. PQ_LEVEL fixes the set, whose name starts with its k.
PQ_INLINE Set set_with(uint32_t k) {
#ifdef PQ_LEVEL
  k = PQ_LEVEL / 10;
#endif
  constexpr Set kSmall = set_of<MlDsa44>();
  constexpr Set kMiddle = set_of<MlDsa65>();
  constexpr Set kLarge = kLargest;
  if (k == kSmall.k) return kSmall;
  if (k == kMiddle.k) return kMiddle;
  return kLarge;
}

// Reads an MlDsaShared. Returns its k.
PQ_INLINE uint32_t read_shared(Stream<Beat>& in, bool& key_per_item) {
  const Beat fields = in.read();
  key_per_item = high_half(fields) != 0;
  skip_beats(in, beats_of<layout::MlDsaShared>() - 1);
  return low_half(fields);
}

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
