// The KEM over Ring-LWE (docs/ring-lwe.md). Decapsulation is decryption, then all of
// encapsulation, then a comparison; no stream access in it depends on the verdict.
#pragma once

#include "kernels/scheme/ring_lwe/decrypt.hpp"
#include "kernels/scheme/ring_lwe/encrypt.hpp"

namespace pqaccel {
namespace kernel {
namespace ring_lwe {

constexpr unsigned kKemBlocks = layout::kRingLweKemBlocks;
constexpr unsigned kKemBeats = beats_of<layout::RingLweKemCiphertext>();
constexpr unsigned kSeedPaddingBeats = beats_of<layout::RingLweSeed>() - kSeedBeats;

PQ_INLINE void split_public_key(Stream<Beat>& in, Stream<Beat>& key, Stream<Beat>& digest) {
  copy_beats(in, key, kSpectrumBeats);
  copy_beats(in, digest, kSeedBeats);
  skip_beats(in, beats_of<layout::RingLwePublicKey>() - kSpectrumBeats - kSeedBeats);
}

// For each m in `plain`: the shared secret, the coins, and m twice over as the blocks' message.
template <typename Set>
void derive_seeds(Stream<Beat>& digest, Stream<Beat>& plain, Stream<Beat>& secrets,
                  Stream<Beat>& seeds, Stream<Beat>& messages, uint32_t count) {
  HashBuffer<1 + 2 * kSeedBeats> hash;
  Seed key_digest;
  read_beats(digest, key_digest);
  PQ_LOOP(derive_seeds)
  for (uint32_t item = 0; item < count; ++item) {
    hash.store(0, domain<Set>(layout::kRingLweTagKemSeeds));
    hash.load(plain, 1, kSeedBeats);
    hash.put(1 + kSeedBeats, key_digest);
    hash.send(messages, 1, kSeedBeats);
    hash.send(messages, 1, kSeedBeats);
    hash.shake256(8 * (1 + 2 * kSeedBeats), 2 * kSeedBeats);
    hash.send(secrets, 0, kSeedBeats);
    hash.send(seeds, kSeedBeats, kSeedBeats);
  }
}

template <typename Set, unsigned Lanes>
void encapsulate(Stream<Beat>& key, Stream<Beat>& digest, Stream<Beat>& plain,
                 Stream<Beat>& secrets, Stream<Beat>& ciphertexts, uint32_t count) {
  static_assert(2 * kKemBlocks * kPackedBeats<Set> == kKemBeats, "the set has no KEM");
  PQ_HLS(DATAFLOW);
  constexpr layout::RingLweTag kTag = layout::kRingLweTagKemNoise;
  Stream<Beat, 16> seeds("seeds");
  Stream<Beat, 32> messages("messages");
  PQ_STAGE(derive_seeds<Set>(digest, plain, secrets, seeds, messages, count));
  PQ_STAGE(encrypt_blocks<Set, Lanes, kTag, kSeedBeats, kKemBlocks>(key, seeds, messages,
                                                                    ciphertexts, count));
  PQ_JOIN();
}

inline void parse_encapsulations(Stream<Beat>& in, Stream<Beat>& key, Stream<Beat>& digest,
                                 Stream<Beat>& plain, uint32_t count) {
  split_public_key(in, key, digest);
  PQ_LOOP(parse_encapsulations)
  for (uint32_t item = 0; item < count; ++item) {
    copy_beats(in, plain, kSeedBeats);
    skip_beats(in, kSeedPaddingBeats);
  }
}

inline void write_encapsulations(Stream<Beat>& secrets, Stream<Beat>& ciphertexts,
                                 Stream<Beat>& out, uint32_t count) {
  PQ_LOOP(write_encapsulations)
  for (uint32_t item = 0; item < count; ++item) {
    copy_beats(ciphertexts, out, kKemBeats);
    copy_beats(secrets, out, kSeedBeats);
    write_zeros(out, kSeedPaddingBeats);
  }
}

template <typename Set, unsigned Lanes>
void encaps_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 32> key("key");
  Stream<Beat, kSeedBeats> digest("digest");
  Stream<Beat, 16> plain("plain");
  Stream<Beat, 32> secrets("secrets");
  Stream<Beat, 32> ciphertexts("ciphertexts");
  PQ_STAGE(parse_encapsulations(in, key, digest, plain, count));
  PQ_STAGE(encapsulate<Set, Lanes>(key, digest, plain, secrets, ciphertexts, count));
  PQ_STAGE(write_encapsulations(secrets, ciphertexts, out, count));
  PQ_JOIN();
}

// `incoming` gets the secret key, and `kept` its rejection key; then both get the ciphertexts.
inline void parse_ciphertexts(Stream<Beat>& in, Stream<Beat>& key, Stream<Beat>& digest,
                              Stream<Beat>& incoming, Stream<Beat>& kept, uint32_t count) {
  constexpr unsigned kRestBeats = beats_of<layout::RingLweSecretKey>() - kSpectrumBeats;
  split_public_key(in, key, digest);
  copy_beats(in, incoming, kSpectrumBeats);
  copy_beats(in, kept, kSeedBeats);
  skip_beats(in, kRestBeats - kSeedBeats);
  write_zeros(incoming, kRestBeats);
  PQ_LOOP(copy_ciphertexts)
  for (uint64_t i = 0; i < uint64_t{count} * kKemBeats; ++i) {
    PQ_PIPELINE;
    const Beat beat = in.read();
    incoming.write(beat);
    kept.write(beat);
  }
}

// Sums each bit's 16 distances from zero, and writes m. The statuses are dropped, since no
// re-encryption can equal a coefficient that is out of range.
template <typename Set>
void decode_copies(Stream<Beat>& rows, Stream<Beat>& statuses, Stream<Beat>& plain,
                   uint32_t count) {
  constexpr unsigned kCopyRows = kRows<Set> / 2;
  Banks<Uint<Set::kQBits + 3>, 2, kCopyRows, Set> sums;
  PQ_LOOP(decode_items)
  for (uint32_t item = 0; item < count; ++item) {
    PQ_LOOP(decode_copies)
    for (unsigned copy = 0; copy < 2 * kKemBlocks; ++copy) {
      if (copy % 2 == 0) statuses.read();
      PQ_LOOP(add_distances)
      for (unsigned i = 0; i < kCopyRows; ++i) {
        PQ_PIPELINE;
        const Beat row = rows.read();
        PQ_UNROLLED for (unsigned half = 0; half < 2; ++half) {
          const uint32_t w = half_of(row, half);
          const uint32_t sum = sums.at(half, i);
          sums.store(half, i, (copy == 0 ? 0 : sum) + smaller(w, Set::kQ - w));
        }
      }
    }
    BitPacker<2> packer;
    PQ_LOOP(decide_bits)
    for (unsigned i = 0; i < kCopyRows; ++i) {
      PQ_PIPELINE;
      Beat bits = 0;
      PQ_UNROLLED for (unsigned half = 0; half < 2; ++half) {
        const uint32_t sum = sums.at(half, i);
        bits |= Beat{sum >= kKemBlocks * (Set::kQ / 2)} << half;
      }
      packer.write(plain, bits);
    }
  }
}

// The sponge's port for the rejection secret, which hashes a domain, the rejection key and the kept
// ciphertext. As it reads that, it compares it with the one that was encrypted again.
struct RejectionPort {
  Beat domain_beat;
  unsigned position;
  bool differs;

