#pragma once

#include <cstddef>

#include "host/model/cdt_table.hpp"
#include "host/model/samplers/table_samplers.hpp"

namespace pqaccel::model {

// The Knuth-Yao tree as a circuit. A uniform is k ones, a zero and a suffix, which is a head and
// then a tail of three bits. For one k and head, each bit of the magnitude is a function of the
// tail.
struct LeafCircuit {
  static constexpr size_t kTailBits = 3, kWireBytes = 64;
  static constexpr size_t kMaxFunctions = 1 << (1 << kTailBits);
  static constexpr size_t kMaxCases = (layout::kWalkColumns + 1)
                                      << (layout::kMaxSuffixBits - kTailBits);

  size_t suffix_bits, magnitude_bits;
  // Wires are named by their offsets in bytes. A function that occurs is the OR of two among 32:
  // the subsets of the first four tails, and then those of the last four.
  size_t function_count;
  uint16_t halves[kMaxFunctions][2];
  uint16_t functions[kMaxCases][8];  // [k * heads + head][bit]
  // For each head, how many k from 0 leave the top bit of every magnitude zero.
  uint8_t short_cases[1 << (layout::kMaxSuffixBits - kTailBits)];
};

template <typename Table>
struct TablePlan {
  layout::SamplerHeader header;
  layout::TableParameters parameters;
  Table table;
};

struct BinomialPlan {
  layout::SamplerHeader header;
  layout::BinomialParameters parameters;
  size_t field_bits;
};

struct TableRoutines {
  // The magnitudes of `count` draws, whole blocks of them, from `words` planes less their signs.
  template <typename Table>
  using Magnitudes = void (*)(const Table& table, const uint64_t* const* uniforms, size_t words,
                              size_t count, uint32_t* magnitudes);
  template <typename Plan>
  using Blocks = void (*)(const Plan& plan, const layout::SamplerInput* in,
                          layout::SampleBlock* out, size_t count);

  Magnitudes<CdtTable> cdt_magnitudes;
  Magnitudes<LeafCircuit> knuth_yao_magnitudes;
  Magnitudes<layout::WalkTable> walk_magnitudes;
  Blocks<TablePlan<CdtTable>> cdt;
  Blocks<TablePlan<LeafCircuit>> knuth_yao;
  Blocks<TablePlan<layout::WalkTable>> shuffled;
  Blocks<BinomialPlan> binomial;
  static const TableRoutines portable, avx2, avx512;
};

// Each fills a zeroed table.
void fill_table(CdtTable& cdt, const Convolution& convolution);
void fill_table(LeafCircuit& circuit, const Convolution& convolution);
void fill_table(layout::WalkTable& walk, const Convolution& convolution);

}  // namespace pqaccel::model
