// The table of schemes.
#include "host/base/text.hpp"
#include "host/scheme/scheme.hpp"

namespace pqaccel {

void add_tesla_schemes(SchemeList& schemes);
[[gnu::weak]] void add_lwe_schemes(SchemeList& schemes);
[[gnu::weak]] void add_ring_lwe_schemes(SchemeList& schemes);
[[gnu::weak]] void add_ml_kem_schemes(SchemeList& schemes);
[[gnu::weak]] void add_ml_dsa_schemes(SchemeList& schemes);

const SchemeList& all_schemes() {
  static const auto schemes = [] {
    SchemeList all;
    for (auto add : {add_tesla_schemes, add_lwe_schemes, add_ring_lwe_schemes, add_ml_kem_schemes,
                     add_ml_dsa_schemes}) {
      if (add != nullptr) add(all);
    }
    return all;
  }();
  return schemes;
}

const Scheme& find_scheme(std::string_view name) {
  std::vector<std::string_view> names;
  for (const auto& scheme : all_schemes()) names.emplace_back(scheme->name());
  return *all_schemes()[choose("scheme", name, names)];
}

}  // namespace pqaccel
