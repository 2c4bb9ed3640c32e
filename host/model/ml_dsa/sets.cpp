#include "host/model/ml_dsa/sets.hpp"

#include <stdexcept>
#include <string>

namespace pqaccel {

const std::vector<MlDsaSet>& ml_dsa_sets() {
  static const std::vector<MlDsaSet> sets = {
#include "generated/ml_dsa_rows.inc"
  };
  return sets;
}

const MlDsaSet& ml_dsa_set(std::string_view name) {
  for (const MlDsaSet& set : ml_dsa_sets()) {
    if (set.name == name) return set;
  }
  throw std::out_of_range("no ML-DSA set is named " + std::string(name));
}

}  // namespace pqaccel
