// The KEM over Ring-LWE (docs/lwe.md). Decapsulation is decryption, then all of
// encapsulation, then a comparison; no stream access in it depends on the verdict. One sponge makes
// an item's secrets and coins, beside those that draw its noise.
#pragma once

#include "kernels/scheme/ring_lwe/decrypt.hpp"
#include "kernels/scheme/ring_lwe/encrypt.hpp"

namespace pqaccel {
namespace kernel {
namespace ring_lwe {

constexpr unsigned kKemBlocks = layout::kRingLweKemBlocks;
constexpr unsigned kKemBeats = beats_of<layout::RingLweKemCiphertext>();

using Seed = Registers<Beat, kSeedBeats>;

PQ_INLINE void split_public_key(Stream<Beat>& in, Stream<Beat>& key, Seed& digest) {
  copy_beats(in, key, kSpectrumBeats);
  read_beats(in, digest);
  skip_beats(in, beats_of<layout::RingLwePublicKey>() - kSpectrumBeats - kSeedBeats);
}

// Reads m. Asks for the shared secret and the coins, and sends m twice over as the blocks' message.
template <typename Set>
PQ_INLINE void request_coins(Stream<Beat>& plain, const Seed& digest, Stream<Beat>& jobs,
                             Stream<Beat>& messages) {
  static_assert(2 * kKemBlocks * kPackedBeats<Set> == kKemBeats, "the set has no KEM");
  static_assert(kRows<Set> == kSpectrumBeats, "encryption must read all that is sent of the key");
  Seed m;
  read_beats(plain, m);
  jobs.write(job_of(2 * kSeedBeats, 2 * kSeedBeats) | kFlushHash);
  jobs.write(domain<Set>(layout::kRingLweTagKemSeeds));
  PQ_LOOP(request_coins)
  for (unsigned i = 0; i != 2 * kSeedBeats; ++i) {
    PQ_PIPELINE;
    const Beat bits = m.get(i % kSeedBeats), digested = digest.get(i % kSeedBeats);
    jobs.write(i < kSeedBeats ? bits : digested);
    messages.write(bits);
  }
}

// An item's hashes are `Secrets` secrets and then the coins.
template <unsigned Secrets>
void split_hashes(Stream<Beat>& hashes, Stream<Beat>& secrets, Stream<Beat>& coins,
                  uint32_t count) {
  PQ_LOOP(split_hashes)
  for (uint32_t item = 0; item != count; ++item) {
    copy_beats(hashes, secrets, Secrets * kSeedBeats);
    copy_beats(hashes, coins, kSeedBeats);
  }
}

template <typename Set, unsigned Lanes, unsigned Secrets>
void encapsulate(Stream<Beat>& key, Stream<Beat>& requests, Stream<Beat>& messages,
                 Stream<Beat>& secrets, Stream<Beat>& ciphertexts, uint32_t count) {
  PQ_HLS(DATAFLOW);
  constexpr layout::RingLweTag kTag = layout::kRingLweTagKemNoise;
  Stream<Beat, 16> hashes("hashes");
  Stream<Beat, 16> coins("coins");
  PQ_STAGE(hash_jobs(requests, hashes));
  PQ_STAGE(split_hashes<Secrets>(hashes, secrets, coins, count));
  PQ_STAGE(encrypt_blocks<Set, Lanes, kTag, kSeedBeats, kKemBlocks>(key, coins, messages,
                                                                    ciphertexts, count));
  PQ_JOIN();
}

template <typename Set>
void parse_encapsulations(Stream<Beat>& in, Stream<Beat>& key, Stream<Beat>& requests,
                          Stream<Beat>& messages, uint32_t count) {
  Seed digest;
  split_public_key(in, key, digest);
  PQ_LOOP(parse_encapsulations)
  for (uint32_t item = 0; item != count; ++item) {
    request_coins<Set>(in, digest, requests, messages);
    skip_beats(in, kSeedPaddingBeats);
  }
  requests.write(kEndOfHashes);
}

inline void write_encapsulations(Stream<Beat>& secrets, Stream<Beat>& ciphertexts,
                                 Stream<Beat>& out, uint32_t count) {
  PQ_LOOP(write_encapsulations)
  for (uint32_t item = 0; item != count; ++item) {
    copy_beats(ciphertexts, out, kKemBeats);
    copy_beats(secrets, out, kSeedBeats);
    write_zeros(out, kSeedPaddingBeats);
  }
}

template <typename Set, unsigned Lanes>
void encaps_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 32> key("key");
  Stream<Beat, 16> requests("requests");
  Stream<Beat, 32> messages("messages");
  Stream<Beat, 32> secrets("secrets");
  Stream<Beat, 32> ciphertexts("ciphertexts");
  PQ_STAGE(parse_encapsulations<Set>(in, key, requests, messages, count));
  PQ_STAGE(encapsulate<Set, Lanes, 1>(key, requests, messages, secrets, ciphertexts, count));
  PQ_STAGE(write_encapsulations(secrets, ciphertexts, out, count));
  PQ_JOIN();
}

// `incoming` gets the secret key, and `hashed` the digest and the rejection key. Then both get the
// ciphertexts, as does `kept`.
inline void parse_ciphertexts(Stream<Beat>& in, Stream<Beat>& key, Stream<Beat>& incoming,
                              Stream<Beat>& hashed, Stream<Beat>& kept, uint32_t count) {
  constexpr unsigned kRestBeats = beats_of<layout::RingLweSecretKey>() - kSpectrumBeats;
  Seed digest;
  split_public_key(in, key, digest);
  write_beats(hashed, digest);
  copy_beats(in, incoming, kSpectrumBeats);
  copy_beats(in, hashed, kSeedBeats);
  skip_beats(in, kRestBeats - kSeedBeats);
  write_zeros(incoming, kRestBeats);
  PQ_LOOP(copy_ciphertexts)
  for (uint32_t i = 0; i != count * kKemBeats; ++i) {
    PQ_PIPELINE;
    const Beat beat = in.read();
    incoming.write(beat);
    hashed.write(beat);
    kept.write(beat);
  }
}

// Sums each bit's 16 distances from zero, and writes m. The statuses are dropped, since no
// re-encryption can equal a coefficient that is out of range.
template <typename Set>
void decode_copies(Stream<Pair<Set>>& rows, Stream<Beat>& statuses, Stream<Beat>& plain,
                   uint32_t count) {
  constexpr unsigned kCopyRows = kRows<Set> / 2;
  using Sums = Row<Set::kQBits + 3, 2>;
  TwoPortRam<Sums, kCopyRows, Set> sums;
  PQ_LOOP(decode_items)
  for (uint32_t item = 0; item != count; ++item) {
    PQ_LOOP(decode_copies)
    for (unsigned copy = 0; copy != 2 * kKemBlocks; ++copy) {
      copy = once_known(read_if(copy % 2 == 0, statuses), copy);  // or Bambu would not read it
      PQ_LOOP(add_distances)
      for (unsigned i = 0; i != kCopyRows; ++i) {
        PQ_PIPELINE_OF(1, 5);
        const Pair<Set> w = rows.read();
        const Sums before = sums[i];
        auto after = Sums::zero();
        PQ_UNROLLED for (unsigned lane = 0; lane < 2; ++lane) {
          after.put(lane, (copy == 0 ? 0 : before[lane]) + smaller(w[lane], Set::kQ - w[lane]));
        }
        sums.store(i, after);
      }
    }
    BitPacker<2> packer;
    PQ_LOOP(decide_bits)
    for (unsigned i = 0; i != kCopyRows; ++i) {
      PQ_PIPELINE_OF(1, 5);
      const Sums total = sums[i];
      Beat bits = 0;
      PQ_UNROLLED for (unsigned lane = 0; lane < 2; ++lane) {
        bits |= Beat{total[lane] >= kKemBlocks * (Set::kQ / 2)} << lane;
      }
      packer.write(plain, bits);
    }
  }
}

// Asks for each ciphertext's rejection secret while it is decrypted, and then for the hashes of m.
template <typename Set>
void request_secrets(Stream<Beat>& hashed, Stream<Beat>& plain, Stream<Beat>& requests,
                     Stream<Beat>& messages, uint32_t count) {
  Seed digest;
  Seed rejection_key;
  read_beats(hashed, digest);
  read_beats(hashed, rejection_key);
  PQ_LOOP(request_secrets)
  for (uint32_t item = 0; item != count; ++item) {
    requests.write(job_of(kSeedBeats + kKemBeats, kSeedBeats));
    requests.write(domain<Set>(layout::kRingLweTagRejection));
    write_beats(requests, rejection_key);
    copy_beats(hashed, requests, kKemBeats);
    request_coins<Set>(plain, digest, requests, messages);
  }
  requests.write(kEndOfHashes);
}

// `secrets` brings the rejection secret, and then the shared one.
inline void choose_secrets(Stream<Beat>& kept, Stream<Beat>& again, Stream<Beat>& secrets,
                           Stream<Beat>& out, uint32_t count) {
  PQ_LOOP(choose_secrets)
  for (uint32_t item = 0; item != count; ++item) {
    Beat differences = 0;
    PQ_LOOP(compare_ciphertexts)
    for (unsigned i = 0; i != kKemBeats; ++i) {
      PQ_PIPELINE;
      const Beat given = kept.read();
      differences |= given ^ again.read();
    }
    Seed rejection;
    read_beats(secrets, rejection);
    PQ_LOOP(write_secret)
    for (unsigned i = 0; i != kSeedBeats; ++i) {
      PQ_PIPELINE;
      const Beat accepted = secrets.read(), rejected = rejection.get(i);
      out.write(differences != 0 ? rejected : accepted);
    }
    write_zeros(out, kSeedPaddingBeats);
  }
}

template <typename Set, unsigned Lanes>
void decaps_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 32> key("key");
  Stream<Beat, 64> incoming("incoming");
  Stream<Beat, 64> hashed("hashed");
  // An item's encryption ends only once the next is decrypted, so this needs over two.
  Stream<Beat, 3 * kKemBeats> kept("kept");
  Stream<Beat, 4> runs("runs");
  Stream<Pair<Set>, 32> spectra("spectra");
  Stream<Pair<Set>, 32> rows("rows");
  Stream<Beat, 8> statuses("statuses");
  Stream<Beat, 16> plain("plain");
  Stream<Beat, 32> requests("requests");
  Stream<Beat, 32> messages("messages");
  Stream<Beat, 32> secrets("secrets");
  Stream<Beat, 32> again("again");
  PQ_STAGE(parse_ciphertexts(in, key, incoming, hashed, kept, count));
  PQ_STAGE(unmask_blocks<Set, kKemBlocks>(incoming, runs, spectra, statuses, count));
  PQ_STAGE(transform_rows<Ring<Set>, 2, NttDirection::kInverse>(runs, spectra, rows));
  PQ_STAGE(decode_copies<Set>(rows, statuses, plain, count));
  PQ_STAGE(request_secrets<Set>(hashed, plain, requests, messages, count));
  PQ_STAGE(encapsulate<Set, Lanes, 2>(key, requests, messages, secrets, again, count));
  PQ_STAGE(choose_secrets(kept, again, secrets, out, count));
  PQ_JOIN();
}

}  // namespace ring_lwe
}  // namespace kernel
}  // namespace pqaccel
