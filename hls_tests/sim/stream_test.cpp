#include "kernels/hls/stream.hpp"

#include <gtest/gtest.h>

#include <string>

namespace pqaccel::kernel {
namespace {

void count_up(Stream<Beat>& out, unsigned count) {
  for (unsigned i = 0; i < count; ++i) out.write(i);
}

void fork_beats(Stream<Beat>& in, Stream<Beat>& first, Stream<Beat>& second, unsigned count) {
  for (unsigned i = 0; i < count; ++i) {
    const Beat beat = in.read();
    first.write(beat);
    second.write(beat);
  }
}

void add_up(Stream<Beat>& in, Stream<Beat>& total, unsigned count) {
  Beat sum = 0;
  for (unsigned i = 0; i < count; ++i) sum += in.read();
  total.write(sum);
}

void add_total(Stream<Beat>& total, Stream<Beat>& bypass, Stream<Beat>& out, unsigned count) {
  const Beat sum = total.read();
  for (unsigned i = 0; i < count; ++i) out.write(sum + bypass.read());
}

// The bypass must hold all 8 beats, since the total comes only after the last.
template <int BypassDepth>
void fork_and_rejoin(Stream<Beat>& in, Stream<Beat>& out) {
  Stream<Beat, 2> summed("summed");
  Stream<Beat, 2> total("total");
  Stream<Beat, BypassDepth> bypass("bypass");
  PQ_STAGE(fork_beats(in, summed, bypass, 8));
  PQ_STAGE(add_up(summed, total, 8));
  PQ_STAGE(add_total(total, bypass, out, 8));
  PQ_JOIN();
}

template <int BypassDepth>
Beat nested_region(unsigned written = 8) {
  Stream<Beat, 2> in("in");
  Stream<Beat, 2> out("out");
  Stream<Beat, 2> result("result");
  PQ_STAGE(count_up(in, written));
  PQ_STAGE(fork_and_rejoin<BypassDepth>(in, out));
  PQ_STAGE(add_up(out, result, 8));
  PQ_JOIN();
  return result.read();
}

template <typename Body>
std::string stream_error_of(Body body) {
  try {
    body();
  } catch (const sim::StreamError& error) {
    return error.what();
  }
  return "no error";
}

TEST(Stream, ADeepEnoughFifoLetsNestedRegionsFinish) { EXPECT_EQ(nested_region<8>(), 9U * 28); }

TEST(Stream, ATooShallowFifoIsNamedAndTheNextLaunchIsUnharmed) {
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "stream 'bypass' is full at depth 6",
                      stream_error_of([] { nested_region<6>(); }));
  EXPECT_EQ(nested_region<8>(), 9U * 28);
}

TEST(Stream, AStarvedReaderIsNamed) {
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "stream 'in' is empty",
                      stream_error_of([] { nested_region<8>(7); }));
}

TEST(Stream, ALeftoverWordIsNamed) {
  EXPECT_EQ(stream_error_of([] { nested_region<8>(9); }), "stream 'in' ends with 1 unread");
}

TEST(Stream, ALeftoverWordWithinAStageReachesTheCaller) {
  const auto forgetful_stage = [] {
    Stream<Beat, 2> inner("inner");
    inner.write(1);
  };
  const auto region = [&] {
    Stream<Beat, 2> never_written("never_written");
    PQ_STAGE(never_written.read());
    PQ_STAGE(forgetful_stage());
    PQ_JOIN();
  };
  EXPECT_EQ(stream_error_of(region), "stream 'inner' ends with 1 unread");
}

TEST(Stream, BlockingOutsideARegionFailsAtOnce) {
  Stream<Beat, 1> lone("lone");
  EXPECT_EQ(stream_error_of([&] { lone.read(); }), "deadlock: stream 'lone' is empty");
}

}  // namespace
}  // namespace pqaccel::kernel
