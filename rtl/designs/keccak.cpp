// An item is one permutation of a state that is loaded once.
#include "kernels/prng/keccak.hpp"

#include "kernels/hls/stream.hpp"

namespace pqaccel {
namespace kernel {

inline void permute_repeatedly(Stream<Beat>& initial, Stream<Beat>& final, uint32_t count) {
  KeccakState state;
  read_beats(initial, state);
  for (uint32_t item = 0; item < count; ++item) keccak_permute(state);
  write_beats(final, state);
}

}  // namespace kernel
}  // namespace pqaccel

#ifndef __BAMBU__
#include "rtl/vectors.hpp"

namespace pqaccel::rtl {

static layout::SpongeState initial_state(const Run& run) {
  bench::Random random(run.secret);
  layout::SpongeState state{};
  for (uint64_t& lane : state.lanes) lane = run.secret == 1 ? 0 : random();
  return state;
}

void write_inputs(const Run& run) {
  write_stream("initial", beats_in(bytes_of(initial_state(run).lanes)));
}

// Absorbing a block of zeros is one permutation.
bool outputs_match_model(const Run& run) {
  constexpr uint32_t kRate = 128;
  const layout::Sha3Shared shared{kRate * run.count, 64, {}};
  bench::Batch batch(shared, 1, sizeof(layout::Sha3Output) + 64, model::sha3(shared));
  bench::append(
      batch.in,
      layout::Sha3Input{kRate, shared.chunk_bytes, layout::kMoreFollows, {}, initial_state(run)});
  batch.in.resize(batch.in.size() + shared.chunk_bytes);
  return read_stream("final") == beats_in(ByteView(batch.expected()).slice(0, 200));
}

}  // namespace pqaccel::rtl
#endif
