#pragma once

#include "host/sampler/sampler.hpp"

namespace pqaccel {

// For each syndrome u, a row t of Gaussian integers whose sum of t[i] base^i is u modulo the
// modulus.
Sampler g_lattice_sampler();

}  // namespace pqaccel
