// Sigma 100, known only to be at least 32.
#include "rtl/designs/rejection_vectors.hpp"

namespace pqaccel::rtl {

model::RejectionPlan plan_of_design() {
  return bench::AimRange{model::RejectionMethod::kGeneric, 32, 100, true}.plan(100, 0.3);
}

}  // namespace pqaccel::rtl
