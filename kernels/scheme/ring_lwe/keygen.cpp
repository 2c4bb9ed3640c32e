// Ring-LWE key generation for the set PQ_SET.
#include "kernels/scheme/ring_lwe/keygen.hpp"

#include "generated/ring_lwe_types.hpp"

#define PQ_CORE ring_lwe::keygen_core<pqaccel::PQ_SET>
#include "kernels/io/top.hpp"
