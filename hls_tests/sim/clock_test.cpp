// The rules of the clock on toy kernels, and a control for each fault that the audit must catch.
#include <gtest/gtest.h>

#include "hls_tests/support/audit.hpp"
#include "kernels/hls/stream.hpp"
#include "kernels/prng/keccak.hpp"

namespace pqaccel::bench::clock_test {

using namespace kernel;
using Memory = Ram<Beat, 64, struct Toy>;

template <unsigned Interval = 1, unsigned Depth = 1>
void produce(Stream<Beat>& out, unsigned count) {
  PQ_LOOP(produce)
  for (unsigned i = 0; i < count; ++i) {
    PQ_PIPELINE_OF(Interval, Depth);
    out.write(i);
  }
}

// Takes 100 words in a burst, and then works on them for 100 cycles.
void consume_in_bursts(Stream<Beat>& in, unsigned bursts) {
  PQ_LOOP(bursts)
  for (unsigned burst = 0; burst < bursts; ++burst) {
    skip_beats(in, 100);
    PQ_LOOP(work)
    for (unsigned i = 0; i < 100; ++i) PQ_SERIAL(1);
  }
}

template <typename Region>
uint64_t cycles_of(Region region, AuditSettings settings = {}) {
  start_audit(std::move(settings));
  PQ_STAGE(region());
  PQ_JOIN();
  return sim::cycles();
}

template <typename Body>
std::string faults_of(Body body) {
  cycles_of(body);
  std::string all;
  for (const std::string& fault : audit_record().faults) all += fault.substr(fault.find(": ") + 2);
  return all;
}

TEST(Clock, ChargesALoopItsEntryIntervalsAndDrain) {
  const auto loop = [] {
    PQ_LOOP(only)
    for (unsigned i = 0; i < 100; ++i) PQ_PIPELINE_OF(3, 10);
  };
  EXPECT_EQ(cycles_of(loop), 1 + 3 * 99 + 10U);
  EXPECT_EQ(cycles_of([&] { loop(), loop(); }), 2 * 308U);
  EXPECT_EQ(cycles_of(loop, {false, false, {}, {{"region/only", {5, 2}}}}), 1 + 5 * 99 + 2U);
}

TEST(Clock, RunsStagesSideBySideAtTheSlowerOnesRate) {
  const auto pair = [] {
    Stream<Beat, 16> words("words");
    PQ_STAGE(produce<2, 5>(words, 1000));
    PQ_STAGE(skip_beats(words, 1000));
    PQ_JOIN();
  };
  // The last word is written in cycle 2004 and read in the next, and its loop drains for two more.
  EXPECT_EQ(cycles_of(pair), 2007U);
  EXPECT_EQ(cycles_of([&] { pair(), pair(); }), 2 * 2007U);
  EXPECT_EQ(audit_record().stages.at(2).busy, 2 * 2004U);
  EXPECT_EQ(audit_record().fifos.at(0).full_cycles, 0U);
}

TEST(Clock, CatchesAShallowFifo) {
  const auto bursty = [] {
    Stream<Beat, 128> words("words");
    PQ_STAGE(produce<2>(words, 5000));
    PQ_STAGE(consume_in_bursts(words, 50));
    PQ_JOIN();
  };
  EXPECT_NEAR(cycles_of(bursty), 50 * 204, 150);
  EXPECT_NEAR(cycles_of(bursty, {false, false, {{"words", 2}}, {}}), 50 * 299, 150);
  EXPECT_GT(audit_record().fifos.at(0).full_cycles, 4000U);
}

TEST(Clock, ChargesACycleForEachAccessOutsideALoop) {
  EXPECT_EQ(cycles_of([] {
              Stream<Beat, 8> words("words");
              for (unsigned i = 0; i < 8; ++i) words.write(i);
              for (unsigned i = 0; i < 8; ++i) words.read();
            }),
            16U);
}

template <unsigned Interval>
void three_accesses() {
  Memory memory;
  PQ_LOOP(sum)
  for (unsigned i = 0; i < 16; ++i) {
    PQ_PIPELINE_OF(Interval, 3);
    memory.store(i, memory[16 + i] + memory[32 + i]);
  }
}

TEST(Audit, CatchesAThirdAccessToARam) {
  EXPECT_EQ(faults_of(three_accesses<1>), "a RAM has too few ports for this");
  EXPECT_EQ(faults_of(three_accesses<2>), "");
}

template <unsigned Distance>
void accumulate() {
  Memory sums;
  PQ_LOOP(accumulate)
  for (unsigned i = 0; i < 64; ++i) {
    PQ_PIPELINE_OF(1, 8);
    sums.store(i % Distance, sums[i % Distance] + i);
  }
}

TEST(Audit, CatchesADependenceShorterThanThePipeline) {
  EXPECT_EQ(faults_of(accumulate<7>), "a RAM is read before the pipeline has written it");
  EXPECT_EQ(faults_of(accumulate<8>), "");
}

TEST(Audit, CatchesTwoWritesToAStreamInACycle) {
  EXPECT_EQ(faults_of([] {
              Stream<Beat, 4> words("words");
              PQ_LOOP(twice)
              for (unsigned i = 0; i < 2; ++i) {
                PQ_PIPELINE;
                words.write(i);
                words.write(i);
              }
              skip_beats(words, 4);
            }),
            "stream 'words' is used more than once a cycle");
}

TEST(Audit, CatchesWorkThatNoLoopPaysFor) {
  KeccakState state;
  state.fill(0);
  EXPECT_EQ(faults_of([&] {
              PQ_LOOP(rounds)
              for (unsigned i = 0; i != kKeccakRounds; ++i) {
                PQ_PIPELINE;
                keccak_round(state, 1);
              }
            }),
            "");
  EXPECT_EQ(faults_of([&] { keccak_round(state, 1); }), "a Keccak round that no loop pays for");
  EXPECT_EQ(faults_of([] {
              Uint<16> power = 3;
              for (unsigned i = 0; i < 20; ++i) power = power * power;
            }),
            "work that no loop pays for");
  EXPECT_EQ(faults_of([] {
              Memory memory;
              for (unsigned i = 0; i < 64; ++i) memory.store(i, 0);
            }),
            "a RAM has too few ports for this");
}

TEST(Audit, CatchesALoopThatHidesItsDepthOrItsEntries) {
  EXPECT_EQ(faults_of([] {
              PQ_LOOP(squares)
              for (Uint<16> i = 0; i < 4U; i += Uint<1>(1)) {
                PQ_PIPELINE;
                static_cast<void>(i * i);
              }
            }),
            "the loop is too shallow for a multiplication");
  EXPECT_EQ(faults_of([] {
              for (unsigned i = 0; i < 4; ++i) PQ_PIPELINE;
            }),
            "a pipelined loop has no PQ_LOOP");
}

TEST(Audit, CatchesARamThatTwoStagesShare) {
  Memory* shared = nullptr;
  const auto touch = [&] { shared->store(0, 1); };
  const auto stages = [&](bool at_once) {
    Memory memory;
    shared = &memory;
    PQ_STAGE(touch());
    if (!at_once) PQ_JOIN();
    PQ_STAGE(touch());
    PQ_JOIN();
  };
  EXPECT_EQ(faults_of([&] { stages(true); }), "a RAM is shared with touch, which runs beside it");
  EXPECT_EQ(faults_of([&] { stages(false); }), "");
}

}  // namespace pqaccel::bench::clock_test
