#include "host/model/tesla/sets.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace pqaccel {
namespace {

constexpr TeslaSet kSets[] = {
#include "generated/tesla_rows.inc"
};

}  // namespace

layout::TeslaKeygenShared TeslaSet::keygen_shared() const {
  layout::TeslaKeygenShared shared{ring, {}};
  std::fill(std::copy_n(cdt, cdt_entries, shared.cdt), std::end(shared.cdt), UINT64_MAX);
  return shared;
}

const std::vector<const TeslaSet*>& tesla_sets() {
  static const auto sets = [] {
    std::vector<const TeslaSet*> all;
    for (const TeslaSet& set : kSets) all.push_back(&set);
    return all;
  }();
  return sets;
}

const TeslaSet& tesla_set(std::string_view name) {
  for (const TeslaSet& set : kSets) {
    if (set.name == name) return set;
  }
  throw std::out_of_range("no Ring-TESLA set is named " + std::string(name));
}

}  // namespace pqaccel
