#pragma once

#include "host/model/model.hpp"
#include "kernels/interface/sampler_layout.hpp"

namespace pqaccel::model {

RecordFunction keystream(const layout::KeystreamShared& shared);

}  // namespace pqaccel::model
