#include "host/model/cpu.hpp"

#include <algorithm>
#include <cstdlib>
#include <string>

#include "pqaccel/error.hpp"

namespace pqaccel::model {
namespace {

constexpr std::string_view kNames[] = {"portable", "avx2", "avx512"};

thread_local const VectorUnit* scoped_unit = nullptr;

// Asks for every extension that CMakeLists.txt lets the unit use.
VectorUnit widest_on_machine() {
#if defined(__x86_64__)
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
      __builtin_cpu_supports("bmi2")) {
    const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return avx512 ? VectorUnit::kAvx512 : VectorUnit::kAvx2;
  }
#endif
  return VectorUnit::kPortable;
}

}  // namespace

std::string_view name_of(VectorUnit unit) { return kNames[static_cast<int>(unit)]; }

std::vector<VectorUnit> available_vector_units() {
  std::vector<VectorUnit> units{VectorUnit::kPortable, VectorUnit::kAvx2, VectorUnit::kAvx512};
  units.resize(static_cast<size_t>(widest_on_machine()) + 1);
  return units;
}

VectorUnit widest_vector_unit(const char* cap) {
  if (cap == nullptr || *cap == '\0') return widest_on_machine();
  const auto* name = std::find(std::begin(kNames), std::end(kNames), cap);
  if (name == std::end(kNames)) {
    throw InputError("PQACCEL_SIMD is '" + std::string(cap) +
                     "'; set it to portable, avx2 or avx512, or unset it");
  }
  return std::min(static_cast<VectorUnit>(name - kNames), widest_on_machine());
}

VectorUnit active_vector_unit() {
  if (scoped_unit != nullptr) return *scoped_unit;
  static const VectorUnit unit = widest_vector_unit(std::getenv("PQACCEL_SIMD"));
  return unit;
}

std::string_view vector_unit() { return name_of(active_vector_unit()); }

ScopedVectorUnit::ScopedVectorUnit(VectorUnit unit) : unit_(unit), outer_(scoped_unit) {
  if (unit > widest_on_machine()) {
    throw InputError("this processor has no " + std::string(name_of(unit)));
  }
  scoped_unit = &unit_;
}

ScopedVectorUnit::~ScopedVectorUnit() { scoped_unit = outer_; }

}  // namespace pqaccel::model
