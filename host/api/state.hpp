// What the public classes hide, and the step from a library call to a task.
#pragma once

#include "host/scheme/session.hpp"
#include "pqaccel/pqaccel.hpp"

namespace pqaccel {

struct Key::State : RawKey {};

struct Accelerator::State : Session {
  using Session::Session;

  // Runs the items; the first with an error makes it an InputError.
  void run(const Scheme& scheme, Op op, const RawKey* key, std::vector<Item>& items);
};

}  // namespace pqaccel
