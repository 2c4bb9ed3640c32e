#include "generated/lwe_types.hpp"
#include "hls_tests/support/launch.hpp"
#include "host/model/testing/lwe_batches.hpp"

PQ_BENCH_ON(lwe_keyed_batches(PQ_SET::kName, lwe_encrypt_batch, &LweKeys::key_record))
