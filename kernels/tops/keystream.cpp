// The raw output of the samplers' generators.
#include "kernels/scheme/keystream.hpp"

#define PQ_CORE keystream_core
#include "kernels/tops/top.hpp"
