#include "host/model/samplers/simd/keystreams.hpp"
#include "host/model/samplers/simd/knuth_yao.hpp"
#include "host/model/simd/cdt_search.hpp"

namespace pqaccel::model {
namespace PQACCEL_UNIT {
namespace {

using layout::kBlockTrials;
using layout::SampleBlock;
using layout::SamplerInput;

// A method is made from its table and its words of precision, as SlicedKnuthYao is.
struct CdtMethod {
  const CdtTable& cdt;
  size_t words;

  void magnitudes(const uint64_t* const* uniforms, size_t count, uint32_t* out) const {
    (words == 1 ? search_cdt<1> : search_cdt<2>)(cdt, uniforms, count, out);
  }
};

// Not constant-time, nor is the shuffle.
struct WalkMethod {
  const layout::WalkTable& walk;
  size_t words;

  void magnitudes(const uint64_t* const* uniforms, size_t count, uint32_t* out) const {
    for (size_t t = 0; t < count; ++t) {
      out[t] = walk.first_byte[uniforms[0][t] >> 56];
      if (out[t] < layout::kWalkGoesOn) continue;
      size_t node = out[t] - layout::kWalkGoesOn, column = 8;
      for (;; node -= walk.leaves[column++]) {
        node = 2 * node + (uniforms[column / 64][t] << column % 64 >> 63);
        if (node < walk.leaves[column]) break;
      }
      out[t] = walk.rows[column][node];
    }
  }
};

void shuffle(const uint64_t* uniforms, int32_t* samples) {
  for (size_t t = 0; t < kBlockTrials; ++t) {
    const size_t other = t + ((uniforms[t] >> 32) * (kBlockTrials - t) >> 32);
    const int32_t held = samples[t];
    samples[t] = samples[other];
    samples[other] = held;
  }
}

void start_full_block(SampleBlock& block) {
  block.count = kBlockTrials;
  std::memset(block.padding, 0, sizeof block.padding);
}

// Calls add(t, draws) for each vector of signed draws.
template <typename Add>
PQACCEL_INLINE void for_signed_draws(const uint64_t* signs, const uint32_t* magnitudes, Add add) {
  U32 lane_bits{};
  for (size_t lane = 0; lane < kLanes32; ++lane) lane_bits[lane] = 1U << lane;
  for (size_t first = 0; first < kBlockTrials; first += 32) {
    const U32 bits = splat(load<uint32_t>(reinterpret_cast<const uint8_t*>(signs) + first / 8));
    PQACCEL_UNROLL
    for (size_t t = 0; t < 32; t += kLanes32) {
      const U32 positive = U32((bits & lane_bits << t) == 0);
      add(first + t, positive - (load<U32>(magnitudes + first + t) ^ positive));
    }
  }
}

template <typename Method, typename Table>
void table_blocks(const TablePlan<Table>& plan, const SamplerInput* in, SampleBlock* out,
                  size_t count) {
  const layout::TableParameters& parameters = plan.parameters;
  Method method{plan.table, parameters.words};
  const ScratchArray<uint32_t> magnitudes(kBlockTrials);
  Rounds rounds(plan.header, in, count);
  for (SampleBlock* block = out; block != out + count; ++block) {
    start_full_block(*block);
    int32_t* const samples = block->samples;
    for (size_t draw = 0; draw < parameters.draws; ++draw) {
      const uint64_t* const* planes = rounds.next();
      const uint64_t* const uniforms[2] = {planes[0] + layout::kSignWords,
                                           planes[parameters.words - 1] + layout::kSignWords};
      method.magnitudes(uniforms, kBlockTrials, magnitudes.data());
      const uint32_t center = parameters.center, weight = parameters.weights[draw];
      if (draw == 0) {
        for_signed_draws(planes[0], magnitudes.data(),
                         [=](size_t t, U32 draws) { store(samples + t, center + weight * draws); });
      } else {
        for_signed_draws(planes[0], magnitudes.data(), [=](size_t t, U32 draws) {
          store(samples + t, load<U32>(samples + t) + weight * draws);
        });
      }
    }
    if constexpr (std::is_same_v<Method, WalkMethod>) shuffle(rounds.next()[0], samples);
  }
}

template <typename Method, typename Table>
void magnitudes_by(const Table& table, const uint64_t* const* uniforms, size_t words, size_t count,
                   uint32_t* out) {
  Method{table, words}.magnitudes(uniforms, count, out);
}

PQACCEL_INLINE U32 ones_in_lanes(U32 bits) {
  bits -= bits >> 1 & 0x55555555;
  bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
  bits = (bits + (bits >> 4)) & 0x0f0f0f0f;
  bits += bits >> 8;
  return (bits + (bits >> 16)) & 0x3f;
}

// With the second half's bits flipped, a field has eta more ones than its sample.
template <typename Field>
void binomial_block(const layout::BinomialParameters& parameters, const uint64_t* plane,
                    int32_t* samples) {
  const uint64_t half = (uint64_t{1} << parameters.eta) - 1;
  const Field flipped = half << parameters.eta, both = flipped | half;
  const uint32_t lowest = parameters.center - parameters.eta;
  for (size_t t = 0; t < kBlockTrials; t += kLanes32) {
    if constexpr (sizeof(Field) == 8) {
      const U64 a = (load<U64>(plane + t) ^ flipped) & both;
      const U64 b = (load<U64>(plane + t + kLanes64) ^ flipped) & both;
      store(samples + t,
            lowest + ones_in_lanes(word_halves<0>(a, b)) + ones_in_lanes(word_halves<1>(a, b)));
    } else {
      typedef Field Fields __attribute__((vector_size(sizeof(Field) * kLanes32)));  // NOLINT: GCC
      const Fields fields =
          load<Fields>(reinterpret_cast<const uint8_t*>(plane) + t * sizeof(Field));
      store(samples + t,
            lowest + ones_in_lanes((__builtin_convertvector(fields, U32) ^ flipped) & both));
    }
  }
}

void binomial(const BinomialPlan& plan, const SamplerInput* in, SampleBlock* out, size_t count) {
  const auto fill = plan.field_bits == 8    ? binomial_block<uint8_t>
                    : plan.field_bits == 16 ? binomial_block<uint16_t>
                    : plan.field_bits == 32 ? binomial_block<uint32_t>
                                            : binomial_block<uint64_t>;
  Rounds rounds(plan.header, in, count);
  for (SampleBlock* block = out; block != out + count; ++block) {
    start_full_block(*block);
    fill(plan.parameters, rounds.next()[0], block->samples);
  }
}

constexpr TableRoutines kTableRoutines{magnitudes_by<CdtMethod>,
                                       magnitudes_by<SlicedKnuthYao>,
                                       magnitudes_by<WalkMethod>,
                                       table_blocks<CdtMethod>,
                                       table_blocks<SlicedKnuthYao>,
                                       table_blocks<WalkMethod>,
                                       binomial};

}  // namespace
}  // namespace PQACCEL_UNIT

const TableRoutines TableRoutines::PQACCEL_UNIT = PQACCEL_UNIT::kTableRoutines;

}  // namespace pqaccel::model
