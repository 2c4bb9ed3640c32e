// Sigma 100.
#include "rtl/designs/rejection_vectors.hpp"

namespace pqaccel::rtl {

model::RejectionPlan plan_of_design() { return bench::kCosacAims.plan(100, 0.3); }

}  // namespace pqaccel::rtl
