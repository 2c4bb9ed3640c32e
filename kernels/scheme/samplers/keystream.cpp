// The raw output of the samplers' generators.
#include "kernels/scheme/samplers/keystream.hpp"

#define PQ_CORE keystream_core
#include "kernels/io/top.hpp"
