// Ring-TESLA signing for the set PQ_SET, on PQ_LANES Comba multipliers.
#include "kernels/scheme/tesla/sign.hpp"

#include "generated/tesla_types.hpp"

#define PQ_CORE tesla::sign_core<pqaccel::PQ_SET, PQ_LANES>
#include "kernels/io/top.hpp"
