// Sigma 1.7, with Falcon-512's least width.
#include "rtl/designs/rejection_vectors.hpp"

namespace pqaccel::rtl {

model::RejectionPlan plan_of_design() {
  return bench::AimRange{model::RejectionMethod::kFalcon, 1.277833697, 1.7, true}.plan(1.7, 0.3);
}

}  // namespace pqaccel::rtl
