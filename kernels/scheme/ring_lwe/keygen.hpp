// Ring-LWE key generation (docs/ring-lwe.md): draw_keys → NTT → assemble_keys.
#pragma once

#include "kernels/sampler/constant_cdt.hpp"
#include "kernels/scheme/ring_lwe/common.hpp"

namespace pqaccel {
namespace kernel {
namespace ring_lwe {

// One Keccak core, and the polynomials that it draws.
template <typename Set>
class KeyDrawer {
 public:
  PQ_INLINE void expand(layout::RingLweTag tag, uint32_t index, const Seed& seed, unsigned beats) {
    hash_.store(0, domain<Set>(tag, index));
    hash_.put(1, seed);
    hash_.shake256(8 * (1 + kSeedBeats), beats);
  }

  PQ_INLINE void take_seed(unsigned which, Seed& seed) const {
    hash_.take(which * kSeedBeats, seed);
  }

  // Draws r1 or r2, and returns its squared length.
  PQ_INLINE uint32_t draw_secret(const Seed& noise_seed, unsigned draw, unsigned which) {
    expand(layout::kRingLweTagKeyNoise, 2 * draw + which, noise_seed, kBitBeats<Set> + Set::kN);
    uint32_t squares = 0;
    PQ_LOOP(sample_secret)
    for (unsigned i = 0; i < Set::kN; ++i) {
      PQ_PIPELINE;
      const int32_t magnitude = constant_cdt_magnitude<Set>(hash_[kBitBeats<Set> + i]);
      const bool negative = (hash_[i / 64] >> (i % 64)) % 2 != 0;
      secrets_.store(which * Set::kN + i, lift(negative ? -magnitude : magnitude, Set::kQ));
      squares += magnitude * magnitude;
    }
    return squares;
  }

  // The rows of r1 and then of r2, or as many zeros.
  PQ_INLINE void send_secrets(bool found, Stream<Beat>& rows) const {
    PQ_LOOP(send_secrets)
    for (unsigned i = 0; i < 2 * kRows<Set>; ++i) {
      PQ_PIPELINE;
      const Beat row = join_halves(secrets_[2 * i], secrets_[2 * i + 1]);
      rows.write(found ? row : 0);
    }
  }

  // The rows of a's spectrum.
  PQ_INLINE void send_ring(const Seed& ring_seed, Stream<Beat>& out) {
    expand(layout::kRingLweTagRing, 0, ring_seed, Set::kN / 2);
    BitPacker<32> packer;
    unsigned kept = 0;
    PQ_LOOP(sample_ring)
    for (unsigned i = 0; kept < Set::kN; ++i) {
      PQ_PIPELINE;
      const Beat word = i < 2 * Set::kN ? hash_[i / 4] >> (16 * (i % 4)) : 0;
      const uint32_t candidate = word & low_mask(Set::kQBits);
      if (candidate < Set::kQ) {
        packer.write(out, candidate);
        ++kept;
      }
    }
  }

 private:
  HashBuffer<kBitBeats<Set> + Set::kN> hash_;
  Ram<Uint<Set::kQBits>, 2 * Set::kN, KeyDrawer> secrets_;
};

// `parts` gets, for each item, whether a draw was short enough, the ring seed, the rejection key
// and the rows of a.
template <typename Set>
void draw_keys(Stream<Beat>& in, Stream<Beat>& rows, Stream<Beat>& parts, uint32_t count) {
  KeyDrawer<Set> drawer;
  skip_beats(in, beats_of<layout::RingLweKeygenShared>());
  PQ_LOOP(draw_keys)
  for (uint32_t item = 0; item < count; ++item) {
    Seed ring_seed;
    Seed noise_seed;
    Seed rejection_key;
    Seed secret_key;
    read_beats(in, secret_key);
    skip_beats(in, beats_of<layout::RingLweSeed>() - kSeedBeats);
    drawer.expand(layout::kRingLweTagSeeds, 0, secret_key, 3 * kSeedBeats);
    drawer.take_seed(0, ring_seed);
    drawer.take_seed(1, noise_seed);
    drawer.take_seed(2, rejection_key);

    bool found = false;
    PQ_LOOP(redraw_secrets)
    for (unsigned draw = 0; !found && draw < layout::kRingLweMaxDraws; ++draw) {
      uint32_t squares = 0;
      PQ_LOOP(draw_both)
      for (unsigned which = 0; which < 2; ++which) {
        squares += drawer.draw_secret(noise_seed, draw, which);
      }
      found = squares <= Set::kNormCap;
    }
    if (!found) {
      ring_seed.fill(0);
      rejection_key.fill(0);
    }
    parts.write(found ? layout::kOk : layout::kGaveUp);
    write_beats(parts, ring_seed);
    write_beats(parts, rejection_key);
    drawer.send_ring(ring_seed, parts);
    drawer.send_secrets(found, rows);
  }
  ForwardNtt<Ring<Set>>::flush(rows);
}

// Writes a RingLweKeyPair. Without secrets the spectra are zero, and so is all that is made of
// them.
template <typename Set>
void assemble_keys(Stream<Beat>& parts, Stream<Beat>& spectra, Stream<Beat>& out, uint32_t count) {
  constexpr unsigned kPublicBeats = sizeof(layout::RingLweKeyPair::public_key) / 8;
  Ram<Beat, kRows<Set>, Set, 0> r1;
  Ram<Beat, kRows<Set>, Set, 1> r2;
  PQ_LOOP(assemble_keys)
  for (uint32_t item = 0; item < count; ++item) {
    const Beat status = parts.read();
    copy_beats(parts, out, kSeedBeats);
    Seed rejection_key;
    read_beats(parts, rejection_key);
    load_range(spectra, r1, 0, kRows<Set>);
    BitPacker<2 * Set::kQBits> packer;
    PQ_LOOP(write_p)
    for (unsigned i = 0; i < kRows<Set>; ++i) {
      PQ_PIPELINE_OF(1, 14);
      const Beat a = parts.read();
      const Beat secret = spectra.read();
      r2.store(i, secret);
      Beat pair = 0;
      PQ_UNROLLED for (unsigned half = 0; half < 2; ++half) {
        const uint32_t product =
            Ring<Set>::multiply(half_of(secret, half), Ring<Set>::factor_of(half_of(a, half)));
        const uint32_t p = lift(static_cast<int32_t>(half_of(r1[i], half) - product), Set::kQ);
        pair |= Beat{p} << (Set::kQBits * half);
      }
      packer.write(out, pair);
    }
    write_zeros(out, kPublicBeats - kSeedBeats - kPackedBeats<Set>);
    PQ_LOOP(write_r2)
    for (unsigned i = 0; i < kSpectrumBeats; ++i) {
      PQ_PIPELINE;
      out.write(i < kRows<Set> ? r2[i] : 0);
    }
    write_beats(out, rejection_key);
    write_zeros(out, beats_of<layout::RingLweSecretKey>() - kSpectrumBeats - kSeedBeats);
    write_status(out, status);
  }
}

template <typename Set>
void keygen_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 32> rows("rows");
  Stream<Beat, 32> spectra("spectra");
  // A key's spectra end only when the next key's secrets enter the NTT.
  Stream<Beat, 4 * kRows<Set>> parts("parts");
  PQ_STAGE(draw_keys<Set>(in, rows, parts, count));
  PQ_STAGE(transform_polynomials<ForwardNtt<Ring<Set>>, 2>(rows, spectra, count));
  PQ_STAGE(assemble_keys<Set>(parts, spectra, out, count));
  PQ_JOIN();
}

}  // namespace ring_lwe
}  // namespace kernel
}  // namespace pqaccel
