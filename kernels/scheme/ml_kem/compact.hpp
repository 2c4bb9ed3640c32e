// ML-KEM for a small device: the same records from one Keccak core, an item at a time. One stage
// lists the steps of FIPS 203, algorithms 13 to 18, and the other takes them.
#pragma once

#include "kernels/scheme/ml_kem/workspace.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_kem {

// Where a key's parts lie among the workspace's beats. s is at 0.
struct KeyPlaces {
  PQ_INLINE explicit KeyPlaces(Plan plan)
      : t(plan.rank() * kPolynomialBeats),
        rho(2 * t),
        digest(rho + kSeedBeats),
        z(digest + kSeedBeats) {}

  unsigned t, rho, digest, z;
};

constexpr unsigned code_beats(unsigned bits) { return bits * kN / 64; }

PQ_INLINE void order(Stream<Beat>& steps, Step step) { steps.write(step.beat()); }

PQ_INLINE void order_load(Stream<Beat>& in, Stream<Beat>& steps, Action action, unsigned to,
                          unsigned count) {
  order(steps, {action, 0, 0, to, count, 0});
  copy_beats(in, steps, count);
}

PQ_INLINE void order_hash(Stream<Beat>& steps, unsigned head, unsigned rest, unsigned to, Beat job,
                          unsigned tail = 0) {
  order(steps, {Action::kHash, head, rest, to, 0, tail});
  steps.write(job);
}

PQ_INLINE void digest_key(Stream<Beat>& steps, Plan plan, unsigned to) {
  const unsigned t = KeyPlaces(plan).t;
  order_hash(steps, t, t + kSeedBeats, to, key_digest_job(plan));
}

PQ_INLINE void draw_noise(Stream<Beat>& steps, unsigned seed, unsigned nonce, unsigned eta,
                          unsigned to) {
  order_hash(steps, seed, kTailAt, kHashedAt, hash_job(kShake256, kSeedBytes + 1, noise_beats(eta)),
             nonce);
  order(steps, {Action::kSample, 0, 0, to, eta, 0});
}

PQ_INLINE void draw_spectra(Stream<Beat>& steps, Plan plan, unsigned seed, unsigned first_nonce) {
  PQ_LOOP(draw_vector)
  for (unsigned i = 0; i != plan.rank(); ++i) {
    PQ_PIPELINE_OF(3, 3);
    draw_noise(steps, seed, first_nonce + i, plan.eta1(), i);
  }
  order(steps, {Action::kForward, 0, 0, 0, plan.rank(), 0});
}

// The sums are the key's matrix, or its transpose, times the spectra.
PQ_INLINE void multiply_by_matrix(Stream<Beat>& steps, Plan plan, bool transposed) {
  PQ_LOOP(expand_entries)
  for (unsigned row = 0, column = 0; row != plan.rank();) {
    PQ_PIPELINE_OF(3, 3);
    const unsigned place = transposed ? row | column << 8 : column | row << 8;
    order(steps, {Action::kExpand, KeyPlaces(plan).rho, kTailAt, kHashedAt, 0, place});
    steps.write(hash_job(kShake128, kEntrySeedBytes, MatrixRule::kBlocks * kShake128RateBeats));
    order(steps, {Action::kMultiply, 0, column, row, 0, 0});
    column = next_place(column, plan.rank());
    row += column == 0 ? 1 : 0;
  }
}

// Sum `row` is the key's vector at `first` times the spectra.
PQ_INLINE void multiply_by_vector(Stream<Beat>& steps, Plan plan, unsigned first, unsigned row) {
  PQ_LOOP(multiply_vector)
  for (unsigned i = 0, at = first; i != plan.rank(); ++i, at += kPolynomialBeats) {
    PQ_PIPELINE_OF(2, 3);
    order(steps, {Action::kDecode, at, 0, 0, kQBits, plan.is(kEncrypt)});
    order(steps, {Action::kMultiply, 0, i, row, 0, 0});
  }
}

// G, and then K-PKE.Encrypt.
PQ_INLINE void encrypt_message(Stream<Beat>& steps, Plan plan) {
  constexpr unsigned kCoinsAt = kHalvesAt + kSeedBeats;
  const KeyPlaces key(plan);
  order_hash(steps, kMessageAt, key.digest, kHalvesAt,
             hash_job(kSha3Of512Bits, 2 * kSeedBytes, 2 * kSeedBeats));
  draw_spectra(steps, plan, kCoinsAt, 0);
  multiply_by_matrix(steps, plan, true);
  multiply_by_vector(steps, plan, key.t, plan.rank());
  order(steps, {Action::kInverse, 0, 0, 0, plan.rank() + 1, 0});
  PQ_LOOP(encode_ciphertext)
  for (unsigned i = 0, to = kEncryptedAt; i != plan.rank() + 1; ++i, to += code_beats(plan.du())) {
    PQ_PIPELINE_OF(4, 4);
    const bool is_v = i == plan.rank();
    draw_noise(steps, kCoinsAt, plan.rank() + i, layout::kMlKemEta2, 0);
    order(steps, {Action::kEncode, is_v ? kMessageAt : 0, i, to, is_v ? plan.dv() : plan.du(), 0});
  }
}

