// The product for q < 2^26, whose signed 32-bit lanes hold 32q and so need few reductions. The
// transforms stop at blocks of four coefficients, which are multiplied directly.
#pragma once

#include "host/model/polymul/routines.hpp"
#include "host/model/simd/vector.hpp"

namespace pqaccel::model::PQACCEL_UNIT {

#if PQACCEL_VECTOR_BYTES > 16
// As PolymulRoutines::by_ntt, for n >= kMinLazyDegree.
void lazy_products(const LazyPlan& plan, const uint32_t* in, uint32_t* out, size_t count);
#else
constexpr std::nullptr_t lazy_products = nullptr;  // SSE2 has no signed product
#endif

}  // namespace pqaccel::model::PQACCEL_UNIT
