// Ring-TESLA key generation for the set PQ_SET, on PQ_LANES Comba multipliers.
#include "kernels/scheme/tesla/keygen.hpp"

#include "generated/tesla_types.hpp"

#define PQ_CORE tesla::keygen_core<pqaccel::PQ_SET, PQ_LANES>
#include "kernels/io/top.hpp"
