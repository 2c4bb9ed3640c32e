// Exact tables of the discrete Gaussian, and the convolution that widens them.
#pragma once

#include "host/model/samplers/table_samplers.hpp"

namespace pqaccel {

constexpr double kMinTableSigma = 0.25;
constexpr double kMaxTableSigma = 10000;

// `bits` is 64 or 128. `sigma`, in the range above, stands for its shortest decimal: 3.33 is
// exactly 333/100. Each chance is rounded down, and zero takes what that leaves.
model::Convolution gaussian_table(double sigma, unsigned bits);

}  // namespace pqaccel
