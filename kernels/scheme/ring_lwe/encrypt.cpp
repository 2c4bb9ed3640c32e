// Ring-LWE encryption for the set PQ_SET, drawing noise on PQ_LANES sponges.
#include "kernels/scheme/ring_lwe/encrypt.hpp"

#include "generated/ring_lwe_types.hpp"

#define PQ_CORE ring_lwe::encrypt_core<pqaccel::PQ_SET, PQ_LANES>
#include "kernels/io/top.hpp"
