// Every top is the same but for its core, so its source defines PQ_CORE and includes this file.
// The core is a function (Stream<Beat>& in, Stream<Beat>& out, uint32_t count) that reads the
// shared block and then `count` records. The build defines PQ_KERNEL, the top's name.
// There is no include guard, so that a test can compile several tops as one unit.
// With PQ_AXIS, the top is for another design, and has two AXI4-Stream ports and no others.

#ifdef PQ_AXIS
#include "kernels/io/axis.hpp"

extern "C" void PQ_KERNEL(pqaccel::kernel::Stream<pqaccel::kernel::AxisBeat>& requests,
                          pqaccel::kernel::Stream<pqaccel::kernel::AxisBeat>& results) {
  // clang-format off
#pragma HLS INTERFACE axis port=requests
#pragma HLS INTERFACE axis port=results
#pragma HLS INTERFACE ap_ctrl_none port=return
#pragma HLS DATAFLOW
  // clang-format on
  using namespace pqaccel::kernel;
  Stream<Beat, 2> counts("counts");
  Stream<Beat, 4> shapes("shapes");
  Stream<Beat, 32> beats_in("beats_in");
  Stream<Beat, 32> beats_out("beats_out");
  PQ_STAGE(receive_packet(requests, counts, shapes, beats_in));
  PQ_STAGE(run_counted<PQ_CORE>(counts, beats_in, beats_out));
  PQ_STAGE(send_packets(shapes, beats_out, results));
  PQ_JOIN();
}
#else
#include "kernels/io/memory.hpp"

// The depths only size co-simulation's buffers, in words; the benches allocate as much.
extern "C" void PQ_KERNEL(const pqaccel::kernel::Word* shared, const pqaccel::kernel::Word* in,
                          pqaccel::kernel::Word* out, uint32_t shared_words, uint32_t in_words,
                          uint32_t out_words, uint32_t count, uint32_t ticket) {
  // clang-format off
#pragma HLS INTERFACE m_axi port=shared offset=slave bundle=gmem depth=1024 max_read_burst_length=64
#pragma HLS INTERFACE m_axi port=in offset=slave bundle=gmem depth=1024 max_read_burst_length=64
#pragma HLS INTERFACE m_axi port=out offset=slave bundle=gmem depth=1024 max_read_burst_length=64
#pragma HLS DATAFLOW
  // clang-format on
  using namespace pqaccel::kernel;
  Stream<Word, 64> words_in("words_in");
  Stream<Beat, 32> beats_in("beats_in");
  Stream<Beat, 32> beats_out("beats_out");
  Stream<Word, 32> words_out("words_out");
  PQ_STAGE(read_memory(shared, in, words_in, shared_words, in_words));
  PQ_STAGE(split_words(words_in, beats_in, shared_words, in_words));
  PQ_STAGE(PQ_CORE(beats_in, beats_out, count));
  PQ_STAGE(gather_words(beats_out, words_out, out_words));
  PQ_STAGE(write_memory(words_out, out, out_words, count, ticket));
  PQ_JOIN();
}
#endif

#undef PQ_CORE
