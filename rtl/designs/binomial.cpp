// The binomial sampler at eta 8.
#include "rtl/designs/sampler_vectors.hpp"

namespace pqaccel::rtl {

bench::Batch batch_of(uint32_t blocks, uint64_t seed) {
  return bench::binomial_batch(8, layout::kShakePrng, blocks, seed);
}

}  // namespace pqaccel::rtl
