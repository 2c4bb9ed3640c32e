// A signature's list of hints, to and from a map that has a bit for each coefficient. The time of
// neither direction depends on the hints.
#pragma once

#include "kernels/io/bit_packing.hpp"
#include "kernels/scheme/ml_dsa/common.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

using HintWord = uint16_t;  // of a map
constexpr unsigned kHintWordBits = 16;
constexpr unsigned kPolynomialHintWords = kN / kHintWordBits;

// A stage: HintBitUnpack (algorithm 21). `faults` gets 1 for any encoding but the one that signing
// gives, and otherwise 0.
inline void decode_hints(Stream<Beat>& lists, Stream<HintWord>& maps, Stream<Beat>& faults,
                         uint32_t k, uint32_t count) {
  constexpr unsigned kSpare = kLargest.k * kPolynomialHintWords;
  const Set set = set_with(k);
  Ram<Beat, kLargest.hint_list, HintWord, 0> list;
  Ram<HintWord, kSpare + 1, HintWord, 1> map;
  PQ_LOOP(clear_map)
  for (unsigned i = 0; i != kSpare; ++i) {
    PQ_PIPELINE;
    map.store(i, 0);
  }
  PQ_LOOP(decode_hints)
  for (uint32_t item = 0; item != count; ++item) {
    load_range(lists, list, 0, set.hint_list);
    Registers<uint32_t, kLargest.k> ends;
    ends.fill(kMaxOmega);
    bool canonical = true;
    unsigned weight = 0;
    PQ_LOOP(read_ends)
    for (unsigned row = 0; row != set.k; ++row) {
      PQ_PIPELINE;
      const unsigned at = set.omega + row, end = list[at / 8] >> (8 * (at % 8)) & 0xff;
      canonical = all_of(canonical, end >= weight, end <= set.omega);
      ends.set(row, end);
      weight = end;
    }
    unsigned least = 0, last_address = kSpare, word = 0;
    PQ_LOOP(mark_hints)
    for (unsigned at = 0; at != set.omega; ++at) {
      PQ_PIPELINE_OF(1, 5);
      const unsigned index = list[at / 8] >> (8 * (at % 8)) & 0xff;
      unsigned row = 0;
      PQ_UNROLLED for (unsigned i = 0; i < kLargest.k; ++i) row += ends[i] <= at ? 1 : 0;
      const unsigned position = row * kN + index;
      const unsigned address = at < weight ? position / kHintWordBits : kSpare;
      canonical = all_of(canonical, at < weight ? position >= least : index == 0);
      word = (address == last_address ? word : 0) | 1U << position % kHintWordBits;
      map.store(address, word);
      least = position + 1;
      last_address = address;
    }
    faults.write(canonical ? 0 : 1);
    PQ_LOOP(send_map)
    for (unsigned i = 0; i != set.k * kPolynomialHintWords; ++i) {
      PQ_PIPELINE;
      maps.write(map[i]);
      map.store(i, 0);
    }
  }
}

// A stage: HintBitPack (algorithm 20), with the signature's padding. Hints past omega are dropped.
inline void encode_hints(Stream<HintWord>& maps, Stream<Beat>& lists, uint32_t k, uint32_t count) {
  const Set set = set_with(k);
  const unsigned words = set.k * kPolynomialHintWords;
  Ram<uint8_t, kMaxOmega + 1, HintWord, 2> indices;
  Ram<uint8_t, kLargest.k, HintWord, 3> ends;
  constexpr unsigned kMostWords = kLargest.k * kPolynomialHintWords;
  Ram<HintWord, kMostWords, HintWord, 4> map;
  PQ_LOOP(encode_hints)
  for (uint32_t item = 0; item != count; ++item) {
    load_range(maps, map, 0, words);
    unsigned word = map[0], ahead = map[1], address = 0, weight = 0;
    // Each step lists a hint or takes the next word, which was fetched a step earlier.
    PQ_LOOP(list_hints)
    for (unsigned step = 0; step != words + set.omega; ++step) {
      PQ_PIPELINE;
      const bool has_hint = all_of(word != 0, weight != set.omega);
      const bool moves_on = all_of(!has_hint, address + 1 != words);
      const unsigned later = map[(address + 2) % kMostWords], lowest = word & -word;
      unsigned bit = 0;
      PQ_UNROLLED for (unsigned i = 0; i < kHintWordBits; ++i) bit |= i & -(lowest >> i & 1);
      indices.store(weight, (address * kHintWordBits + bit) % kN);
      weight += has_hint ? 1 : 0;
      ends.store(address / kPolynomialHintWords, weight);
      word = moves_on ? ahead : word & (word - 1);
      ahead = moves_on ? later : ahead;
      address += moves_on ? 1 : 0;
    }
    BitPacker<8> list;
    PQ_LOOP(send_list)
    for (unsigned at = 0; at != 8 * set.hint_list; ++at) {
      PQ_PIPELINE;
      const unsigned row = at - set.omega;
      const unsigned index = indices[smaller(at, kMaxOmega)], end = ends[row % kLargest.k];
      list.write(lists, (index & -unsigned{at < weight}) | (end & -unsigned{row < set.k}));
    }
  }
}

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
