// The stages between a core and two AXI4-Stream ports. A batch is one packet: a header beat, the
// shared block and the records. The header has the count of records in its low half, and the beats
// of an output record in its high half. TLAST ends the packet, and each output record.
#pragma once

#include "kernels/hls/stream.hpp"

#ifdef PQ_VITIS
#include <ap_axi_sdata.h>
#endif

namespace pqaccel {
namespace kernel {

#ifdef PQ_VITIS
using AxisBeat = ap_axiu<64, 0, 0, 0>;
#else
struct AxisBeat {
  Beat data;
  uint8_t keep, strb;
  bool last;
};
#endif

inline void receive_packet(Stream<AxisBeat>& requests, Stream<Beat>& counts, Stream<Beat>& shapes,
                           Stream<Beat>& beats) {
  const AxisBeat header = requests.read();
  counts.write(header.data);
  shapes.write(header.data);
  PQ_LOOP(receive_beats)
  for (bool ended = header.last; !ended;) {
    PQ_PIPELINE;
    const AxisBeat beat = requests.read();
    beats.write(beat.data);
    ended = beat.last;
  }
}

// With no control port, a stage can learn the count only from a stream.
template <void (*Core)(Stream<Beat>&, Stream<Beat>&, uint32_t)>
void run_counted(Stream<Beat>& counts, Stream<Beat>& in, Stream<Beat>& out) {
  const uint32_t count = low_half(counts.read());
  Core(in, out, count);
}

inline void send_packets(Stream<Beat>& shapes, Stream<Beat>& beats, Stream<AxisBeat>& results) {
  const Beat shape = shapes.read();
  const uint32_t record_beats = high_half(shape);
  uint32_t sent = 0;  // of the current record
  PQ_LOOP(send_beats)
  for (uint32_t left = low_half(shape); left != 0;) {
    PQ_PIPELINE;
    const bool ends_record = sent + 1 >= record_beats;
    AxisBeat beat;
    beat.data = beats.read();
    beat.keep = 0xff;
    beat.strb = 0xff;
    beat.last = ends_record;
    results.write(beat);
    sent = ends_record ? 0 : sent + 1;
    left -= ends_record ? 1 : 0;
  }
}

}  // namespace kernel
}  // namespace pqaccel
