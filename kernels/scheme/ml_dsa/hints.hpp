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
  TwoPortRam<HintWord, kSpare + 1, HintWord, 1> map;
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
      const HintWord marks = map[i];
      maps.write(marks);
      map.store(once_known(marks, i), 0);
    }
  }
}

// A stage: HintBitPack (algorithm 20), with the signature's padding. Hints past omega are dropped.
inline void encode_hints(Stream<HintWord>& maps, Stream<Beat>& lists, uint32_t k, uint32_t count) {
  const Set set = set_with(k);
  // Each word of the map, under its address, lies at the place in the list of its first hint.
  Ram<uint32_t, kMaxOmega + 1, HintWord, 2> words;
  Ram<uint8_t, kLargest.k, HintWord, 3> ends;
  PQ_LOOP(encode_hints)
  for (uint32_t item = 0; item != count; ++item) {
    unsigned weight = 0;
    PQ_LOOP(place_hints)
    for (unsigned address = 0; address != set.k * kPolynomialHintWords; ++address) {
      PQ_PIPELINE_OF(1, 4);
      const unsigned word = maps.read(), hints = count_ones(word);
      const unsigned before = once_known(hints, weight);
      words.store(before, address << kHintWordBits | word);
      weight = smaller(before + hints, set.omega);
      ends.store(address / kPolynomialHintWords, weight);
    }
    BitPacker<8> list;
    uint32_t held = 0;
    PQ_LOOP(send_list)
    for (unsigned at = 0; at != 8 * set.hint_list; ++at) {
      PQ_PIPELINE_OF(1, 5);
      const unsigned row = at - set.omega, end = ends[row % kLargest.k];
      const uint32_t placed = words[smaller(at, kMaxOmega)], rest = once_known(placed, held);
      const uint32_t word = static_cast<HintWord>(rest) == 0 ? placed : rest, lowest = word & -word;
      held = word ^ lowest;
      unsigned index = (word >> kHintWordBits) * kHintWordBits % kN;
      PQ_UNROLLED for (unsigned i = 0; i < kHintWordBits; ++i) index |= i & -(lowest >> i & 1);
      list.write(lists, (index & -unsigned{at < weight}) | (end & -unsigned{row < set.k}));
    }
  }
}

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
