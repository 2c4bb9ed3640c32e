// Standard LWE encryption for the set PQ_SET, on PQ_LANES multipliers.
#include "kernels/scheme/lwe/encrypt.hpp"

#include "generated/lwe_types.hpp"

#define PQ_CORE lwe::encrypt_core<pqaccel::PQ_SET, PQ_LANES>
#include "kernels/io/top.hpp"
