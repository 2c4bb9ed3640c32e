// Sigma 215.73.
#include "rtl/designs/rejection_vectors.hpp"

namespace pqaccel::rtl {

model::RejectionPlan plan_of_design() { return bench::rough_bernoulli(254); }

}  // namespace pqaccel::rtl
