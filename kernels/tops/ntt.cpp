// Dense products by the NTT.
#include "kernels/scheme/ntt_product.hpp"

#define PQ_CORE ntt_core
#include "kernels/tops/top.hpp"
