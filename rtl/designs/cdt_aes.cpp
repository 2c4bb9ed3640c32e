// A table of 31 rows, as for sigma 3.33, on AES-256-CTR.
#include "rtl/designs/sampler_vectors.hpp"

namespace pqaccel::rtl {

bench::Batch batch_of(uint32_t blocks, uint64_t seed) {
  return bench::table_batch(model::cdt_sampler, bench::bell_table(64, 31, 1), layout::kAesPrng,
                            blocks, seed);
}

}  // namespace pqaccel::rtl
