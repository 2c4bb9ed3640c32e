// Dense products on PQ_LANES Comba multipliers.
#include "kernels/scheme/polymul/polymul.hpp"

#define PQ_CORE comba_core<PQ_LANES>
#include "kernels/io/top.hpp"
