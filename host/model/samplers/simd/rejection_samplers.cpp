#include "host/model/samplers/simd/keystreams.hpp"
#include "host/model/samplers/simd/rejection_rounds.hpp"
#include "host/model/simd/compress.hpp"
#include "host/model/simd/word_halves.hpp"
#include "kernels/interface/launch.hpp"

namespace pqaccel::model {
namespace PQACCEL_UNIT {
namespace {

using layout::kBlockTrials;

PQACCEL_INLINE uint32_t lanes_of(size_t way, uint32_t trials) {
  return trials >> way * kLanes64 & kEveryLane64;
}

void keep_accepted(const RejectionPlan& plan, const Targets& targets, const uint64_t* const* planes,
                   layout::SampleBlock& block) {
  using Samples = uint32_t __attribute__((vector_size(kVectorBytes / 2)));
  const uint32_t center = plan.aimed.center;
  size_t kept = 0;
  for (size_t first = 0; first < kBlockTrials; first += kTrialsAtOnce) {
    Outcomes outcomes;
    const uint32_t accepted = run_trials(plan, {planes, first}, targets, outcomes);
    PQACCEL_EACH_WAY(way) {
      const U64 values = compress(outcomes.value[way], lanes_of(way, accepted));
      store(block.samples + kept, __builtin_convertvector(values, Samples) + center);
      kept += count_of(lanes_of(way, accepted));
    }
  }
  block.count = kept;
  std::memset(block.padding, 0, sizeof block.padding);
  std::memset(block.samples + kept, 0, (kBlockTrials - kept) * sizeof(int32_t));
}

void try_planes(const RejectionPlan& plan, const uint64_t* const* planes,
                layout::SampleBlock& out) {
  Targets targets;
  aim_all(plan.method, plan.aimed.hiding, plan.aimed.aim, targets);
  keep_accepted(plan, targets, planes, out);
}

void blocks_at_one_aim(const RejectionPlan& plan, const layout::SamplerInput* in,
                       layout::SampleBlock* out, size_t count) {
  Targets targets;
  aim_all(plan.method, plan.aimed.hiding, plan.aimed.aim, targets);
  Rounds rounds(plan.header, in, count);
  for (size_t i = 0; i < count; ++i) keep_accepted(plan, targets, rounds.next(), out[i]);
}

void try_each_once(const RejectionPlan& plan, Unsampled& block) {
  const uint64_t* const planes[] = {block.planes[0], block.planes[1], block.planes[2]};
  const size_t count = block.count;
  size_t left = 0;
  for (size_t first = 0; first < count; first += kTrialsAtOnce) {
    Targets targets;
    PQACCEL_EACH_WAY(way) {
      const size_t at = first + way * kLanes64;
      targets.center[way] = load<U64>(block.centers + at);
      targets.width[way] = load<U64>(block.widths + at);
      targets.inverse[way] = load<U64>(block.inverses + at);
      targets.scale[way] = load<U64>(block.scales + at);
    }
    split_widths(targets);
    Outcomes outcomes;
    const size_t trials = smaller(kTrialsAtOnce, count - first);
    const uint32_t rejected =
        ~run_trials(plan, {planes, first}, targets, outcomes) & UINT32_MAX >> (32 - trials);
    const auto* values = reinterpret_cast<const uint8_t*>(outcomes.value);
#pragma GCC unroll 8
    for (size_t i = 0; i < trials; ++i) {
      block.samples[block.places[first + i]] = load<int32_t>(values + i * sizeof(uint64_t));
    }
    PQACCEL_EACH_WAY(way) {
      const uint32_t again = lanes_of(way, rejected);
      store(block.places + left, compress(load<U64>(block.places + first + way * kLanes64), again));
      store(block.centers + left, compress(targets.center[way], again));
      store(block.widths + left, compress(targets.width[way], again));
      store(block.inverses + left, compress(targets.inverse[way], again));
      store(block.scales + left, compress(targets.scale[way], again));
      left += count_of(again);
    }
  }
  block.count = left;
}

struct AimedRecord {
  layout::SamplerInput input;
  layout::Aim aims[kBlockTrials];
};

void load_aims(const RejectionPlan& plan, const AimedRecord& record, Unsampled& block) {
  for (size_t first = 0; first < kBlockTrials; first += kTrialsAtOnce) {
    Targets targets;
    PQACCEL_EACH_WAY(way) {
      const layout::Aim* aims = record.aims + first + way * kLanes64;
      const U64 a = load<U64>(aims), b = load<U64>(aims + kLanes64 / 2);
      targets.center[way] = every_other_word<0>(a, b);
      targets.width[way] = every_other_word<1>(a, b);
    }
    derive_targets(plan.method, plan.aimed.hiding, targets);
    PQACCEL_EACH_WAY(way) {
      const size_t at = first + way * kLanes64;
      store(block.centers + at, targets.center[way]);
      store(block.widths + at, targets.width[way]);
      store(block.inverses + at, targets.inverse[way]);
      store(block.scales + at, targets.scale[way]);
    }
  }
  block.block = record.input.block;
  block.start(kBlockTrials);
}

void write_sampled(const Unsampled& block, uint32_t center, layout::SampleBlock& out) {
  for (size_t i = 0; i < kBlockTrials; i += kLanes32) {
    store(out.samples + i, center + load<U32>(block.samples + i));
  }
  for (size_t missing = block.count; missing-- > 0;) {
    const size_t place = block.places[missing];
    std::memmove(out.samples + place, out.samples + place + 1,
                 (kBlockTrials - 1 - place) * sizeof(int32_t));
    out.samples[kBlockTrials - 1] = 0;
  }
  std::memset(out.padding, 0, sizeof out.padding);
  out.count = kBlockTrials - block.count;
}

void blocks_with_aims(const RejectionPlan& plan, const layout::SamplerInput* in,
                      layout::SampleBlock* out, size_t count) {
  const auto* records = reinterpret_cast<const AimedRecord*>(in);
  const ScratchArray<Unsampled> blocks(smaller(kBlocksAtOnce, count));
  for (size_t first = 0; first < count; first += kBlocksAtOnce) {
    const size_t together = smaller(kBlocksAtOnce, count - first);
    for (size_t i = 0; i < together; ++i) load_aims(plan, records[first + i], blocks[i]);
    sample_in_rounds(plan, 0, blocks.data(), together);
    for (size_t i = 0; i < together; ++i)
      write_sampled(blocks[i], plan.aimed.center, out[first + i]);
  }
}

// Not constant-time: the specification compares octets only until one differs.
layout::SamplerZOutput sample_from_octets(const layout::SamplerZInput& in) {
  Targets targets;
  aim_all(RejectionMethod::kFalcon, in.least_width, in.aim, targets);
  const size_t length = smaller(in.length, layout::kMaxSamplerZOctets);
  for (size_t at = 0; at + 10 < length;) {
    uint64_t words[2][kTrialsAtOnce] = {
        {__builtin_bswap64(load<uint64_t>(in.octets + at))},
        {in.octets[at + 8] * 0x100U + in.octets[at + 9] % 2 * 0x10000U}};
    const uint64_t* const planes[] = {words[0], words[1]};
    Ways values, chances;
    falcon_proposals({planes, 0}, targets, values, chances);
    const uint64_t bound = __builtin_bswap64(2 * chances[0][0] - (chances[0][0] != 0 ? 1 : 0));
    const auto* bound_octets = reinterpret_cast<const uint8_t*>(&bound);
    at += 10;
    size_t same = 0;
    while (same < 7 && at + same < length && in.octets[at + same] == bound_octets[same]) ++same;
    at += same + 1;
    if (at <= length && in.octets[at - 1] < bound_octets[same]) {
      return {layout::kOk, static_cast<int32_t>(values[0][0]), static_cast<uint32_t>(at), {}};
    }
  }
  return {layout::kGaveUp, 0, 0, {}};
}

void sampler_z(const RejectionPlan& /*plan*/, const layout::SamplerZInput* in,
               layout::SamplerZOutput* out, size_t count) {
  for (size_t i = 0; i < count; ++i) out[i] = sample_from_octets(in[i]);
}

void exp_minus_each(uint64_t* x, size_t count) {
  for (size_t first = 0; first < count; first += kTrialsAtOnce) {
    Ways values;
    PQACCEL_EACH_WAY(way) values[way] = load<U64>(x + first + way * kLanes64);
    exp_chances(values, nullptr);
    PQACCEL_EACH_WAY(way) store(x + first + way * kLanes64, values[way]);
  }
}

}  // namespace

void sample_in_rounds(const RejectionPlan& plan, size_t first_round, Unsampled* blocks,
                      size_t count) {
  for (size_t round = first_round; round < first_round + layout::kMaxRounds; ++round) {
    KeystreamJob jobs[kBlocksAtOnce * layout::kAimedWords];
    size_t job_count = 0, longest = 0;
    for (Unsampled* block = blocks; block != blocks + count; ++block) {
      for (size_t plane = 0; block->count != 0 && plane < layout::kAimedWords; ++plane) {
        jobs[job_count++] = {{block->block, round * layout::kAimedWords + plane},
                             block->planes[plane]};
      }
      longest = block->count > longest ? block->count : longest;
    }
    if (longest == 0) return;
    fill_keystreams(plan.header.generator, plan.header.key, jobs, job_count, longest + longest % 2);
    for (size_t i = 0; i < count; ++i) try_each_once(plan, blocks[i]);
  }
}

}  // namespace PQACCEL_UNIT

const RejectionRoutines RejectionRoutines::PQACCEL_UNIT{
    PQACCEL_UNIT::blocks_at_one_aim, PQACCEL_UNIT::blocks_with_aims, PQACCEL_UNIT::sampler_z,
    PQACCEL_UNIT::try_planes, PQACCEL_UNIT::exp_minus_each};

}  // namespace pqaccel::model
