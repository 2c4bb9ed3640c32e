// ML-KEM for a small device: the same records from one Keccak core, an item at a time. Each core
// follows FIPS 203, algorithms 13 to 18, step by step.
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

PQ_INLINE void hash_in(Workspace& work, HashFunction function, unsigned head, unsigned rest,
                       unsigned bytes, unsigned out, unsigned out_beats) {
  work.hash(function.rate_beats, function.suffix, head, rest, bytes, out, out_beats);
}

PQ_INLINE void digest_key(Workspace& work, Plan plan, unsigned out) {
  const unsigned t = KeyPlaces(plan).t;
  hash_in(work, kSha3Of256Bits, t, t + kSeedBeats, plan.mode().ek_bytes(), out, kSeedBeats);
}

// From the second half of G's output.
PQ_INLINE void draw_noise(Workspace& work, unsigned nonce, unsigned eta, unsigned to) {
  work.beats.store(Workspace::kTail, nonce);
  hash_in(work, kShake256, Workspace::kHalves + kSeedBeats, Workspace::kTail, kSeedBytes + 1,
          Workspace::kHashed, noise_beats(eta));
  work.sample(eta, to);
}

PQ_INLINE void draw_spectra(Workspace& work, Plan plan, unsigned first_nonce) {
  PQ_LOOP(draw_vector)
  for (unsigned i = 0; i != plan.rank(); ++i) {
    PQ_SERIAL(1);
    draw_noise(work, first_nonce + i, plan.eta1(), i);
  }
  work.forward(plan.rank());
}

// The sums of the matrix from the seed at `rho`, or of its transpose, times the spectra.
PQ_INLINE void multiply_by_matrix(Workspace& work, Plan plan, unsigned rho, bool transposed) {
  unsigned row = 0, column = 0, blocks = MatrixRule::kBlocks;
  PQ_LOOP(expand_entries)
  while (row != plan.rank()) {
    PQ_SERIAL(1);
    work.beats.store(Workspace::kTail, transposed ? row | column << 8 : column | row << 8);
    hash_in(work, kShake128, rho, Workspace::kTail, kEntrySeedBytes, Workspace::kHashed,
            blocks * kShake128RateBeats);
    if (work.sift(blocks) || blocks == Workspace::kMaxEntryBlocks) {
      work.multiply(row, column);
      column = next_place(column, plan.rank());
      row += column == 0 ? 1 : 0;
      blocks = MatrixRule::kBlocks;
    } else {
      ++blocks;
    }
  }
}

// Sum `row` is the key's vector at `first` times the spectra. Returns the modulus check.
PQ_INLINE bool multiply_by_vector(Workspace& work, Plan plan, unsigned first, unsigned row) {
  bool reduced = true;
  PQ_LOOP(multiply_vector)
  for (unsigned i = 0; i != plan.rank(); ++i) {
    PQ_SERIAL(1);
    reduced =
        all_of(reduced, work.decode(first + i * kPolynomialBeats, kQBits, Workspace::kOperand));
    work.multiply(row, i);
  }
  return reduced;
}

constexpr unsigned code_beats(unsigned bits) { return bits * kN / 64; }

// G, and then K-PKE.Encrypt. Returns the modulus check.
PQ_INLINE bool encrypt_message(Workspace& work, Plan plan) {
  const KeyPlaces key(plan);
  hash_in(work, kSha3Of512Bits, Workspace::kMessage, key.digest, 2 * kSeedBytes, Workspace::kHalves,
          2 * kSeedBeats);
  draw_spectra(work, plan, 0);
  multiply_by_matrix(work, plan, key.rho, true);
  const bool reduced = multiply_by_vector(work, plan, key.t, plan.rank());
  work.inverse(plan.rank() + 1);
  PQ_LOOP(encode_ciphertext)
  for (unsigned i = 0; i != plan.rank() + 1; ++i) {
    PQ_SERIAL(1);
    const bool is_v = i == plan.rank();
    draw_noise(work, plan.rank() + i, layout::kMlKemEta2, Workspace::kOperand);
    work.encode(i, is_v, is_v ? plan.dv() : plan.du(),
                Workspace::kEncrypted + i * code_beats(plan.du()));
  }
  return reduced;
}

PQ_INLINE void decrypt_message(Workspace& work, Plan plan) {
  PQ_LOOP(decode_ciphertext)
  for (unsigned i = 0; i != plan.rank(); ++i) {
    PQ_SERIAL(1);
    work.decode(Workspace::kCiphertext + i * code_beats(plan.du()), plan.du(), i);
  }
  work.forward(plan.rank());
  multiply_by_vector(work, plan, 0, 0);
  work.inverse(1);
  work.decode(Workspace::kCiphertext + plan.rank() * code_beats(plan.du()), plan.dv(),
              Workspace::kOperand);
  work.encode(0, false, 1, Workspace::kMessage);
}

