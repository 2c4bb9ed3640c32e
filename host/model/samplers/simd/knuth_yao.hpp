// Knuth-Yao, bit-sliced as in Karmakar et al.: a wire of the circuit has 512 bits, one for each
// of as many draws. The circuit is read from the table, so any sigma runs without a rebuild.
#pragma once

#include "host/model/samplers/simd/bit_slices.hpp"
#include "host/model/samplers/table_routines.hpp"
#include "host/model/simd/scratch_array.hpp"

namespace pqaccel::model::PQACCEL_UNIT {

class SlicedKnuthYao {
 public:
  SlicedKnuthYao(const LeafCircuit& circuit, size_t words)
      : circuit_(circuit),
        words_(words),
        wires_(kSubsets + circuit.function_count + heads() +
               2 * (64 * words + layout::kMaxSuffixBits)),
        subsets_(wires_.data()),
        tail_functions_(subsets_ + kSubsets),
        heads_(tail_functions_ + circuit.function_count),
        ones_(heads_ + heads()),
        bits_(reinterpret_cast<U64*>(ones_ + 64 * words + 1)) {}

  void magnitudes(const uint64_t* const* uniforms, size_t count, uint32_t* out) {
    for (size_t first = 0; first < count; first += kDraws) {
      for (size_t part = 0; part < kParts; ++part) {
        for (size_t word = 0; word < words_; ++word) {
          slice(uniforms[word] + first + part * kPartDraws, bits_ + 64 * word);
        }
        decode(part);
      }
      make_functions();
      U64 outputs[kParts][8] = {};
      evaluate(outputs);
      for (size_t part = 0; part < kParts; ++part) {
        unslice(outputs[part], out + first + part * kPartDraws);
      }
    }
  }

 private:
  static constexpr size_t kWireBytes = LeafCircuit::kWireBytes, kDraws = 8 * kWireBytes;
  // A wire is this many vectors.
  static constexpr size_t kParts = kWireBytes / kVectorBytes;
  static constexpr size_t kPartDraws = kDraws / kParts;
  using Wire = U64[kParts];
  static constexpr size_t kSubsets = 2 * 16;

  size_t head_bits() const { return circuit_.suffix_bits - LeafCircuit::kTailBits; }
  size_t heads() const { return size_t{1} << head_bits(); }

  // Sets which count of leading ones each draw has, and copies out the bits after the first zero.
  // They are found in two steps: the byte that has that zero, and then its place in the byte.
  template <size_t suffix_bits = LeafCircuit::kTailBits>
  void find_suffix(size_t part, U64* suffix) const {
    if constexpr (suffix_bits < layout::kMaxSuffixBits) {
      if (circuit_.suffix_bits > suffix_bits) return find_suffix<suffix_bits + 1>(part, suffix);
    }
    const U64* wires = bits_;
    Wire* ones = ones_;
    U64* const end = bits_ + 64 * words_;
    PQACCEL_UNROLL
    for (size_t i = 0; i < suffix_bits; ++i) end[i] = U64{};
    U64 all_ones = ~U64{}, window[8 + suffix_bits] = {};
    for (; wires != end; wires += 8, ones += 8) {
      const U64 before = all_ones;
      PQACCEL_UNROLL
      for (size_t i = 0; i < 8; ++i) {
        ones[i][part] = all_ones & ~wires[i];
        all_ones &= wires[i];
      }
      PQACCEL_UNROLL
      for (size_t i = 0; i < 8 + suffix_bits; ++i) window[i] |= (before ^ all_ones) & wires[i];
    }
    ones[0][part] = all_ones;
    PQACCEL_UNROLL
    for (size_t run = 4; run != 0; run /= 2) {
      U64 skip = window[0];
      PQACCEL_UNROLL
      for (size_t i = 1; i < run; ++i) skip &= window[i];
      PQACCEL_UNROLL
      for (size_t i = 0; i < run + suffix_bits; ++i)
        window[i] = select(skip, window[i + run], window[i]);
    }
    PQACCEL_UNROLL
    for (size_t i = 0; i < suffix_bits; ++i) suffix[i] = window[i + 1];
  }

  // Whether the `count` bits spell `value`, highest first.
  PQACCEL_INLINE static U64 spell(const U64* bits, size_t count, size_t value) {
    U64 all = ~U64{};
    for (size_t i = 0; i < count; ++i) all &= value >> (count - 1 - i) & 1 ? bits[i] : ~bits[i];
    return all;
  }

