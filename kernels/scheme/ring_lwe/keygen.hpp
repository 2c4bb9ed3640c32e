// Ring-LWE key generation (docs/lwe.md):
//   draw_keys → NTT → assemble_keys
//       └─ sift_ring ──────┘
#pragma once

#include "kernels/scheme/ring_lwe/noise.hpp"

namespace pqaccel {
namespace kernel {
namespace ring_lwe {

// A key's hashes, in order. The noise of r1 and r2 comes again for each draw.
enum KeyHash : unsigned { kSeedsHash, kRingHash, kNoiseHash };

// Where a key's seeds lie: the three that its secret key gives, and that key.
enum KeySeed : unsigned { kRingSeed, kNoiseSeed, kRejectionKey, kSecretKey, kKeySeeds };

// Hashes a domain and a seed. The ring's words go to a stream, and all others to a RAM.
template <typename Set>
struct KeyPort {
  // The last word is a spare, for the rounds that give nothing.
  using Words = Ram<Beat, kNoiseBeats<Set> + 1, KeyPort, 0>;

  PQ_INLINE Beat read(bool /*wanted*/, unsigned index, Words& /*words*/, Stream<Beat>& /*ring*/) {
    return input.get(smaller(index, kSeedBeats));
  }

  PQ_INLINE void write(bool valid, unsigned /*index*/, unsigned hash, Beat beat, Words& words,
                       Stream<Beat>& ring) {
    write_if(all_of(valid, hash == kRingHash), ring, beat);
    words.store(valid ? position : kNoiseBeats<Set>, beat);
    position += valid ? 1 : 0;
  }

  Registers<Beat, 1 + kSeedBeats> input;
  unsigned position = 0;
};

// A key's chain of hashes on one sponge, and the secrets that they give.
template <typename Set>
class KeyDrawer {
 public:
  PQ_INLINE void read_secret_key(Stream<Beat>& in) {
    load_range(in, seeds_, kSecretKey * kSeedBeats, kSeedBeats);
  }

  // Makes hash number `step` of the key. Each call site is a copy of the sponge.
  PQ_INLINE void hash(unsigned step, Stream<Beat>& ring) {
    const bool seeds = step == kSeedsHash, noise = step >= kNoiseHash;
    port_.input[0] = noise   ? domain<Set>(layout::kRingLweTagKeyNoise, step - kNoiseHash)
                     : seeds ? domain<Set>(layout::kRingLweTagSeeds)
                             : domain<Set>(layout::kRingLweTagRing);
    const unsigned seed = noise ? kNoiseSeed : seeds ? kSecretKey : kRingSeed;
    PQ_LOOP(choose_seed)
    for (unsigned i = 0; i != kSeedBeats; ++i) {
      PQ_PIPELINE;
      port_.input.set(1 + i, seeds_[seed * kSeedBeats + i]);
    }
    port_.position = 0;
    const unsigned beats = noise ? kNoiseBeats<Set> : seeds ? kSecretKey * kSeedBeats : Set::kN / 2;
    HashBlocks blocks;
    blocks.start(job_of(kSeedBeats, beats), step);
    PQ_LOOP(hash_key_blocks)
    while (port_.position != beats) sponge_.turn(blocks.next(), port_, words_, ring);
  }

  PQ_INLINE void keep_seeds() { keep_words(seeds_, kSecretKey * kSeedBeats); }

  // Samples r1 or r2 from the last hash, and returns its squared length.
  PQ_INLINE uint32_t sample_secret(unsigned which) {
    keep_words(signs_, kBitBeats<Set>);
    uint32_t squares = 0, even = 0;
    PQ_LOOP(sample_secret)
    for (unsigned i = 0; i != Set::kN; ++i) {
      PQ_PIPELINE_OF(1, kConstantCdtDepth + 7);
      const Uint<bit_length(Set::kCdtEntries)> magnitude =
          constant_cdt_magnitude<Set>(words_[kBitBeats<Set> + i]);
      const uint32_t residue = signed_residue<Set>(magnitude, (signs_[i / 64] >> i % 64) % 2 != 0);
      even = i % 2 == 0 ? residue : even;
      auto row = Pair<Set>::zero();
      row.put(0, even);
      row.put(1, residue);
      secrets_.store(which * kRows<Set> + i / 2, row);  // which an odd i makes right
      squares += static_cast<uint32_t>(magnitude * magnitude);
    }
    return squares;
  }