PQ_INLINE bool same_ranges(const Workspace& work, unsigned left, unsigned right, unsigned beats) {
  Beat difference = 0;
  PQ_LOOP(compare_ranges)
  for (unsigned i = 0; i != beats; ++i) {
    PQ_PIPELINE;
    difference |= work.beats[left + i] ^ work.beats[right + i];
  }
  return difference == 0;
}

PQ_INLINE void send_result(const Workspace& work, unsigned secret, bool valid, Stream<Beat>& out) {
  PQ_LOOP(send_result)
  for (unsigned i = 0; i != beats_of<layout::MlKemResult>(); ++i) {
    PQ_PIPELINE;
    out.write(result_beat(i, work.beats[secret + i], valid));
  }
}

PQ_INLINE void encode_spectra(Workspace& work, Plan plan, bool adds_sums, unsigned first) {
  PQ_LOOP(encode_spectra)
  for (unsigned i = 0; i != plan.rank(); ++i) {
    PQ_SERIAL(1);
    work.encode_spectrum(i, adds_sums, first + i * kPolynomialBeats);
  }
}

inline void compact_keygen_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  Workspace work;
  const Plan plan = Plan::of(in.read(), kGenerate);
  const KeyPlaces key(plan);
  skip_to_key(in, plan, 0, count);
  PQ_LOOP(generate_keys)
  for (uint32_t item = 0; item != count; ++item) {
    load_range(in, work.beats, Workspace::kMessage, kSeedBeats);
    load_range(in, work.beats, key.z, kSeedBeats);
    work.beats.store(Workspace::kTail, plan.rank());
    hash_in(work, kSha3Of512Bits, Workspace::kMessage, Workspace::kTail, kSeedBytes + 1,
            Workspace::kHalves, 2 * kSeedBeats);
    PQ_LOOP(copy_rho)
    for (unsigned i = 0; i != kSeedBeats; ++i) {
      PQ_SERIAL(3);
      work.beats.store(key.rho + i, work.beats[Workspace::kHalves + i]);
    }
    draw_spectra(work, plan, 0);
    encode_spectra(work, plan, false, 0);
    multiply_by_matrix(work, plan, key.rho, false);
    draw_spectra(work, plan, plan.rank());
    encode_spectra(work, plan, true, key.t);
    digest_key(work, plan, key.digest);
    send_range(work.beats, 0, key.z + kSeedBeats, out);
    write_zeros(out, padding_beats(plan.mode().dk_bytes()));
  }
}

inline void compact_encaps_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  Workspace work;
  const Plan plan = Plan::of(in.read(), kEncrypt);
  const KeyPlaces key(plan);
  const unsigned key_bytes = plan.mode().ek_bytes(), bytes = plan.mode().ciphertext_bytes();
  skip_to_key(in, plan, key_bytes, count);
  PQ_LOOP(encapsulate)
  for (uint32_t item = 0; item != count; ++item) {
    if (plan.brings_key(item)) {
      load_range(in, work.beats, key.t, key_bytes / 8);
      digest_key(work, plan, key.digest);
    }
    load_range(in, work.beats, Workspace::kMessage, kSeedBeats);
    skip_beats(in, padding_beats(plan.mode().in_record(key_bytes) + kSeedBytes));
    const bool valid = encrypt_message(work, plan);
    PQ_LOOP(send_ciphertext)
    for (unsigned i = 0; i != layout::padded_bytes(bytes) / 8; ++i) {
      PQ_PIPELINE;
      out.write(work.beats[Workspace::kEncrypted + i] & -Beat{all_of(valid, i < bytes / 8)});
    }
    send_result(work, Workspace::kHalves, valid, out);
  }
}

inline void compact_decaps_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  Workspace work;
  const Plan plan = Plan::of(in.read(), kDecrypt);
  const KeyPlaces key(plan);
  const unsigned key_bytes = plan.mode().dk_bytes(), bytes = plan.mode().ciphertext_bytes();
  skip_to_key(in, plan, key_bytes, count);
  bool valid = false;
  PQ_LOOP(decapsulate)
  for (uint32_t item = 0; item != count; ++item) {
    if (plan.brings_key(item)) {
      load_range(in, work.beats, 0, key_bytes / 8);
      digest_key(work, plan, Workspace::kHashed);
      valid = same_ranges(work, key.digest, Workspace::kHashed, kSeedBeats);
    }
    load_range(in, work.beats, Workspace::kCiphertext, bytes / 8);
    skip_beats(in, padding_beats(plan.mode().in_record(key_bytes) + bytes));
    decrypt_message(work, plan);
    encrypt_message(work, plan);
    hash_in(work, kShake256, key.z, Workspace::kCiphertext, kSeedBytes + bytes, Workspace::kHashed,
            kSeedBeats);
    const bool accepted =
        same_ranges(work, Workspace::kCiphertext, Workspace::kEncrypted, bytes / 8);
    send_result(work, accepted ? Workspace::kHalves : Workspace::kHashed, valid, out);
  }
}

}  // namespace ml_kem
}  // namespace kernel
}  // namespace pqaccel
