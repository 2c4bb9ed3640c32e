// Dense products on PQ_LANES Comba multipliers.
#include "kernels/scheme/polymul.hpp"

#define PQ_CORE comba_core<PQ_LANES>
#include "kernels/tops/top.hpp"
