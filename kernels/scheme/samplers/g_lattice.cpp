// The G-lattice sampler, fed by PQ_LANES sponges.
#include "kernels/scheme/samplers/g_lattice.hpp"

#define PQ_CORE sampler_core<LatticeSampler, 1, PQ_LANES>
#include "kernels/io/top.hpp"
