#pragma once

#include <memory>

#include "host/base/bytes.hpp"
#include "host/model/checkable.hpp"
#include "host/model/cpu.hpp"
#include "host/model/secret.hpp"

namespace pqaccel::model {

// A zeroed plan that is wiped when its last owner lets go.
template <typename Plan>
std::shared_ptr<Plan> make_secret_plan() {
  return std::make_shared<Wiped<Plan>>();
}

// Binds a vector unit's routine to the plan that it works from.
template <typename Plan, typename In, typename Out>
RecordFunction bind_routine(void (*routine)(const Plan&, const In*, Out*, size_t),
                            const std::shared_ptr<Plan>& plan) {
  return [routine, plan](const uint8_t* in, uint8_t* out, size_t count) {
    routine(*plan, reinterpret_cast<const In*>(in), reinterpret_cast<Out*>(out), count);
    wipe_stack();
  };
}

// For a plan that serves every vector unit. One that a unit prepares is made inside checkable().
template <typename Routines, typename Routine, typename Plan>
RecordFunction record_function(Routine Routines::*routine, const std::shared_ptr<Plan>& plan) {
  return checkable([routine, plan] { return bind_routine(routines<Routines>().*routine, plan); });
}

// A copy for a function to own, which is wiped when the function goes.
template <typename Block>
std::shared_ptr<const Block> kept_secret(const Block& block) {
  const auto copy = make_secret_plan<Block>();
  *copy = block;
  return copy;
}

}  // namespace pqaccel::model
