// Clock cycles that the kernels take, in closed form.
#pragma once

#include <cstdint>

#include "kernels/interface/tesla_layout.hpp"

namespace pqaccel {
namespace cycles {

// Enough lanes that the product by the challenge takes about half as long as the Comba product.
constexpr unsigned tesla_sparse_lanes(unsigned omega, unsigned lanes) {
  return (omega * lanes + layout::kTeslaN - 1) / layout::kTeslaN;
}

// Messages that the signing kernel works on together.
constexpr unsigned tesla_sign_group(unsigned lanes) { return lanes < 16 ? 4 * lanes : 64; }

}  // namespace cycles
}  // namespace pqaccel
