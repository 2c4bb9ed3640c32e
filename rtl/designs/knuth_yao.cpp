// A table of 57 rows, as for sigma 6.16.
#include "rtl/designs/sampler_vectors.hpp"

namespace pqaccel::rtl {

bench::Batch batch_of(uint32_t blocks, uint64_t seed) {
  return bench::table_batch(model::knuth_yao_sampler, bench::bell_table(64, 57, 1),
                            layout::kShakePrng, blocks, seed);
}

}  // namespace pqaccel::rtl
