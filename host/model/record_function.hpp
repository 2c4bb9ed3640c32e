#pragma once

#include <memory>

#include "host/base/bytes.hpp"
#include "host/model/model.hpp"
#include "host/model/secret.hpp"

namespace pqaccel::model {

// A zeroed plan that is wiped when its last owner lets go.
template <typename Plan>
std::shared_ptr<Plan> make_secret_plan() {
  return std::make_shared<Wiped<Plan>>();
}

// Binds a vector unit's routine to the plan that it works from.
template <typename Plan, typename In, typename Out>
RecordFunction record_function(void (*routine)(const Plan&, const In*, Out*, size_t),
                               const std::shared_ptr<Plan>& plan) {
  return [routine, plan](const uint8_t* in, uint8_t* out, size_t count) {
    routine(*plan, reinterpret_cast<const In*>(in), reinterpret_cast<Out*>(out), count);
    wipe_stack();
  };
}

}  // namespace pqaccel::model
