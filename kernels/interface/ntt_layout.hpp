// The shared block of the `ntt` kernel, whose records are those of `comba`.
#pragma once

#include "kernels/interface/polymul_layout.hpp"

namespace pqaccel {
namespace layout {

// With psi^n = -1 modulo the odd q, let w(l, k) = psi^rev(2^l + k), where rev reverses log2(n)
// bits. The kernel has the layers of kMaxDegree and skips the first d = log2(kMaxDegree / n). Entry
// 2^(d + l) + k of a table belongs to w = w(l, k mod 2^l); the entries before 2^d are zero.
struct NttShared {
  PolymulShared shape;
  uint32_t scale_squared;  // 2^62 mod q
  uint8_t padding[60];
  uint32_t forward[kMaxDegree];  // 2^31 * w mod q
  uint32_t inverse[kMaxDegree];  // 2^30 / w mod q
};

}  // namespace layout
}  // namespace pqaccel
