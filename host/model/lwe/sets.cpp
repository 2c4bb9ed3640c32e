#include "host/model/lwe/sets.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace pqaccel {

const std::vector<LweSet>& lwe_sets() {
  static const std::vector<LweSet> sets = {
#include "generated/lwe_rows.inc"
  };
  return sets;
}

const LweSet& lwe_set(std::string_view name) {
  const auto found = std::find_if(lwe_sets().begin(), lwe_sets().end(),
                                  [&](const LweSet& set) { return set.name == name; });
  if (found == lwe_sets().end()) throw std::out_of_range("no LWE set is " + std::string(name));
  return *found;
}

}  // namespace pqaccel
