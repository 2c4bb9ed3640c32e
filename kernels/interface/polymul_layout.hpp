// Records of the `comba` and `sparse` kernels: products in Z_q[x]/(x^n + 1).
//
// Coefficients are uint32_t in [0, q), lowest degree first. An output record is n of them.
//   comba:  an input record is a[n], then b[n].
//   sparse: an input record is a[n], then n uint32_t terms, of which the first `weight` count.
#pragma once

#include <cstdint>

namespace pqaccel {
namespace layout {

constexpr unsigned kMinDegree = 16;
constexpr unsigned kMaxDegree = 1024;
constexpr uint32_t kMaxModulus = 0x7fffffff;

// A term is x^k, stored as k, or -x^k, stored as k | kNegativeTerm.
constexpr uint32_t kNegativeTerm = 0x8000;

struct PolymulShared {
  uint32_t n;       // a power of two from kMinDegree to kMaxDegree
  uint32_t q;       // 2 to kMaxModulus
  uint32_t weight;  // sparse only: 0 to n
  uint8_t padding[52];
};

}  // namespace layout
}  // namespace pqaccel
