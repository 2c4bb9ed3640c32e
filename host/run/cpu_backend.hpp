#pragma once

#include "host/run/backend.hpp"

namespace pqaccel {

// The cores that this process may run on.
unsigned available_cores();

// threads = 0 means one per core. With `check`, every record is compared with the portable unit's.
std::unique_ptr<Backend> open_cpu_backend(unsigned threads, bool check = false);

}  // namespace pqaccel
