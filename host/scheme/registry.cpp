// The table of schemes.
#include "host/base/text.hpp"
#include "host/scheme/scheme.hpp"
#include "host/scheme/tesla.hpp"

namespace pqaccel {

const std::vector<std::unique_ptr<const Scheme>>& all_schemes() {
  static const auto schemes = [] {
    std::vector<std::unique_ptr<const Scheme>> all;
    add_tesla_schemes(all);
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
