// Dense products on PQ_LANES Comba multipliers. PQ_MODULUS builds it for one q, as the thesis's
// multiplier is. That form is for measuring, and no image holds it.
#include "kernels/scheme/polymul/polymul.hpp"

#ifdef PQ_MODULUS
#define PQ_CORE comba_core<PQ_LANES, OnlyModulus<PQ_MODULUS>>
#else
#define PQ_CORE comba_core<PQ_LANES>
#endif

#include "kernels/io/top.hpp"