  // The OR of each subset of the four tails from `first` on.
  PQACCEL_INLINE static void combine_tails(const U64* tail, size_t first, Wire* out, size_t part) {
    U64 subsets[16];
    out[0][part] = subsets[0] = U64{};
    PQACCEL_UNROLL
    for (size_t i = 0; i < 4; ++i) {
      const U64 matches = spell(tail, LeafCircuit::kTailBits, first + i);
      PQACCEL_UNROLL
      for (size_t rest = 0; rest < size_t{1} << i; ++rest) {
        out[size_t{1} << i | rest][part] = subsets[size_t{1} << i | rest] = subsets[rest] | matches;
      }
    }
  }

  // Reads wires at offsets in bytes, with no arithmetic on them.
  class WireReader {
   public:
    PQACCEL_INLINE explicit WireReader(const Wire* first) {
      PQACCEL_UNROLL
      for (size_t part = 0; part < kParts; ++part) {
        parts_[part] = reinterpret_cast<const uint8_t*>(&first[0][part]);
        asm("" : "+r"(parts_[part]));  // or the compiler would add each offset to one base
      }
    }
    PQACCEL_INLINE U64 operator()(size_t offset, size_t part) const {
      return load<U64>(parts_[part] + offset);
    }

   private:
    const uint8_t* parts_[kParts];
  };

  void decode(size_t part) const {
    U64* const suffix = bits_;
    find_suffix(part, suffix);
    for (size_t head = 0; head < heads(); ++head)
      heads_[head][part] = spell(suffix, head_bits(), head);
    U64 tail[LeafCircuit::kTailBits];
    std::memcpy(tail, suffix + head_bits(), sizeof tail);
    combine_tails(tail, 0, subsets_, part);
    combine_tails(tail, 4, subsets_ + 16, part);
  }

  void make_functions() const {
    const WireReader subset(subsets_);
    const auto* halves = circuit_.halves;
    Wire* const end = tail_functions_ + circuit_.function_count;
#pragma GCC unroll 2
    for (Wire* function = tail_functions_; function != end; ++function, ++halves) {
      const size_t low = (*halves)[0], high = (*halves)[1];
      PQACCEL_UNROLL
      for (size_t part = 0; part < kParts; ++part) {
        (*function)[part] = subset(low, part) | subset(high, part);
      }
    }
  }

  // Of one head, for each count of leading ones from `first` up to `end`.
  template <size_t bits>
  PQACCEL_INLINE void add_cases(size_t head, size_t first, size_t end, Wire* sums) const {
    const WireReader function(tail_functions_);
    const size_t stride = heads();
    const auto* offsets = circuit_.functions + first * stride + head;
    for (const Wire* ones = ones_ + first; ones < ones_ + end; ++ones, offsets += stride) {
      PQACCEL_UNROLL
      for (size_t bit = 0; bit < bits; ++bit) {
        const size_t offset = (*offsets)[bit];
        PQACCEL_UNROLL
        for (size_t part = 0; part < kParts; ++part) {
          sums[bit][part] |= (*ones)[part] & function(offset, part);
        }
      }
    }
  }

  template <size_t magnitude_bits = 4>
  void evaluate(U64 (&outputs)[kParts][8]) const {
    if constexpr (magnitude_bits < 8) {
      if (circuit_.magnitude_bits > magnitude_bits) return evaluate<magnitude_bits + 1>(outputs);
    }
    // Loads are what limits the inner loop, so a head is applied once, after it.
    for (size_t head = 0; head < heads(); ++head) {
      Wire sums[magnitude_bits] = {};
      const size_t short_cases = circuit_.short_cases[head];
      add_cases<magnitude_bits - 1>(head, 0, short_cases, sums);
      add_cases<magnitude_bits>(head, short_cases, 64 * words_ + 1, sums);
      PQACCEL_UNROLL
      for (size_t i = 0; i < magnitude_bits * kParts; ++i) {
        outputs[i % kParts][i / kParts] |= sums[i / kParts][i % kParts] & heads_[head][i % kParts];
      }
    }
  }

  const LeafCircuit& circuit_;
  size_t words_;
  ScratchArray<Wire> wires_;  // holds the following
  Wire* subsets_;             // of the first four tails, and of the last four
  Wire* tail_functions_;      // those of the circuit
  Wire* heads_;               // whether the uniform has that head
  Wire* ones_;                // whether it starts with exactly that many
  U64* bits_;                 // of one part
};

}  // namespace pqaccel::model::PQACCEL_UNIT
