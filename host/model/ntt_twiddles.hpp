#pragma once

#include "kernels/interface/ntt_layout.hpp"

namespace pqaccel::model {

// The `ntt` kernel's shared block. q is a prime, 1 modulo 2n. The kernel's function is that of
// dense_product for the same shape.
layout::NttShared ntt_shared(uint32_t n, uint32_t q);

}  // namespace pqaccel::model
