// Ring-LWE decapsulation for the set PQ_SET, drawing noise on PQ_LANES sponges.
#include "generated/ring_lwe_types.hpp"
#include "kernels/scheme/ring_lwe/kem.hpp"

#define PQ_CORE ring_lwe::decaps_core<pqaccel::PQ_SET, PQ_LANES>
#include "kernels/io/top.hpp"
