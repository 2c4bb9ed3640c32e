// Falcon's SamplerZ on given octets.
#include "kernels/scheme/sampler_z.hpp"

#define PQ_CORE sampler_z_core
#include "kernels/tops/top.hpp"
