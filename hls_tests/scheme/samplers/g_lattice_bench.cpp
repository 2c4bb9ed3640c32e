#include "hls_tests/support/launch.hpp"
#include "host/model/testing/rejection_batches.hpp"

PQ_BENCH_ON({lattice_batch(12289, 2, 100, layout::kTriviumPrng, 2),
             lattice_batch(1000, 10, 101, layout::kAesPrng, 1),
             lattice_batch(1000, 10, 101, layout::kShakePrng, 0),
             lattice_batch(7, 7, 70, layout::kShakePrng, 1),
             lattice_batch(uint64_t{1} << 62, 2, 14, layout::kTriviumPrng, 1),
             lattice_batch((uint64_t{1} << 62) - 57, 4095, 1 << 20, layout::kTriviumPrng, 1)})
