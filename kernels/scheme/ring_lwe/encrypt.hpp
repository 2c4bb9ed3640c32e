// Ring-LWE encryption (docs/lwe.md), with its noise from `Lanes` sponges:
//   request_noise → Noise::draw → add_messages → NTT → mask_with_key
// An item is `Blocks` blocks of one message: one for a raw block, and eight in the KEM.
#pragma once

#include "kernels/scheme/ring_lwe/noise.hpp"

namespace pqaccel {
namespace kernel {
namespace ring_lwe {

// Writes the rows of e1, e2 and e3 + M, one polynomial after another, as one run of the NTT.
template <typename Set, unsigned Blocks>
void add_messages(Stream<Pair<Set>>& noise, Stream<Beat>& messages, Stream<Beat>& runs,
                  Stream<Pair<Set>>& rows, uint32_t count) {
  write_only_run(runs, 3 * Blocks * count);
  Registers<Beat, kBitBeats<Set>> message;
  PQ_LOOP(add_messages)
  for (uint32_t item = 0; item != count; ++item) {
    read_beats(messages, message);
    unsigned at = 0;  // in the block
    PQ_LOOP(add_message)
    for (unsigned i = 0; i != 3 * Blocks * kRows<Set>; ++i) {
      PQ_PIPELINE_OF(1, 5);
      const Pair<Set> errors = noise.read();
      const Beat bits = message.get(i % kRows<Set> / 32) >> (2 * i % 64);
      auto row = Pair<Set>::zero();
      PQ_UNROLLED for (unsigned lane = 0; lane < 2; ++lane) {
        const bool raised = all_of(at >= 2 * kRows<Set>, (bits >> lane) % 2 != 0);
        row.put(lane, reduce_once(errors[lane] + (raised ? Set::kQ / 2 : 0), Set::kQ));
      }
      rows.write(row);
      at = at + 1 == 3 * kRows<Set> ? 0 : at + 1;
    }
  }
}

// Reads the set's part of a_and_p, and writes each block's c1 and c2, packed.
template <typename Set, unsigned Blocks>
void mask_with_key(Stream<Beat>& key, Stream<Pair<Set>>& spectra, Stream<Beat>& ciphertexts,
                   uint32_t count) {
  Ram<Pair<Set>, 2 * kRows<Set>, Set, 0> factors;  // the rows of a, then of p
  Ram<Pair<Set>, kRows<Set>, Set, 1> e1;
  Beat held = 0;
  PQ_LOOP(load_public_key)
  for (unsigned i = 0; i != 2 * kRows<Set>; ++i) {
    PQ_PIPELINE_OF(1, kProductDepth + 3);
    const Beat fresh = read_if(i % 2 == 0, key);
    held = i % 2 == 0 ? fresh : held >> 16;
    auto row = Pair<Set>::zero();
    row.put(0, Ring<Set>::factor_of(low_half(held)));
    row.put(1, Ring<Set>::factor_of(high_half(held)));
    factors.store(i % 2 * kRows<Set> + i / 2, row);
  }
  PQ_LOOP(mask_blocks)
  for (uint32_t block = 0; block != count * Blocks; ++block) {
    load_range(spectra, e1, 0, kRows<Set>);
    BitPacker<2 * Set::kQBits> packer;
    PQ_LOOP(mask_rows)
    for (unsigned i = 0; i != 2 * kRows<Set>; ++i) {
      PQ_PIPELINE_OF(1, kProductDepth + kPlumbingDepth);
      const Pair<Set> errors = spectra.read(), secret = e1[i % kRows<Set>], factor = factors[i];
      auto row = Pair<Set>::zero();
      PQ_UNROLLED for (unsigned lane = 0; lane < 2; ++lane) {
        const uint32_t mask = Ring<Set>::multiply(secret[lane], factor[lane]);
        row.put(lane, reduce_once(mask + errors[lane], Set::kQ));
      }
      packer.write(ciphertexts, row.packed);
    }
  }
}

// An item's ciphertext ends only once the next two items' seeds and messages have come, or the
// last.
template <typename Set, unsigned Lanes, layout::RingLweTag Tag, unsigned SeedBeats, unsigned Blocks>
void encrypt_blocks(Stream<Beat>& key, Stream<Beat>& seeds, Stream<Beat>& messages,
                    Stream<Beat>& ciphertexts, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 32> jobs("jobs");
  Stream<Pair<Set>, 32> noise("noise");
  Stream<Beat, 4> runs("runs");
  Stream<Pair<Set>, 32> rows("rows");
  Stream<Pair<Set>, 64> spectra("spectra");
  PQ_STAGE(request_noise<Set, Tag, SeedBeats, 3 * Blocks>(seeds, jobs, count));
  PQ_STAGE(Noise<Set, Lanes, SeedBeats, Blocks>::draw(jobs, noise, count));
  PQ_STAGE(add_messages<Set, Blocks>(noise, messages, runs, rows, count));
  PQ_STAGE(transform_rows<Ring<Set>, 2, NttDirection::kForward>(runs, rows, spectra));
  PQ_STAGE(mask_with_key<Set, Blocks>(key, spectra, ciphertexts, count));
  PQ_JOIN();
}

// A raw block's seed is its coins and its message.
template <typename Set>
void parse_messages(Stream<Beat>& in, Stream<Beat>& key, Stream<Beat>& seeds,
                    Stream<Beat>& messages, uint32_t count) {
  constexpr unsigned kRecordBeats = beats_of<layout::RingLweMessage>();
  copy_beats(in, key, kRows<Set>);
  skip_beats(in, beats_of<layout::RingLwePublicKey>() - kRows<Set>);
  PQ_LOOP(parse_messages)
  for (uint32_t item = 0; item != count; ++item) {
    copy_beats(in, seeds, kSeedBeats);
    PQ_LOOP(copy_message)
    for (unsigned i = 0; i != kBitBeats<Set>; ++i) {
      PQ_PIPELINE;
      const Beat bits = in.read();
      seeds.write(bits);
      messages.write(bits);
    }
    skip_beats(in, kRecordBeats - kSeedBeats - kBitBeats<Set>);
  }
}

template <typename Set, unsigned Lanes>
void encrypt_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  constexpr layout::RingLweTag kTag = layout::kRingLweTagBlockNoise;
  constexpr unsigned kBeats = kSeedBeats + kBitBeats<Set>;
  Stream<Beat, 32> key("key");
  Stream<Beat, 32> seeds("seeds");
  Stream<Beat, 32> messages("messages");
  PQ_STAGE(parse_messages<Set>(in, key, seeds, messages, count));
  PQ_STAGE(encrypt_blocks<Set, Lanes, kTag, kBeats, 1>(key, seeds, messages, out, count));
  PQ_JOIN();
}

}  // namespace ring_lwe
}  // namespace kernel
}  // namespace pqaccel
