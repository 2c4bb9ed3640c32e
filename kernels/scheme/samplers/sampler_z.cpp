// Falcon's SamplerZ on given octets.
#include "kernels/scheme/samplers/sampler_z.hpp"

#define PQ_CORE sampler_z_core
#include "kernels/io/top.hpp"
