// Products by a list of terms, PQ_LANES terms a cycle.
#include "kernels/scheme/polymul/polymul.hpp"

#define PQ_CORE sparse_core<PQ_LANES>
#include "kernels/io/top.hpp"
