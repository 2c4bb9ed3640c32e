#include "host/model/checkable.hpp"

#include <memory>
#include <mutex>

#include "host/model/cpu.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel::model {
namespace {

struct Twins {
  struct State {
    std::function<RecordFunction()> make;
    RecordFunction active, portable;
    std::mutex mutex;
  };
  std::shared_ptr<State> state = std::make_shared<State>();

  void operator()(const uint8_t* in, uint8_t* out, size_t count) const {
    state->active(in, out, count);
  }
};

}  // namespace

RecordFunction checkable(std::function<RecordFunction()> make) {
  RecordFunction active = make();
  return checkable(std::move(active), std::move(make));
}

RecordFunction checkable(RecordFunction active, std::function<RecordFunction()> make) {
  Twins twins;
  twins.state->active = std::move(active);
  twins.state->make = std::move(make);
  return twins;
}

const RecordFunction& portable_twin(const RecordFunction& function) {
  const Twins* twins = function.target<Twins>();
  if (twins == nullptr) throw DeviceError("this operation has no portable path to check it with");
  Twins::State& state = *twins->state;
  const std::lock_guard lock(state.mutex);
  if (!state.portable) {
    const ScopedVectorUnit unit(VectorUnit::kPortable);
    state.portable = state.make();
  }
  return state.portable;
}

}  // namespace pqaccel::model