PQ_INLINE void decrypt_message(Stream<Beat>& steps, Plan plan) {
  unsigned at = kCiphertextAt;
  PQ_LOOP(decode_ciphertext)
  for (unsigned i = 0; i != plan.rank(); ++i, at += code_beats(plan.du())) {
    PQ_PIPELINE;
    order(steps, {Action::kDecode, at, 0, i, plan.du(), 0});
  }
  order(steps, {Action::kForward, 0, 0, 0, plan.rank(), 0});
  multiply_by_vector(steps, plan, 0, 0);
  order(steps, {Action::kInverse, 0, 0, 0, 1, 0});
  order(steps, {Action::kDecode, at, 0, 0, plan.dv(), 0});
  order(steps, {Action::kEncode, 0, 0, kMessageAt, 1, 0});
}

PQ_INLINE void encode_spectra(Stream<Beat>& steps, Plan plan, bool adds_sums, unsigned first) {
  PQ_LOOP(encode_spectra)
  for (unsigned i = 0, to = first; i != plan.rank(); ++i, to += kPolynomialBeats) {
    PQ_PIPELINE;
    order(steps, {Action::kEncodeSpectrum, 0, i, to, 0, adds_sums});
  }
}

PQ_INLINE void order_send(Stream<Beat>& steps, unsigned from, unsigned bytes) {
  order(steps, {Action::kSend, from, bytes / 8, 0, bytes / 8 + padding_beats(bytes), 0});
}

// A stage.
template <Operation>
void list_steps(Stream<Beat>& in, Stream<Beat>& steps, uint32_t count);

template <>
inline void list_steps<kGenerate>(Stream<Beat>& in, Stream<Beat>& steps, uint32_t count) {
  const Plan plan = Plan::of(in.read(), kGenerate);
  const KeyPlaces key(plan);
  skip_to_key(in, plan, 0, count);
  PQ_LOOP(generate_keys)
  for (uint32_t item = 0; item != count; ++item) {
    order_load(in, steps, Action::kLoad, kMessageAt, kSeedBeats);
    order_load(in, steps, Action::kLoad, key.z, kSeedBeats);
    // The noise's seed lands where the digest will be.
    order_hash(steps, kMessageAt, kTailAt, key.rho,
               hash_job(kSha3Of512Bits, kSeedBytes + 1, 2 * kSeedBeats), plan.rank());
    draw_spectra(steps, plan, key.digest, 0);
    encode_spectra(steps, plan, false, 0);
    multiply_by_matrix(steps, plan, false);
    draw_spectra(steps, plan, key.digest, plan.rank());
    encode_spectra(steps, plan, true, key.t);
    digest_key(steps, plan, key.digest);
    order_send(steps, 0, plan.mode().dk_bytes());
  }
  order(steps, {});
}

template <>
inline void list_steps<kEncrypt>(Stream<Beat>& in, Stream<Beat>& steps, uint32_t count) {
  const Plan plan = Plan::of(in.read(), kEncrypt);
  const KeyPlaces key(plan);
  const unsigned key_bytes = plan.mode().ek_bytes();
  skip_to_key(in, plan, key_bytes, count);
  PQ_LOOP(encapsulate)
  for (uint32_t item = 0; item != count; ++item) {
    if (plan.brings_key(item)) {
      order_load(in, steps, Action::kLoadKey, key.t, key_bytes / 8);
      digest_key(steps, plan, key.digest);
    }
    order_load(in, steps, Action::kLoad, kMessageAt, kSeedBeats);
    skip_beats(in, padding_beats(plan.mode().in_record(key_bytes) + kSeedBytes));
    encrypt_message(steps, plan);
    order_send(steps, kEncryptedAt, plan.mode().ciphertext_bytes());
    order(steps, {Action::kSendResult, kHalvesAt, 0, 0, 0, 0});
  }
  order(steps, {});
}

template <>
inline void list_steps<kDecrypt>(Stream<Beat>& in, Stream<Beat>& steps, uint32_t count) {
  const Plan plan = Plan::of(in.read(), kDecrypt);
  const KeyPlaces key(plan);
  const unsigned key_bytes = plan.mode().dk_bytes(), bytes = plan.mode().ciphertext_bytes();
  skip_to_key(in, plan, key_bytes, count);
  PQ_LOOP(decapsulate)
  for (uint32_t item = 0; item != count; ++item) {
    if (plan.brings_key(item)) {
      order_load(in, steps, Action::kLoadKey, 0, key_bytes / 8);
      digest_key(steps, plan, kHashedAt);
      order(steps, {Action::kCompare, key.digest, kHashedAt, 0, kSeedBeats, 1});
    }
    order_load(in, steps, Action::kLoad, kCiphertextAt, bytes / 8);
    skip_beats(in, padding_beats(plan.mode().in_record(key_bytes) + bytes));
    decrypt_message(steps, plan);
    encrypt_message(steps, plan);
    order_hash(steps, key.z, kCiphertextAt, kHashedAt,
               hash_job(kShake256, kSeedBytes + bytes, kSeedBeats));
    order(steps, {Action::kCompare, kCiphertextAt, kEncryptedAt, 0, bytes / 8, 0});
    order(steps, {Action::kSendResult, kHalvesAt, kHashedAt, 0, 0, 0});
  }
  order(steps, {});
}

// Key generation, encapsulation or decapsulation.
template <Operation Op>
void compact_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 16> steps("steps");
  PQ_STAGE(list_steps<Op>(in, steps, count));
  PQ_STAGE(take_steps<Op == kGenerate>(steps, out));
  PQ_JOIN();
}

}  // namespace ml_kem
}  // namespace kernel
}  // namespace pqaccel
