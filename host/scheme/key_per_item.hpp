#pragma once

#include "host/scheme/scheme.hpp"

namespace pqaccel {

// Takes a key from each item, for kernels that hold one key a launch: each run of items with the
// same key is prepared and launched by itself. `sizes` has the kernel's name and record sizes.
std::unique_ptr<Operation> key_per_item(const Scheme& scheme, Op op, Job sizes);

}  // namespace pqaccel
