#pragma once

#include "host/model/model.hpp"
#include "kernels/interface/polymul_layout.hpp"

namespace pqaccel::model {

// The function of the `comba` kernel, by whichever method is fastest on a CPU.
RecordFunction dense_product(const layout::PolymulShared& shared);

// The function of the `sparse` kernel. The terms are public.
RecordFunction sparse_product(const layout::PolymulShared& shared);

}  // namespace pqaccel::model
