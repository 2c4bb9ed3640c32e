#pragma once

#include "host/run/backend.hpp"

namespace pqaccel {

// The cores that this process may run on.
unsigned available_cores();

// threads = 0 means one per core.
std::unique_ptr<Backend> open_cpu_backend(unsigned threads);

}  // namespace pqaccel
