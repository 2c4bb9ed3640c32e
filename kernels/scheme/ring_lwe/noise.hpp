// Ring-LWE's noise, which sets the pace of encryption: a coefficient takes 64 bits of SHAKE256.
#pragma once

#include "kernels/sampler/constant_cdt.hpp"
#include "kernels/scheme/ring_lwe/common.hpp"

namespace pqaccel {
namespace kernel {
namespace ring_lwe {

template <typename Set>
constexpr unsigned kNoiseBeats = kBitBeats<Set> + Set::kN;  // signs, then a word a coefficient

template <typename Set>
PQ_INLINE uint32_t signed_residue(uint32_t magnitude, bool negative) {
  return all_of(negative, magnitude != 0) ? Set::kQ - magnitude : magnitude;
}

// For each seed, the jobs of `PerItem` polynomials.
template <typename Set, layout::RingLweTag Tag, unsigned SeedBeats, unsigned PerItem>
void request_noise(Stream<Beat>& seeds, Stream<Beat>& jobs, uint32_t count) {
  Registers<Beat, SeedBeats> seed;
  PQ_LOOP(request_items)
  for (uint32_t item = 0; item != count; ++item) {
    read_beats(seeds, seed);
    PQ_LOOP(request_polynomials)
    for (unsigned index = 0; index != PerItem; ++index) {
      jobs.write(job_of(SeedBeats, kNoiseBeats<Set>));
      jobs.write(domain<Set>(Tag, index));
      write_beats(jobs, seed);
    }
  }
  jobs.write(kEndOfHashes);
}

template <typename Set, unsigned PerItem>
void sample_noise(Stream<Beat>& words, Stream<Pair<Set>>& noise, uint32_t count) {
  Registers<Beat, kBitBeats<Set>> signs;
  PQ_LOOP(sample_polynomials)
  for (uint32_t polynomial = 0; polynomial != count * PerItem; ++polynomial) {
    read_beats(words, signs);
    uint32_t previous = 0;
    PQ_LOOP(sample_coefficients)
    for (unsigned i = 0; i != Set::kN; ++i) {
      PQ_PIPELINE_OF(1, kConstantCdtDepth + 3);
      const uint32_t residue = signed_residue<Set>(constant_cdt_magnitude<Set>(words.read()),
                                                   (signs.get(i / 64) >> i % 64) % 2 != 0);
      auto row = Pair<Set>::zero();
      row.put(0, previous);
      row.put(1, residue);
      write_if(i % 2 != 0, noise, row);
      previous = residue;
    }
  }
}

// Deals each block's three jobs to three sponges.
template <unsigned SeedBeats, unsigned Blocks>
void deal_jobs(Stream<Beat>& jobs, Stream<Beat>& e1, Stream<Beat>& e2, Stream<Beat>& e3,
               uint32_t count) {
  constexpr unsigned kJobBeats = 2 + SeedBeats;
  PQ_LOOP(deal_blocks)
  for (uint32_t block = 0; block != count * Blocks; ++block) {
    copy_beats(jobs, e1, kJobBeats);
    copy_beats(jobs, e2, kJobBeats);
    copy_beats(jobs, e3, kJobBeats);
  }
  const Beat end = jobs.read();
  e1.write(end);
  e2.write(end);
  e3.write(end);
}

template <typename Set, unsigned Blocks>
void gather_noise(Stream<Pair<Set>>& e1, Stream<Pair<Set>>& e2, Stream<Pair<Set>>& e3,
                  Stream<Pair<Set>>& noise, uint32_t count) {
  PQ_LOOP(gather_blocks)
  for (uint32_t block = 0; block != count * Blocks; ++block) {
    PQ_LOOP(gather_rows)
    for (unsigned i = 0; i != 3 * kRows<Set>; ++i) {
      PQ_PIPELINE;
      const unsigned lane = i / kRows<Set>;
      const auto first = read_if(lane == 0, e1).packed;
      const auto second = read_if(lane == 1, e2).packed;
      const auto third = read_if(lane == 2, e3).packed;
      noise.write(Pair<Set>{lane == 0 ? first : lane == 1 ? second : third});
    }
  }
}

// Turns the jobs of request_noise into e1, e2 and e3 of each block, on `Sponges` sponges.
template <typename Set, unsigned Sponges, unsigned SeedBeats, unsigned Blocks>
struct Noise {
  static_assert(Sponges == 1, "one sponge draws a block's three polynomials, or three do");

  static void draw(Stream<Beat>& jobs, Stream<Pair<Set>>& noise, uint32_t count) {
    PQ_HLS(DATAFLOW);
    Stream<Beat, 32> words("words");
    PQ_STAGE(hash_jobs(jobs, words));
    PQ_STAGE(sample_noise<Set, 3 * Blocks>(words, noise, count));
    PQ_JOIN();
  }
};

template <typename Set, unsigned SeedBeats, unsigned Blocks>
struct Noise<Set, 3, SeedBeats, Blocks> {
  static void draw(Stream<Beat>& jobs, Stream<Pair<Set>>& noise, uint32_t count) {
    PQ_HLS(DATAFLOW);
    Stream<Beat, 32> jobs1("jobs1");
    Stream<Beat, 32> jobs2("jobs2");
    Stream<Beat, 32> jobs3("jobs3");
    Stream<Beat, 32> words1("words1");
    Stream<Beat, 32> words2("words2");
    Stream<Beat, 32> words3("words3");
    // Each holds what is drawn while the other two are gathered.
    Stream<Pair<Set>, kRows<Set>> e1("e1");
    Stream<Pair<Set>, kRows<Set>> e2("e2");
    Stream<Pair<Set>, kRows<Set>> e3("e3");
    PQ_STAGE(deal_jobs<SeedBeats, Blocks>(jobs, jobs1, jobs2, jobs3, count));
    PQ_STAGE(hash_jobs(jobs1, words1));
    PQ_STAGE(hash_jobs(jobs2, words2));
    PQ_STAGE(hash_jobs(jobs3, words3));
    PQ_STAGE(sample_noise<Set, Blocks>(words1, e1, count));
    PQ_STAGE(sample_noise<Set, Blocks>(words2, e2, count));
    PQ_STAGE(sample_noise<Set, Blocks>(words3, e3, count));
    PQ_STAGE(gather_noise<Set, Blocks>(e1, e2, e3, noise, count));
    PQ_JOIN();
  }
};

}  // namespace ring_lwe
}  // namespace kernel
}  // namespace pqaccel