  PQ_INLINE Beat read(bool wanted, const Seed& key, Stream<Beat>& kept, Stream<Beat>& again,
                      Seed& /*secret*/) {
    if (!wanted) return 0;
    const unsigned at = position++;
    if (at <= kSeedBeats) return at == 0 ? domain_beat : key.get(at - 1);
    const Beat beat = kept.read();
    differs |= beat != again.read();
    return beat;
  }

  PQ_INLINE void write(Beat beat, const Seed& /*key*/, Stream<Beat>& /*kept*/,
                       Stream<Beat>& /*again*/, Seed& secret) {
    secret.set(position++ - (1 + kSeedBeats + kKemBeats), beat);
  }
};

template <typename Set>
void choose_secrets(Stream<Beat>& kept, Stream<Beat>& secrets, Stream<Beat>& again,
                    Stream<Beat>& out, uint32_t count) {
  Seed rejection_key;
  read_beats(kept, rejection_key);
  PQ_LOOP(choose_secrets)
  for (uint32_t item = 0; item < count; ++item) {
    Seed rejection;
    RejectionPort port{domain<Set>(layout::kRingLweTagRejection), 0, false};
    KeccakState state;
    state.fill(0);
    run_sponge(state, {kShake256RateBeats, layout::kShakeSuffix}, 8 * (1 + kSeedBeats + kKemBeats),
               kSeedBeats, port, rejection_key, kept, again, rejection);
    PQ_LOOP(write_secret)
    for (unsigned i = 0; i < kSeedBeats; ++i) {
      PQ_PIPELINE;
      const Beat accepted = secrets.read();
      out.write(port.differs ? rejection.get(i) : accepted);
    }
    write_zeros(out, kSeedPaddingBeats);
  }
}

template <typename Set, unsigned Lanes>
void decaps_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 32> key("key");
  Stream<Beat, kSeedBeats> digest("digest");
  Stream<Beat, 32> incoming("incoming");
  // Each of the two NTTs holds an item's end until the next item comes, so this needs over two.
  Stream<Beat, 4 * kKemBeats> kept("kept");
  Stream<Beat, 32> spectra("spectra");
  Stream<Beat, 32> rows("rows");
  Stream<Beat, 8> statuses("statuses");
  Stream<Beat, 16> plain("plain");
  Stream<Beat, 32> secrets("secrets");
  Stream<Beat, 2 * kPackedBeats<Set>> again("again");
  PQ_STAGE(parse_ciphertexts(in, key, digest, incoming, kept, count));
  PQ_STAGE(unmask_blocks<Set, kKemBlocks>(incoming, spectra, statuses, count));
  PQ_STAGE(transform_polynomials<InverseNtt<Ring<Set>>, kKemBlocks>(spectra, rows, count));
  PQ_STAGE(decode_copies<Set>(rows, statuses, plain, count));
  PQ_STAGE(encapsulate<Set, Lanes>(key, digest, plain, secrets, again, count));
  PQ_STAGE(choose_secrets<Set>(kept, secrets, again, out, count));
  PQ_JOIN();
}

}  // namespace ring_lwe
}  // namespace kernel
}  // namespace pqaccel
