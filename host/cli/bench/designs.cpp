#include "host/cli/bench/designs.hpp"

namespace pqaccel {

std::vector<Design> recorded_designs() {
  return {
#include "generated/designs.inc"
  };
}

}  // namespace pqaccel
