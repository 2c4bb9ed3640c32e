// The G-lattice sampler, on PQ_LANES lanes.
#include "kernels/scheme/samplers/g_lattice.hpp"

#define PQ_CORE sampler_core<LatticeSampler, PQ_LANES>
#include "kernels/io/top.hpp"
