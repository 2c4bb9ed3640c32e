// The sponge of FIPS 202 at 26 cycles a block: while one block is permuted, the next comes in and
// the output of the last goes out, a beat a cycle each.
#pragma once

#include "kernels/hls/stream.hpp"
#include "kernels/interface/sha3_layout.hpp"
#include "kernels/prng/keccak.hpp"

namespace pqaccel {
namespace kernel {

constexpr unsigned kShake128RateBeats = 21;
constexpr unsigned kShake256RateBeats = 17;

struct HashFunction {
  unsigned rate_beats;
  unsigned suffix;
};

constexpr HashFunction kShake128{kShake128RateBeats, layout::kShakeSuffix};
constexpr HashFunction kShake256{kShake256RateBeats, layout::kShakeSuffix};
constexpr HashFunction kSha3Of256Bits{kShake256RateBeats, layout::kSha3Suffix};
constexpr HashFunction kSha3Of512Bits{9, layout::kSha3Suffix};

// One permutation. All zeros is an idle turn, which spoils a hash that is not yet wholly given.
struct SpongeBlock {
  HashFunction function;
  bool starts;         // a new hash
  unsigned bytes;      // absorbed before it: the whole rate, unless it pads or only squeezes
  bool pads;           // the input ends here
  unsigned out_beats;  // squeezed after it
  unsigned tag;        // the caller's own, given back with that output

  // Beat `index` of the padded block, from whatever the input has there.
  PQ_INLINE Beat absorbed(unsigned index, Beat data) const {
    const unsigned whole_beats = bytes / 8, tail_bits = 8 * (bytes % 8);
    const Beat suffix = pads ? Beat{function.suffix} << tail_bits : 0;
    const Beat tail = (data & ((Beat{1} << tail_bits) - 1)) | suffix;
    return (data & -Beat{index < whole_beats}) | (tail & -Beat{index == whole_beats}) |
           Beat{all_of(pads, index + 1 == function.rate_beats)} << 63;
  }
};

// One Keccak core, for rates of up to `MaxRate` beats.
template <unsigned MaxRate>
class Sponge {
 public:
  PQ_INLINE Sponge() {
    state_.fill(0);
    next_.fill(0);
  }

  // Takes in `block`, permutes the one before it, and gives out the one before that. Each call site
  // is a copy of the hardware. In each round it calls
  //   port.read(wanted, index, channels...)              which may consume a beat only if `wanted`
  //   port.write(valid, index, tag, beat, channels...)
  // The streams or RAMs travel beside the port, since Vitis may refuse a reference as a member.
  // Returns whether there was output.
  template <typename Port, typename... Channels>
  PQ_INLINE bool turn(const SpongeBlock& block, Port& port, Channels&... channels) {
    Registers<Beat, MaxRate> ready;
    const Beat kept = loaded_.starts ? 0 : ~Beat{0};
    PQ_UNROLLED for (unsigned i = 0; i < kKeccakLanes; ++i) {
      PQ_HLS(UNROLL);
      if (i < MaxRate) ready[i] = state_[i];
      state_[i] = (state_[i] & kept) ^ (i < MaxRate ? next_[i] : 0);
    }
    const Output leaving = permuted_;
    permuted_ = loaded_;
    loaded_ = {block.starts, block.out_beats, block.tag};

    uint8_t lfsr = 1;
    PQ_LOOP(sponge_rounds)
    for (unsigned i = 0; i < kKeccakRounds; ++i) {
      PQ_PIPELINE_OF(1, 2);
      const Beat data = port.read(8 * i < block.bytes, i, channels...);
      keccak_round(state_, next_round_constant(lfsr));
      next_.set(smaller(i, MaxRate), block.absorbed(i, data));
      port.write(i < leaving.beats, i, leaving.tag, ready.get(smaller(i, MaxRate - 1)),
                 channels...);
    }
    return leaving.beats != 0;
  }

  // Whether output is still inside. Two more turns bring it all out.
  PQ_INLINE bool holds_output() const { return (loaded_.beats | permuted_.beats) != 0; }

  PQ_INLINE void discard_output() { loaded_.beats = permuted_.beats = 0; }

 private:
  struct Output {
    bool starts;
    unsigned beats, tag;
  };

  KeccakState state_;
  Registers<Beat, MaxRate + 1> next_;  // the last is a spare, for the rounds past the rate
  Output loaded_{};
  Output permuted_{};
};

// A hash as one beat, never zero. bytes < 2^32 and 0 < out_beats < 2^16.
constexpr Beat hash_job(HashFunction function, uint32_t bytes, unsigned out_beats) {
  return bytes | Beat{out_beats} << 32 | Beat{function.rate_beats} << 48 |
         Beat{function.suffix} << 56;
}

// Added to a job, has its output sent before the next job is read. That costs two turns.
constexpr Beat kFlushHash = Beat{1} << 55;
constexpr Beat kEndOfHashes = 0;

// Cuts a job into blocks. Once it has ended, they are idle.
class HashBlocks {
 public:
  PQ_INLINE void start(Beat job, unsigned tag = 0) {
    function_ = {static_cast<unsigned>(job >> 48 & 31), static_cast<unsigned>(job >> 56)};
    bytes_ = low_half(job);
    out_beats_ = job >> 32 & 0xffff;
    tag_ = tag;
    starts_ = absorbs_ = out_beats_ != 0;
  }

  PQ_INLINE bool ended() const { return out_beats_ == 0; }

  PQ_INLINE SpongeBlock next() {
    const unsigned rate_bytes = 8 * function_.rate_beats, bytes = smaller(bytes_, rate_bytes);
    const bool pads = all_of(absorbs_, bytes < rate_bytes);
    absorbs_ = all_of(absorbs_, !pads);
    const unsigned out_beats = absorbs_ ? 0 : smaller(out_beats_, function_.rate_beats);
    const SpongeBlock block{function_, starts_, bytes, pads, out_beats, tag_};
    starts_ = false;
    bytes_ -= bytes;
    out_beats_ -= out_beats;
    return block;
  }

 private:
  HashFunction function_{};
  uint32_t bytes_ = 0;
  unsigned out_beats_ = 0, tag_ = 0;
  bool starts_ = false, absorbs_ = false;
};

struct SpongeStreams {
  static PQ_INLINE Beat read(bool wanted, unsigned /*index*/, Stream<Beat>& in,
                             Stream<Beat>& /*out*/) {
    return read_if(wanted, in);
  }
  static PQ_INLINE void write(bool valid, unsigned /*index*/, unsigned /*tag*/, Beat beat,
                              Stream<Beat>& /*in*/, Stream<Beat>& out) {
    write_if(valid, out, beat);
  }
};

// A stage. `jobs` brings each hash_job and then its input in whole beats, and last kEndOfHashes.
// Without kFlushHash, a job's last two blocks of output wait for the next two blocks of work.
template <unsigned MaxRate = kShake256RateBeats>
void hash_jobs(Stream<Beat>& jobs, Stream<Beat>& hashes) {
  Sponge<MaxRate> sponge;
  SpongeStreams port;
  HashBlocks blocks;
  bool open = true, flushes = false;
  PQ_LOOP(hash_blocks)
  while (open || sponge.holds_output()) {
    if (all_of(open, blocks.ended(), !all_of(flushes, sponge.holds_output()))) {
      const Beat job = jobs.read();
      open = job != kEndOfHashes;
      flushes = (job & kFlushHash) != 0;
      blocks.start(job);
    }
    sponge.turn(blocks.next(), port, jobs, hashes);
  }
}

}  // namespace kernel
}  // namespace pqaccel
