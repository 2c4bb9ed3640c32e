// Sigma 215.
#include "rtl/designs/rejection_vectors.hpp"

namespace pqaccel::rtl {

model::RejectionPlan plan_of_design() { return bench::rough_ziggurat(215); }

}  // namespace pqaccel::rtl
