#pragma once

#include "host/scheme/scheme.hpp"

namespace pqaccel {

void add_tesla_schemes(std::vector<std::unique_ptr<const Scheme>>& schemes);

}  // namespace pqaccel
