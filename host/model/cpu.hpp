// Chooses, at run time, which build of the multi-width code in simd/ to run.
#pragma once

#include <string_view>
#include <vector>

namespace pqaccel::model {

enum class VectorUnit { kPortable, kAvx2, kAvx512 };

std::string_view name_of(VectorUnit unit);

// The units that this machine has, narrowest first, whatever PQACCEL_SIMD says.
std::vector<VectorUnit> available_vector_units();

// The widest available unit that is no wider than the named one. A null or empty name sets no cap;
// an unknown one is an InputError.
VectorUnit widest_vector_unit(const char* cap);

// The unit in use: the widest that the environment variable PQACCEL_SIMD allows.
VectorUnit active_vector_unit();
std::string_view vector_unit();

// Makes an available unit the active one on this thread. A RecordFunction
// keeps the unit that was active when it was made.
class ScopedVectorUnit {
 public:
  explicit ScopedVectorUnit(VectorUnit unit);
  ~ScopedVectorUnit();
  ScopedVectorUnit(const ScopedVectorUnit&) = delete;
  ScopedVectorUnit& operator=(const ScopedVectorUnit&) = delete;

 private:
  VectorUnit unit_;
  const VectorUnit* outer_;
};

// `Routines` is a table of function pointers with one static instance per unit.
template <typename Routines>
const Routines& routines([[maybe_unused]] VectorUnit unit = active_vector_unit()) {
#if defined(__x86_64__)
  if (unit == VectorUnit::kAvx512) return Routines::avx512;
  if (unit == VectorUnit::kAvx2) return Routines::avx2;
#endif
  return Routines::portable;
}

}  // namespace pqaccel::model
