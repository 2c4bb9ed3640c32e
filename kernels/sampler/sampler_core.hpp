// The core of every sampler kernel (kernels/interface/sampler_layout.hpp). Lanes take the blocks in
// turn, and each is:
//
//   route_records -> generate_planes -> gather_rows -> Sampler::run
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
#include "kernels/prng/keystreams.hpp"

namespace pqaccel {
namespace kernel {

// A layout::SamplerHeader, with each size forced into range.
class SamplerShape {
 public:
  PQ_INLINE explicit SamplerShape(Stream<Beat>& in) { read_beats(in, beats_); }
  PQ_INLINE void send(Stream<Beat>& out) const { write_beats(out, beats_); }

  PQ_INLINE Beat key(unsigned index) const { return beats_[index]; }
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

inline void route_records(Stream<Beat>& in, Stream<Beat>& blocks, Stream<Beat>& row_shape,
                          Stream<Beat>& data, uint32_t count) {
  const SamplerShape shape(in);
  shape.send(blocks);
  shape.send(row_shape);
  copy_beats(in, data, shape.parameter_beats());
  PQ_LOOP(route_records)
  for (uint32_t item = 0; item < count; ++item) {
    blocks.write(in.read());
    skip_beats(in, beats_of<layout::SamplerInput>() - 1);
    copy_beats(in, data, shape.payload_beats());
  }
}

// Makes each round's planes, `Generators` at a time.
template <unsigned Width, unsigned Generators>
void generate_planes(Stream<Beat>& blocks, Stream<Words<Generators>>& planes, uint32_t count) {
  const SamplerShape shape(blocks);
  const uint32_t width = shape.width(Width);
  GeneratorKey key;
  PQ_UNROLLED for (unsigned i = 0; i < 4; ++i) {
    PQ_HLS(UNROLL);
    key[i] = shape.key(i);
  }
  PQ_LOOP(generate_blocks)
  for (uint32_t item = 0; item < count; ++item) {
    const Beat block = blocks.read();
    PQ_LOOP(generate_rounds)
    for (uint32_t round = 0; round < shape.rounds(); ++round) {
      PQ_LOOP(generate_passes)
      for (uint32_t first = 0; first < width; first += Generators) {
        keystreams<Generators>(shape.generator(), key, block, round * width + first, shape.length(),
                               planes);
      }
    }
  }
}

// With fewer generators than planes, the earlier planes of a round wait in RAM for the last.
template <unsigned Width, unsigned Generators>
void gather_rows(Stream<Beat>& row_shape, Stream<Words<Generators>>& planes,
                 Stream<Words<Width>>& rows, uint32_t count) {
  constexpr unsigned kHeld = (Width - 1) / Generators * Generators;
  const SamplerShape shape(row_shape);
  const uint32_t width = shape.width(Width);
  const uint32_t passes = divide_up(width, Generators);
  Banks<Beat, larger(kHeld, 1), layout::kMaxPlaneWords, Words<Width>> held;
  PQ_LOOP(gather_rounds)
  for (uint64_t round = 0; round < uint64_t{count} * shape.rounds(); ++round) {
    PQ_LOOP(gather_passes)
    for (uint32_t pass = 0; pass < passes; ++pass) {
      PQ_LOOP(gather_rows)
      for (uint32_t t = 0; t < shape.length(); ++t) {
        PQ_PIPELINE;
        const Words<Generators> fresh = planes.read();
        Words<Width> row{};
        PQ_UNROLLED for (unsigned k = 0; k < Width; ++k) {
          if (k / Generators == pass) {
            if (k < kHeld) held.store(k, t, fresh[k % Generators]);
            row[k] = k < width ? fresh[k % Generators] : 0;
          } else if (k < kHeld && k / Generators < pass) {
            row[k] = held.at(k, t);
          }
        }
        if (pass + 1 == passes) rows.write(row);
      }
    }
  }
}

template <typename Sampler, unsigned Generators>
void sampler_lane(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  constexpr unsigned kWidth = Sampler::kWords;
  Stream<Beat, 8> blocks("blocks");
  Stream<Beat, 8> row_shape("row_shape");
  Stream<Beat, 512> data("data");
  Stream<Words<Generators>, 32> planes("planes");
  Stream<Words<kWidth>, 32> rows("rows");
  PQ_STAGE(route_records(in, blocks, row_shape, data, count));
  PQ_STAGE(generate_planes<kWidth, Generators>(blocks, planes, count));
  PQ_STAGE(gather_rows<kWidth, Generators>(row_shape, planes, rows, count));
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
  for (uint32_t i = 0; i < shape.parameter_beats(); ++i) {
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
  PQ_LOOP(merge_records)
  for (uint32_t item = 0; item < count; ++item) {
    PQ_LOOP(merge_beats)
    for (uint32_t i = 0; i < record_beats; ++i) {
      PQ_PIPELINE;
      out.write(item % 2 == 0 ? even.read() : odd.read());
    }
  }
}

template <typename Sampler, unsigned Lanes, unsigned Generators>
struct SamplerLanes {
  static_assert(is_power_of_two(Lanes), "the lanes are a power of two");

  template <unsigned Parity>
  static void run_half(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
    SamplerLanes<Sampler, Lanes / 2, Generators>::run_lanes(in, out, (count + 1 - Parity) / 2);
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

template <typename Sampler, unsigned Generators>
struct SamplerLanes<Sampler, 1, Generators> {
  static void run_lanes(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
    sampler_lane<Sampler, Generators>(in, out, count);
  }
};

// A lane has `Generators` generators, and takes ceil(width / Generators) cycles for a row.
template <typename Sampler, unsigned Lanes, unsigned Generators = 1>
void sampler_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  SamplerLanes<Sampler, Lanes, Generators>::run_lanes(in, out, count);
}

}  // namespace kernel
}  // namespace pqaccel