  // The ring seed and the rejection key, and the rows of r1 and r2; or as many zeros.
  PQ_INLINE void send(bool found, Stream<Beat>& parts, Stream<Pair<Set>>& rows) const {
    PQ_LOOP(send_seeds)
    for (unsigned i = 0; i != 2 * kSeedBeats; ++i) {
      PQ_PIPELINE;
      const unsigned seed = i < kSeedBeats ? kRingSeed : kRejectionKey;
      parts.write(seeds_[seed * kSeedBeats + i % kSeedBeats] & -Beat{found});
    }
    PQ_LOOP(send_secrets)
    for (unsigned i = 0; i != 2 * kRows<Set>; ++i) {
      PQ_PIPELINE;
      const uint32_t packed = secrets_[i].packed;
      rows.write(Pair<Set>{found ? packed : 0});
    }
  }

 private:
  // The first `count` of the last hash.
  template <typename Memory>
  PQ_INLINE void keep_words(Memory& memory, unsigned count) const {
    PQ_LOOP(keep_words)
    for (unsigned i = 0; i != count; ++i) {
      PQ_PIPELINE;
      memory.store(i, words_[i]);
    }
  }

  Sponge<kShake256RateBeats> sponge_;
  KeyPort<Set> port_;
  typename KeyPort<Set>::Words words_;
  Ram<Beat, kKeySeeds * kSeedBeats, KeyDrawer, 0> seeds_;
  Ram<Pair<Set>, 2 * kRows<Set>, KeyDrawer, 1> secrets_;
  Ram<Beat, kBitBeats<Set>, KeyDrawer, 2> signs_;
};

// `parts` gets, for each item, whether a draw was short enough, the ring seed and the rejection
// key. Each key is a run of the NTT.
template <typename Set>
void draw_keys(Stream<Beat>& in, Stream<Beat>& ring, Stream<Beat>& parts, Stream<Beat>& runs,
               Stream<Pair<Set>>& rows, uint32_t count) {
  KeyDrawer<Set> drawer;
  skip_beats(in, beats_of<layout::RingLweKeygenShared>());
  PQ_LOOP(draw_keys)
  for (uint32_t item = 0; item != count; ++item) {
    drawer.read_secret_key(in);
    skip_beats(in, kSeedPaddingBeats);
    bool found = false;
    uint32_t squares = 0;
    PQ_LOOP(draw_key)
    for (unsigned step = 0; all_of(!found, step != kNoiseHash + 2 * layout::kRingLweMaxDraws);
         ++step) {
      drawer.hash(step, ring);
      if (step == kSeedsHash) drawer.keep_seeds();
      if (step >= kNoiseHash) {
        const unsigned which = (step - kNoiseHash) % 2;
        squares = (which == 0 ? 0 : squares) + drawer.sample_secret(which);
        found = all_of(which == 1, squares <= Set::kNormCap);
      }
    }
    parts.write(found ? layout::kOk : layout::kGaveUp);
    runs.write(2);
    drawer.send(found, parts, rows);
  }
  runs.write(0);
}

// The rows of a's spectrum, from 2n candidates and then n zeros.
template <typename Set>
void sift_ring(Stream<Beat>& words, Stream<Pair<Set>>& ring, uint32_t count) {
  PQ_LOOP(sift_rings)
  for (uint32_t item = 0; item != count; ++item) {
    Beat held = 0;
    uint32_t kept = 0, previous = 0;
    PQ_LOOP(sift_ring)
    for (unsigned i = 0; i != 3 * Set::kN; ++i) {
      PQ_PIPELINE_OF(1, 5);
      const bool reads = all_of(i % 4 == 0, i < 2 * Set::kN);
      const Beat fresh = read_if(reads, words);
      held = reads ? fresh : held >> 16;
      const uint32_t candidate = held & low_mask(Set::kQBits);
      kept = once_known(candidate, kept);
      previous = once_known(candidate, previous);
      const bool takes = all_of(candidate < Set::kQ, kept != Set::kN);
      auto row = Pair<Set>::zero();
      row.put(0, previous);
      row.put(1, candidate);
      write_if(all_of(takes, kept % 2 != 0), ring, row);
      previous = takes ? candidate : previous;
      kept += takes ? 1 : 0;
    }
  }
}

// Writes a RingLweKeyPair. Without secrets the spectra are zero, and so is all that is made of
// them.
template <typename Set>
void assemble_keys(Stream<Beat>& parts, Stream<Pair<Set>>& ring, Stream<Pair<Set>>& spectra,
                   Stream<Beat>& out, uint32_t count) {
  constexpr unsigned kPublicBeats = sizeof(layout::RingLweKeyPair::public_key) / 8;
  Ram<Pair<Set>, kRows<Set>, Set, 0> r1;
  Ram<Pair<Set>, kRows<Set>, Set, 1> r2;
  PQ_LOOP(assemble_keys)
  for (uint32_t item = 0; item != count; ++item) {
    const Beat status = parts.read();
    copy_beats(parts, out, kSeedBeats);
    load_range(spectra, r1, 0, kRows<Set>);
    BitPacker<2 * Set::kQBits> packer;
    PQ_LOOP(write_p)
    for (unsigned i = 0; i != kRows<Set>; ++i) {
      PQ_PIPELINE_OF(1, 2 * kProductDepth + kPlumbingDepth);
      const Pair<Set> a = ring.read(), secret = spectra.read(), error = r1[i];
      r2.store(i, secret);
      auto row = Pair<Set>::zero();
      PQ_UNROLLED for (unsigned lane = 0; lane < 2; ++lane) {
        const uint32_t product = Ring<Set>::multiply(secret[lane], Ring<Set>::factor_of(a[lane]));
        row.put(lane, lift(static_cast<int32_t>(error[lane] - product), Set::kQ));
      }
      packer.write(out, row.packed);
    }
    write_zeros(out, kPublicBeats - kSeedBeats - kPackedBeats<Set>);
    PQ_LOOP(write_r2)
    for (unsigned i = 0; i != kRows<Set>; ++i) {
      PQ_PIPELINE;
      const Pair<Set> row = r2[i];
      out.write(join_halves(row[0], row[1]));
    }
    write_zeros(out, kSpectrumBeats - kRows<Set>);
    copy_beats(parts, out, kSeedBeats);
    write_zeros(out, beats_of<layout::RingLweSecretKey>() - kSpectrumBeats - kSeedBeats);
    write_status(out, status);
  }
}

template <typename Set>
void keygen_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, Set::kN / 2> words("words");
  Stream<Pair<Set>, 2 * kRows<Set>> ring("ring");
  Stream<Beat, 32> parts("parts");
  Stream<Beat, 4> runs("runs");
  Stream<Pair<Set>, 32> rows("rows");
  Stream<Pair<Set>, 32> spectra("spectra");
  PQ_STAGE(draw_keys<Set>(in, words, parts, runs, rows, count));
  PQ_STAGE(sift_ring<Set>(words, ring, count));
  PQ_STAGE(transform_rows<Ring<Set>, 2, NttDirection::kForward>(runs, rows, spectra));
  PQ_STAGE(assemble_keys<Set>(parts, ring, spectra, out, count));
  PQ_JOIN();
}

}  // namespace ring_lwe
}  // namespace kernel
}  // namespace pqaccel
