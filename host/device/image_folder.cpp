#include "host/device/image_folder.hpp"

#include <algorithm>
#include <tuple>

#include "host/base/install_tree.hpp"
#include "host/device/image.hpp"

namespace pqaccel::device {

std::set<std::string> image_paths(const Target& target) {
  std::set<std::string> paths;
  std::error_code ignored;
  for (const auto& entry :
       std::filesystem::directory_iterator(xclbin_folder() / target.name, ignored)) {
    if (entry.path().extension() == ".xclbin") paths.insert(entry.path());
  }
  return paths;
}

std::string choose_image(const Target& target, const Need& need, std::string loaded) {
  const std::string of_family =
      xclbin_folder() / target.name / (std::string(need.family) + ".xclbin");
  std::string chosen = of_family;
  if (need.kernel.empty()) return chosen;
  loaded.erase(std::remove(loaded.begin(), loaded.end(), '-'), loaded.end());
  std::tuple<bool, size_t, bool> best{};
  for (const std::string& path : image_paths(target)) {
    try {
      const Image image(target, path, false, Image::kTablesOnly);
      const std::tuple merit(loaded.find(image.uuid()) != std::string::npos,
                             image.units_of(need.kernel).size(), path == of_family);
      if (merit > best) std::tie(best, chosen) = std::tie(merit, path);
    } catch (const DeviceError&) {
      continue;  // `pqaccel devices` says what is wrong with it
    }
  }
  return chosen;
}

}  // namespace pqaccel::device
