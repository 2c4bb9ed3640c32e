// ML-DSA's hashes, many of which take in the one before: a sponge that keeps a result for later
// jobs, and the jobs that more than one operation gives it.
#pragma once

#include "kernels/prng/sponge.hpp"
#include "kernels/scheme/ml_dsa/common.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

// These are added to a hash_job of under 4,096 bytes and 256 beats of output.
constexpr unsigned kKeptBeats = kSeedBeats + kDigestBeats;
constexpr Beat kKeepBit = 1U << 12;
constexpr Beat kKeepHash = kKeepBit | kFlushHash;  // its first kKeptBeats, of one block at most

// Beats `at` and up of the job's first block are not in the stream: they are kept beats `from` up.
constexpr Beat recalling(unsigned beats, unsigned at = 0, unsigned from = 0) {
  return beats << 16 | at << 20 | from << 24;
}

// Before the job, the kept digest is saved in a slot, or restored from it.
constexpr Beat kSaveBit = 1U << 13, kRestoreBit = 1U << 14;
constexpr Beat using_slot(unsigned slot, bool saves) {
  return Beat{slot} << 40 | (saves ? kSaveBit : kRestoreBit);
}

// The last is a spare to read.
using KeptBeats = TwoPortRam<Beat, kKeptBeats + 1, HashFunction>;

struct ChainPort {
  PQ_INLINE Beat read(bool wanted, unsigned index, KeptBeats& kept, Stream<Beat>& in,
                      Stream<Beat>& /*out*/) const {
    const bool recalls = index - at < beats;
    const Beat given = read_if(all_of(wanted, !recalls), in);
    const Beat recalled = kept[recalls ? index - at + from : kKeptBeats];
    return recalls ? recalled : given;
  }

  static PQ_INLINE void write(bool valid, unsigned index, unsigned keeps, Beat beat,
                              KeptBeats& kept, Stream<Beat>& /*in*/, Stream<Beat>& out) {
    write_if(valid, out, beat);
    kept.store_if(all_of(valid, keeps != 0, index < kKeptBeats), index, beat);
  }

  unsigned beats = 0, at = 0, from = 0;
};

struct NoSlots {
  PQ_INLINE Beat operator[](unsigned /*address*/) const { return 0; }
  PQ_INLINE void store_if(bool /*enabled*/, unsigned /*address*/, Beat /*beat*/) {}
};

// A stage: hash_jobs, with the additions above. Every output is sent, kept or not.
template <unsigned MaxRate, typename Slots>
void hash_chains_in_slots(Slots& slots, Stream<Beat>& jobs, Stream<Beat>& hashes) {
  Sponge<MaxRate> sponge;
  KeptBeats kept;
  ChainPort port;
  HashBlocks blocks;
  bool open = true, flushes = false;
  PQ_LOOP(chain_blocks)
  while (open || sponge.holds_output()) {
    port.beats = 0;
    if (all_of(open, blocks.ended(), !all_of(flushes, sponge.holds_output()))) {
      const Beat job = jobs.read();
      open = job != kEndOfHashes;
      flushes = (job & kFlushHash) != 0;
      port.beats = job >> 16 & 15;
      port.at = job >> 20 & 15;
      port.from = job >> 24 & 15;
      blocks.start(job & 0xffff00ff00000fff, (job & kKeepBit) != 0 ? 1 : 0);
      if (!std::is_same<Slots, NoSlots>::value && (job & (kSaveBit | kRestoreBit)) != 0) {
        const unsigned first = (job >> 40 & 0xff) * kDigestBeats;
        PQ_LOOP(swap_digest)
        for (unsigned i = 0; i != kDigestBeats; ++i) {
          PQ_PIPELINE;
          const Beat held = kept[i], saved = slots[first + i];
          const bool saves = (job & kSaveBit) != 0;
          kept.store_if(!saves, i, saved);
          slots.store_if(saves, first + i, held);
        }
      }
    }
    sponge.turn(blocks.next(), port, kept, jobs, hashes);
  }
}

template <unsigned MaxRate>
void hash_chains(Stream<Beat>& jobs, Stream<Beat>& hashes) {
  NoSlots none;
  hash_chains_in_slots<MaxRate>(none, jobs, hashes);
}

// An MlDsaMessage, which is read in two steps so that its job can be written between them.
class Message {
 public:
  PQ_INLINE void read_head(Stream<Beat>& in) {
    const Beat header = in.read();
    length_ = smaller(low_half(header), layout::kMlDsaShortMessageBytes);
    is_mu_ = high_half(header) != 0;
    load_range(in, beats_, 1, kHeadBeats - 1);
  }

  PQ_INLINE bool is_mu() const { return is_mu_; }

  // The job that gives mu. Its input is tr, and then what read_text writes.
  PQ_INLINE Beat job() const {
    return hash_job(kShake256, 8 * kDigestBeats + length_, kDigestBeats);
  }

  PQ_INLINE void read_text(Stream<Beat>& in, Stream<Beat>& jobs) {
    PQ_LOOP(read_text)
    for (unsigned i = 0; i != kMessageBeats - kHeadBeats; ++i) {
      PQ_PIPELINE;
      const Beat beat = in.read();
      beats_.store(i < kDigestBeats ? kHeadBeats + i : 0, beat);
      write_if(all_of(!is_mu_, 8 * i < length_), jobs, beat);
    }
  }

  PQ_INLINE void send_coins(Stream<Beat>& out) const {
    send_range(beats_, kHeadBeats - kSeedBeats, kSeedBeats, out);
  }

  // Nothing, unless the record holds mu.
  PQ_INLINE void send_mu(Stream<Beat>& out) const {
    send_range(beats_, kHeadBeats, is_mu_ ? kDigestBeats : 0, out);
  }

 private:
  static constexpr unsigned kHeadBeats = kMessageBeats - layout::kMlDsaShortMessageBytes / 8;

  Ram<Beat, kHeadBeats + kDigestBeats, Message> beats_;
  unsigned length_ = 0;
  bool is_mu_ = false;
};

constexpr unsigned kDrawBeats = divide_up(layout::kMlDsaMaxChallengeBytes, 8);

// The bytes from which a commitment's challenge is drawn.
PQ_INLINE Beat challenge_job(const Set& set) {
  return hash_job(kShake256, 8 * set.commitment, kDrawBeats) | kFlushHash;
}

// A stage: the jobs that hash mu and w1 into a commitment and, if `Draws`, that into its challenge.
template <bool Draws>
void request_commitments(Stream<Beat>& digests, Stream<Beat>& high_parts, Stream<Beat>& jobs,
                         uint32_t k, uint32_t count) {
  const Set set = set_with(k);
  PQ_LOOP(request_commitments)
  for (uint32_t item = 0; item != count; ++item) {
    jobs.write(hash_job(kShake256, 8 * set.commitment_input, set.commitment) |
               (Draws ? kKeepHash : kFlushHash));
    copy_beats(digests, jobs, kDigestBeats);
    copy_beats(high_parts, jobs, set.commitment_input - kDigestBeats);
    if (Draws) jobs.write(challenge_job(set) | recalling(set.commitment));
  }
  jobs.write(kEndOfHashes);
}

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
