#include "host/model/samplers/table_samplers.hpp"

#include <algorithm>

#include "host/model/cpu.hpp"
#include "host/model/record_function.hpp"
#include "host/model/samplers/table_routines.hpp"

namespace pqaccel::model {
namespace {

constexpr Chance kAllOnes = ~Chance{0};

// The chance of a leaf in that column of the tree.
Chance column_chance(size_t column) { return Chance{1} << (127 - column); }

// The bits of `word` from place `first` on, where the top bit is place 0.
unsigned bits_at(Chance word, size_t first, size_t count) {
  return count == 0 || first > 127 ? 0 : static_cast<unsigned>(word << first >> (128 - count));
}

// Entry i is one less than the chance of a magnitude up to i. Each is two words, highest first.
std::vector<uint64_t> cdt_entries(const HalfTable& table) {
  std::vector<uint64_t> words(size_t{2} * layout::kMaxTableRows, UINT64_MAX);
  Chance entry = kAllOnes;
  for (size_t row = 0; row < table.size(); ++row) {
    entry += table[row];
    words[2 * row] = static_cast<uint64_t>(entry >> 64);
    words[2 * row + 1] = static_cast<uint64_t>(entry);
  }
  return words;
}

// Its path is `ones` ones, a zero and the suffix.
struct TreeLeaf {
  size_t row, ones, suffix_bits, suffix;
};

// The leaves tile the uniforms in order: column by column, and within a column row by row.
std::vector<TreeLeaf> leaves_of(const Convolution& convolution) {
  std::vector<TreeLeaf> leaves;
  Chance start = 0;
  for (size_t column = 0; column < convolution.bits; ++column) {
    for (size_t row = 0; row < convolution.table.size(); ++row) {
      if ((convolution.table[row] & column_chance(column)) == 0) continue;
      size_t ones = 0;
      while (bits_at(start, ones, 1) != 0) ++ones;
      if (ones <= column) {
        leaves.push_back({row, ones, column - ones, bits_at(start, ones + 1, column - ones)});
      } else {  // the last leaf, whose path is all ones
        for (; ones <= convolution.bits; ++ones) leaves.push_back({row, ones, 0, 0});
      }
      start += column_chance(column);
    }
  }
  return leaves;
}

uint8_t walk_to_leaf(const layout::WalkTable& walk, Chance uniform) {
  size_t node = 0, column = 0;
  for (;; ++column) {
    node = 2 * node + bits_at(uniform, column, 1);
    if (node < walk.leaves[column]) return walk.rows[column][node];
    node -= walk.leaves[column];
  }
}

template <typename Plain>
void append_plain(Bytes& bytes, const Plain& value) {
  const ByteView view = bytes_of(value);
  bytes.insert(bytes.end(), view.begin(), view.end());
}

template <typename Table>
std::shared_ptr<TablePlan<Table>> make_table_plan(layout::SamplerHeader& header,
                                                  const Convolution& convolution,
                                                  unsigned further_rounds = 0) {
  auto plan = make_secret_plan<TablePlan<Table>>();
  plan->parameters.words = convolution.bits / 64;
  plan->parameters.draws = convolution.weights.size();
  plan->parameters.center = convolution.center;
  std::copy(convolution.weights.begin(), convolution.weights.end(), plan->parameters.weights);
  header.rounds = plan->parameters.draws + further_rounds;
  header.width = plan->parameters.words;
  header.length = layout::kMaxPlaneWords;
  plan->header = header;
  fill_table(plan->table, convolution);
  return plan;
}

// Replaces each truth table by its wire's offset.
void number_functions(LeafCircuit& circuit) {
  bool occurs[LeafCircuit::kMaxFunctions] = {};
  for (const auto& row : circuit.functions) {
    for (const uint16_t table : row) occurs[table] = true;
  }
  uint16_t offsets[sizeof occurs] = {};
  for (size_t table = 0; table < sizeof occurs; ++table) {
    if (!occurs[table]) continue;
    offsets[table] = circuit.function_count * LeafCircuit::kWireBytes;
    uint16_t* const halves = circuit.halves[circuit.function_count++];
    halves[0] = table % 16 * LeafCircuit::kWireBytes;
    halves[1] = (16 + table / 16) * LeafCircuit::kWireBytes;
  }
  for (auto& row : circuit.functions) {
    for (uint16_t& function : row) function = offsets[function];
  }
}

}  // namespace

void fill_table(CdtTable& cdt, const Convolution& convolution) {
  fill_cdt(cdt, cdt_entries(convolution.table).data(), convolution.table.size() - 1, 2);
}

void fill_table(LeafCircuit& circuit, const Convolution& convolution) {
  const std::vector<TreeLeaf> leaves = leaves_of(convolution);
  circuit.suffix_bits = LeafCircuit::kTailBits;
  for (const TreeLeaf& leaf : leaves) {
    circuit.suffix_bits = std::max(circuit.suffix_bits, leaf.suffix_bits);
  }
  circuit.magnitude_bits = 1;
  while (size_t{1} << circuit.magnitude_bits < convolution.table.size()) ++circuit.magnitude_bits;
  for (const TreeLeaf& leaf : leaves) {
    const size_t unread = circuit.suffix_bits - leaf.suffix_bits;
    const size_t first = (leaf.ones << leaf.suffix_bits | leaf.suffix) << unread;
    for (size_t path = first; path < first + (size_t{1} << unread); ++path) {
      const size_t tail = path % (1 << LeafCircuit::kTailBits);
      for (size_t bit = 0; bit < circuit.magnitude_bits; ++bit) {
        circuit.functions[path >> LeafCircuit::kTailBits][bit] |= (leaf.row >> bit & 1) << tail;
      }
    }
  }
  const size_t heads = size_t{1} << (circuit.suffix_bits - LeafCircuit::kTailBits);
  for (size_t head = 0; head < heads; ++head) {
    uint8_t& k = circuit.short_cases[head];
    while (k < convolution.bits &&
           circuit.functions[k * heads + head][circuit.magnitude_bits - 1] == 0)
      ++k;
  }
  number_functions(circuit);
}

void fill_table(layout::WalkTable& walk, const Convolution& convolution) {
  unsigned first_bytes = 0;  // that have reached a leaf
  for (size_t column = 0; column < layout::kWalkColumns; ++column) {
    for (size_t row = 0; row < convolution.table.size(); ++row) {
      if ((convolution.table[row] & column_chance(column)) == 0) continue;
      walk.rows[column][walk.leaves[column]++] = row;
      if (column >= 8) continue;
      std::fill_n(walk.first_byte + first_bytes, 128 >> column, row);
      first_bytes += 128 >> column;
    }
  }
  for (unsigned byte = first_bytes; byte < 256; ++byte) {
    walk.first_byte[byte] = layout::kWalkGoesOn | (byte - first_bytes);
  }
}

SamplerProgram cdt_sampler(layout::SamplerHeader& header, const Convolution& convolution) {
  const auto plan = make_table_plan<CdtTable>(header, convolution);
  Bytes parameters;
  append_plain(parameters, plan->parameters);
  for (const uint64_t word : cdt_entries(convolution.table)) append_plain(parameters, word);
  return {parameters, record_function(&TableRoutines::cdt, plan)};
}

// The kernel's table comes from walking the tree, and not from the circuit that checks it.
SamplerProgram knuth_yao_sampler(layout::SamplerHeader& header, const Convolution& convolution) {
  const auto plan = make_table_plan<LeafCircuit>(header, convolution);
  const size_t suffix_bits = plan->parameters.suffix_bits = plan->table.suffix_bits;
  const auto walk = std::make_unique<layout::WalkTable>();
  fill_table(*walk, convolution);
  Bytes parameters;
  append_plain(parameters, plan->parameters);
  for (size_t ones = 0; ones <= convolution.bits; ++ones) {
    for (Chance suffix = 0; suffix < 1U << suffix_bits; ++suffix) {
      const Chance rest = suffix << (127 - suffix_bits);
      parameters.push_back(
          walk_to_leaf(*walk, ones == 128 ? kAllOnes : ~(kAllOnes >> ones) | rest >> ones));
    }
  }
  return {parameters, record_function(&TableRoutines::knuth_yao, plan)};
}

SamplerProgram shuffled_sampler(layout::SamplerHeader& header, const Convolution& convolution) {
  const auto plan = make_table_plan<layout::WalkTable>(header, convolution, 1);
  Bytes parameters;
  append_plain(parameters, plan->parameters);
  append_plain(parameters, plan->table);
  return {parameters, record_function(&TableRoutines::shuffled, plan)};
}

SamplerProgram binomial_sampler(layout::SamplerHeader& header, unsigned eta, int32_t center) {
  const auto plan = make_secret_plan<BinomialPlan>();
  plan->field_bits = layout::binomial_field_bits(eta);
  header.rounds = header.width = 1;
  header.length = layout::kBlockTrials * plan->field_bits / 64;
  plan->header = header;
  plan->parameters = {eta, center, {}};
  Bytes parameters;
  append_plain(parameters, plan->parameters);
  return {parameters, record_function(&TableRoutines::binomial, plan)};
}

}  // namespace pqaccel::model
