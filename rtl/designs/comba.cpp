// An item is one product with n = 512 and the set's q, the loading of both operands included.
#include "kernels/scheme/tesla/common.hpp"

namespace pqaccel {
namespace kernel {

template <typename Set, unsigned Lanes>
void multiply_pairs(Stream<Beat>& a, Stream<Beat>& b, Stream<Beat>& products, uint32_t count) {
  comba_products<tesla::kN, Lanes>(a, b, products, tesla::kN, tesla::Modulus<Set>(), count);
}

}  // namespace kernel
}  // namespace pqaccel

#ifndef __BAMBU__
#include "rtl/vectors.hpp"

namespace pqaccel::rtl {

constexpr size_t kPolynomialBytes = 4 * layout::kTeslaN;

// The secret skips that many items, the first two of which are extreme.
static bench::Batch operands(const Run& run) {
  bench::Batch batch =
      bench::comba_batch(layout::kTeslaN, tesla_set(run.set).q, run.secret + run.count);
  batch.in.erase(batch.in.begin(), batch.in.begin() + 2 * kPolynomialBytes * run.secret);
  batch.count = run.count;
  return batch;
}

void write_inputs(const Run& run) {
  const bench::Batch batch = operands(run);
  Beats sides[2];
  for (size_t i = 0; i < 2 * run.count; ++i) {
    extend(sides[i % 2], ByteView(batch.in).slice(i * kPolynomialBytes, kPolynomialBytes));
  }
  write_stream("a", sides[0]);
  write_stream("b", sides[1]);
}

bool outputs_match_model(const Run& run) {
  Beats expected;
  for (const uint64_t pair : beats_in(operands(run).expected())) {
    expected.insert(expected.end(), {kernel::low_half(pair), kernel::high_half(pair)});
  }
  return read_stream("products") == expected;
}

}  // namespace pqaccel::rtl
#endif
