// Dense products by the NTT.
#include "kernels/scheme/polymul/ntt_product.hpp"

#define PQ_CORE ntt_core
#include "kernels/io/top.hpp"
