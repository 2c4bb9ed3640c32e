// The core of every sampler kernel (kernels/interface/sampler_layout.hpp). Lanes take the blocks in
// turn, and each is:
//
//   route_records -> request_blocks -> make_rows -> Sampler::run
//
// A Sampler has kWords, the most planes in a round, and
//
//   static void run(Stream<Beat>& data, Stream<Words<kWords>>& rows, Stream<Beat>& out,
//                   uint32_t count);
//
// `data` brings its parameters and then each record's payload; `rows` brings rounds * length rows
// for each record, with zeros past the header's width. It must read all of both.
#pragma once

#include "kernels/interface/launch.hpp"
#include "kernels/sampler/planes.hpp"

namespace pqaccel {
namespace kernel {

// A layout::SamplerHeader, with each size forced into range.
class SamplerShape {
 public:
  PQ_INLINE explicit SamplerShape(Stream<Beat>& in) { read_beats(in, beats_); }
  PQ_INLINE void send(Stream<Beat>& out) const { write_beats(out, beats_); }

  PQ_INLINE void get_key(GeneratorKey& key) const {
    PQ_UNROLLED for (unsigned i = 0; i < 4; ++i) {
      PQ_HLS(UNROLL);
      key[i] = beats_[i];
    }
  }
  PQ_INLINE uint32_t generator() const { return low_half(beats_[4]); }
  PQ_INLINE uint32_t rounds() const { return high_half(beats_[4]); }
  PQ_INLINE uint32_t width(unsigned most) const {
    return larger(1, smaller(low_half(beats_[5]), most));
  }
  PQ_INLINE uint32_t length() const {
    return smaller(high_half(beats_[5]), layout::kMaxPlaneWords) & ~1U;
  }
  PQ_INLINE uint32_t parameter_beats() const { return low_half(beats_[6]) * kWordBeats; }
  PQ_INLINE uint32_t payload_beats() const { return high_half(beats_[6]) * kWordBeats; }
  PQ_INLINE uint32_t output_beats() const { return low_half(beats_[7]) * kWordBeats; }

