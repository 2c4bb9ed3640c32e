// Ring-LWE encryption (docs/ring-lwe.md), on `Lanes` Keccak cores:
//   draw_noise → add_messages → NTT → mask_with_key → pack_blocks
// An item is `Blocks` blocks of one message: one for a raw block, and eight in the KEM.
#pragma once

#include "kernels/scheme/ring_lwe/noise.hpp"

namespace pqaccel {
namespace kernel {
namespace ring_lwe {

// The low two bytes of `samples`, plus q / 2 for each of the low two of `bits`.
template <typename Set>
PQ_INLINE Beat encoded_row(Beat samples, Beat bits) {
  Beat row = 0;
  PQ_UNROLLED for (unsigned half = 0; half < 2; ++half) {
    const int32_t sample = static_cast<int32_t>((samples >> (8 * half) & 255) ^ 128) - 128;
    const int32_t offset = (bits >> half) % 2 != 0 ? Set::kQ / 2 : 0;
    row |= Beat{lift(sample + offset, Set::kQ)} << (32 * half);
  }
  return row;
}

// Writes the rows of e1, e2 and e3 + M, one polynomial after another.
template <typename Set, unsigned Lanes, unsigned Blocks>
void add_messages(Stream<Beat>& samples, Stream<Beat>& messages, Stream<Beat>& rows,
                  uint32_t count) {
  Ram<Uint<32>, kRows<Set>, NoiseLane<Set>> other_lanes;
  PQ_LOOP(add_messages)
  for (uint32_t item = 0; item < count; ++item) {
    Registers<Beat, kBitBeats<Set>> message;
    read_beats(messages, message);
    PQ_LOOP(message_polynomials)
    for (unsigned first = 0; first < 3 * Blocks; first += Lanes) {
      PQ_LOOP(first_lane)
      for (unsigned i = 0; i < kRows<Set>; ++i) {
        PQ_PIPELINE;
        const Beat lanes = samples.read();
        const Beat bits = message.get(i / 32) >> (2 * i % 64);
        other_lanes.store(i, high_half(lanes << 16));
        rows.write(encoded_row<Set>(lanes, Lanes == 1 && first % 3 == 2 ? bits : 0));
      }
      PQ_LOOP(later_lanes)
      for (unsigned i = kRows<Set>; i < Lanes * kRows<Set>; ++i) {
        PQ_PIPELINE;
        const unsigned row = i % kRows<Set>;
        const uint32_t lanes = other_lanes[row];
        const Beat bits = message.get(row / 32) >> (2 * row % 64);
        const bool is_e3 = i >= 2 * kRows<Set>;
        rows.write(encoded_row<Set>(is_e3 ? lanes >> 16 : lanes, is_e3 ? bits : 0));
      }
    }
  }
  ForwardNtt<Ring<Set>>::flush(rows);
}

// Reads a_and_p. Writes c1 and c2, each row as two adjacent fields.
template <typename Set, unsigned Blocks>
void mask_with_key(Stream<Beat>& key, Stream<Beat>& spectra, Stream<Beat>& fields, uint32_t count) {
  Banks<Uint<Set::kQBits>, 2, 2 * kRows<Set>, Set, 0> factors;  // the rows of a, then of p
  Banks<Uint<Set::kQBits>, 2, kRows<Set>, Set, 1> e1;
  BitUnpacker<16> entries;
  PQ_LOOP(load_public_key)
  for (unsigned i = 0; i < 2 * Set::kN; ++i) {
    PQ_PIPELINE_OF(1, 12);
    const uint32_t factor = Ring<Set>::factor_of(entries.read(key));
    PQ_UNROLLED for (unsigned half = 0; half < 2; ++half) {
      if (i / 2 % 2 == half) factors.store(half, i % 2 * kRows<Set> + i / 4, factor);
    }
  }
  skip_beats(key, kSpectrumBeats - kRows<Set>);
  PQ_LOOP(mask_blocks)
  for (uint64_t block = 0; block < uint64_t{count} * Blocks; ++block) {
    PQ_LOOP(store_e1)
    for (unsigned i = 0; i < kRows<Set>; ++i) {
      PQ_PIPELINE;
      const Beat row = spectra.read();
      PQ_UNROLLED for (unsigned half = 0; half < 2; ++half) e1.store(half, i, half_of(row, half));
    }
    PQ_LOOP(mask_rows)
    for (unsigned i = 0; i < 2 * kRows<Set>; ++i) {
      PQ_PIPELINE_OF(1, 14);
      const Beat row = spectra.read();
      Beat pair = 0;
      PQ_UNROLLED for (unsigned half = 0; half < 2; ++half) {
        const uint32_t mask = Ring<Set>::multiply(e1.at(half, i % kRows<Set>), factors.at(half, i));
        pair |= Beat{reduce_once(mask + half_of(row, half), Set::kQ)} << (Set::kQBits * half);
      }
      fields.write(pair);
    }
  }
}

template <typename Set, unsigned Blocks>
void pack_blocks(Stream<Beat>& fields, Stream<Beat>& ciphertexts, uint32_t count) {
  Ram<Beat, 2 * kPackedBeats<Set>, Set> packed;
  PQ_LOOP(pack_blocks)
  for (uint64_t block = 0; block < uint64_t{count} * Blocks; ++block) {
    BitPacker<2 * Set::kQBits> packer;
    PQ_LOOP(pack_rows)
    for (unsigned i = 0; i < 2 * kRows<Set>; ++i) {
      PQ_PIPELINE;
      packer.write(packed, 0, fields.read());
    }
    PQ_LOOP(send_block)
    for (unsigned i = 0; i < 2 * kPackedBeats<Set>; ++i) {
      PQ_PIPELINE;
      ciphertexts.write(packed[i]);
    }
  }
}

// An item's ciphertext ends only once the next item's seed and message have come, or the last.
template <typename Set, unsigned Lanes, layout::RingLweTag Tag, unsigned SeedBeats, unsigned Blocks>
void encrypt_blocks(Stream<Beat>& key, Stream<Beat>& seeds, Stream<Beat>& messages,
                    Stream<Beat>& ciphertexts, uint32_t count) {
  PQ_HLS(DATAFLOW);
  // These two hold what arrives while their reader does the other part of its work.
  Stream<Beat, kRows<Set>> samples("samples");
  Stream<Beat, kRows<Set>> fields("fields");
  Stream<Beat, 32> rows("rows");
  Stream<Beat, 32> spectra("spectra");
  PQ_STAGE(draw_noise<Set, Lanes, Tag, SeedBeats, Blocks>(seeds, samples, count));
  PQ_STAGE(add_messages<Set, Lanes, Blocks>(samples, messages, rows, count));
  PQ_STAGE(transform_polynomials<ForwardNtt<Ring<Set>>, 3 * Blocks>(rows, spectra, count));
  PQ_STAGE(mask_with_key<Set, Blocks>(key, spectra, fields, count));
  PQ_STAGE(pack_blocks<Set, Blocks>(fields, ciphertexts, count));
  PQ_JOIN();
}

// A raw block's seed is its coins and its message.
template <typename Set>
void parse_messages(Stream<Beat>& in, Stream<Beat>& key, Stream<Beat>& seeds,
                    Stream<Beat>& messages, uint32_t count) {
  copy_beats(in, key, kSpectrumBeats);
  skip_beats(in, beats_of<layout::RingLwePublicKey>() - kSpectrumBeats);
  PQ_LOOP(parse_messages)
  for (uint32_t item = 0; item < count; ++item) {
    copy_beats(in, seeds, kSeedBeats);
    PQ_LOOP(copy_message)
    for (unsigned i = 0; i < kBitBeats<Set>; ++i) {
      PQ_PIPELINE;
      const Beat bits = in.read();
      seeds.write(bits);
      messages.write(bits);
    }
    skip_beats(in, beats_of<layout::RingLweMessage>() - kSeedBeats - kBitBeats<Set>);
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
