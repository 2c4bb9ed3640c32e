// The table of schemes.
#include "host/base/text.hpp"
#include "host/scheme/scheme.hpp"

namespace pqaccel {

void add_tesla_schemes(SchemeList& schemes);
void add_lwe_schemes(SchemeList& schemes);
void add_ring_lwe_schemes(SchemeList& schemes);
void add_ml_kem_schemes(SchemeList& schemes);
void add_ml_dsa_schemes(SchemeList& schemes);

const SchemeList& all_schemes() {
  static const auto schemes = [] {
    SchemeList all;
    add_tesla_schemes(all);
    add_lwe_schemes(all);
    add_ring_lwe_schemes(all);
    add_ml_kem_schemes(all);
    add_ml_dsa_schemes(all);
    return all;
  }();
  return schemes;
}

const Scheme& find_scheme(std::string_view name) {
  for (const auto& scheme : all_schemes()) {
    if (scheme->name() == name) return *scheme;
  }
  std::vector<std::string_view> names;
  for (const auto& scheme : all_schemes()) names.emplace_back(scheme->name());
  return *all_schemes()[choose("scheme", name, names)];
}

const Scheme* raw_scheme_of(const Scheme& kem) {
  for (const auto& scheme : all_schemes()) {
    if (scheme->name() == kem.name() + kRawSuffix) return scheme.get();
  }
  return nullptr;
}

}  // namespace pqaccel
