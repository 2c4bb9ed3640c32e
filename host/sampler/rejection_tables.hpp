// The tables of the Bernoulli and Ziggurat samplers, worked out in high precision.
#pragma once

#include "kernels/interface/rejection_layout.hpp"

namespace pqaccel {

// For the width k / sqrt(2 ln 2), with k from 1 to layout::kMaxBernoulliK.
layout::BernoulliTable bernoulli_table(uint32_t k, int32_t center);

// For a width from 1 to 2^20. The rectangles have equal areas, counted in whole columns: the least
// multiple of 2^-24 with which they reach the top of the curve.
layout::ZigguratTable ziggurat_table(double sigma, int32_t center);

}  // namespace pqaccel