 private:
  Registers<Beat, beats_of<layout::SamplerHeader>()> beats_;
};

PQ_INLINE void route_blocks(const SamplerShape& shape, Stream<Beat>& in, Stream<Beat>& blocks,
                            Stream<Beat>& data, uint32_t count) {
  copy_beats(in, data, shape.parameter_beats());
  PQ_LOOP(route_blocks)
  for (uint32_t item = 0; item != count; ++item) {
    blocks.write(in.read());
    skip_beats(in, beats_of<layout::SamplerInput>() - 1);
    copy_beats(in, data, shape.payload_beats());
  }
}

// `blocks` gets the header and then each block's number, and `data` all that follows either.
inline void route_records(Stream<Beat>& in, Stream<Beat>& blocks, Stream<Beat>& data,
                          uint32_t count) {
  const SamplerShape shape(in);
  shape.send(blocks);
  route_blocks(shape, in, blocks, data, count);
}

template <unsigned Width>
void request_blocks(Stream<Beat>& blocks, Stream<Beat>& requests, uint32_t count) {
  const SamplerShape shape(blocks);
  const uint32_t width = shape.width(Width);
  GeneratorKey key;
  shape.get_key(key);
  PQ_LOOP(request_blocks)
  for (uint32_t item = 0; item != count; ++item) {
    const Beat block = blocks.read();
    PQ_LOOP(request_rounds)
    for (uint32_t round = 0, plane = 0; round != shape.rounds(); ++round, plane += width) {
      request_round(requests, PlaneOrder::of(shape.generator(), plane, shape.length()), width, key,
                    block);
    }
  }
  requests.write(kEndOfPlanes);
}

template <typename Sampler, unsigned Sponges>
void sampler_lane(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  constexpr unsigned kWidth = Sampler::kWords;
  Stream<Beat, 8> blocks("blocks");
  Stream<Beat, 512> data("data");
  Stream<Beat, 8> requests("requests");
  Stream<Words<kWidth>, 32> rows("rows");
  PQ_STAGE(route_records(in, blocks, data, count));
  PQ_STAGE(request_blocks<kWidth>(blocks, requests, count));
  PQ_STAGE(make_rows<kWidth, Sponges>(requests, rows));
  PQ_STAGE(Sampler::run(data, rows, out, count));
  PQ_JOIN();
}

// Gives the shared block to both halves of the lanes, and the records to each in turn.
inline void deal_records(Stream<Beat>& in, Stream<Beat>& even, Stream<Beat>& odd,
                         Stream<Beat>& output_beats, uint32_t count) {
  const SamplerShape shape(in);
  shape.send(even);
  shape.send(odd);
  output_beats.write(shape.output_beats());
  PQ_LOOP(deal_parameters)
  for (uint32_t i = 0; i != shape.parameter_beats(); ++i) {
    PQ_PIPELINE;
    const Beat beat = in.read();
    even.write(beat);
    odd.write(beat);
  }
  const uint32_t record_beats = beats_of<layout::SamplerInput>() + shape.payload_beats();
  PQ_LOOP(deal_records)
  for (uint32_t item = 0; item < count; ++item) {
    if (item % 2 == 0) {
      copy_beats(in, even, record_beats);
    } else {
      copy_beats(in, odd, record_beats);
    }
  }
}

inline void merge_records(Stream<Beat>& output_beats, Stream<Beat>& even, Stream<Beat>& odd,
                          Stream<Beat>& out, uint32_t count) {
  const uint32_t record_beats = low_half(output_beats.read());
  const uint32_t records = record_beats == 0 ? 0 : count;
  uint32_t left = record_beats;
  PQ_LOOP(merge_records)
  for (uint32_t item = 0; item != records;) {
    PQ_PIPELINE;
    const Beat from_even = read_if(item % 2 == 0, even);
    const Beat from_odd = read_if(item % 2 == 1, odd);
    out.write(item % 2 == 0 ? from_even : from_odd);
    item += left == 1 ? 1 : 0;
    left = left == 1 ? record_beats : left - 1;
  }
}

template <typename Sampler, unsigned Lanes, unsigned Sponges>
struct SamplerLanes {
  static_assert(is_power_of_two(Lanes), "the lanes are a power of two");

  template <unsigned Parity>
  static void run_half(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
    SamplerLanes<Sampler, Lanes / 2, Sponges>::run_lanes(in, out, (count + 1 - Parity) / 2);
  }

  static void run_lanes(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
    PQ_HLS(DATAFLOW);
    Stream<Beat, 2> output_beats("output_beats");
    Stream<Beat, 512> even_in("even_in");
    Stream<Beat, 512> odd_in("odd_in");
    Stream<Beat, 512> even_out("even_out");
    Stream<Beat, 512> odd_out("odd_out");
    PQ_STAGE(deal_records(in, even_in, odd_in, output_beats, count));
    PQ_STAGE(run_half<0>(even_in, even_out, count));
    PQ_STAGE(run_half<1>(odd_in, odd_out, count));
    PQ_STAGE(merge_records(output_beats, even_out, odd_out, out, count));
    PQ_JOIN();
  }
};

template <typename Sampler, unsigned Sponges>
struct SamplerLanes<Sampler, 1, Sponges> {
  static void run_lanes(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
    sampler_lane<Sampler, Sponges>(in, out, count);
  }
};

// A lane takes at most a row a cycle. Each of its `Sponges` gives 17 words in 26 cycles.
template <typename Sampler, unsigned Lanes, unsigned Sponges = 1>
void sampler_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  SamplerLanes<Sampler, Lanes, Sponges>::run_lanes(in, out, count);
}

}  // namespace kernel
}  // namespace pqaccel
