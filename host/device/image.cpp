#include "host/device/image.hpp"

#include "host/base/install_tree.hpp"
#include "host/run/backend.hpp"
#include "kernels/interface/launch.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel::device {

std::string build_advice(const Target& target) {
  std::string advice = std::string("build it with `") + target.make_command + "`";
  if (!is_installed()) return advice;
  return advice + " in pqaccel's source, then name it with --xclbin or run `make install`";
}

Image::Image(const Target& target, std::string path, bool named, Reading reading)
    : target_(target), named_(named), path_(std::move(path)) {
  XclbinContents contents;
  try {
    if (reading == kWhole) bytes_ = read_xclbin(path_);
    contents = reading == kWhole ? parse_xclbin(bytes_) : inspect_xclbin(path_);
  } catch (const BadXclbin& problem) {
    reject(problem.what());
  }
  if (contents.target != target.kind) {
    const Target& other = target_of(contents.target);
    reject(std::string("was built for target ") + other.name + " (--backend " + other.backend +
           "), not " + target.name);
  }
  constexpr std::string_view kDigits = "0123456789abcdef";
  for (const unsigned char byte : contents.uuid) uuid_ += {kDigits[byte >> 4], kDigits[byte & 15]};
  for (const ComputeUnit& unit : contents.units) add_unit(unit);
  for (auto& [name, units] : units_) {
    const auto general = units_.find(kernel_for_any_set(name));
    if (general == units_.end() || general->first == name) continue;
    units.insert(units.begin(), general->second.begin(), general->second.end());
  }
  units_of("sha3");  // which the known-answer test needs
}

// A kernel whose name has no version is someone else's, and is left alone.
void Image::add_unit(const ComputeUnit& unit) {
  const size_t suffix = unit.kernel.rfind("_v");
  if (suffix == std::string::npos) return;
  const std::string version = unit.kernel.substr(suffix + 2);
  if (version.empty() || version.find_first_not_of("0123456789") != std::string::npos) return;
  const std::string expected = std::to_string(layout::kInterfaceVersion);
  if (version != expected) {
    reject("has kernel interface version " + version + ", and this program needs version " +
           expected);
  }
  if (unit.bank_share == 0) reject("connects a buffer of " + unit.instance + " to no memory bank");
  units_[unit.kernel.substr(0, suffix)].push_back(unit);
  ++unit_count_;
}

std::vector<std::string> Image::kernels() const {
  std::vector<std::string> names;
  names.reserve(units_.size());
  for (const auto& [name, units] : units_) names.push_back(name);
  return names;
}

const std::vector<ComputeUnit>* Image::find_units(std::string_view kernel) const {
  auto found = units_.find(kernel);
  if (found == units_.end()) found = units_.find(kernel_for_any_set(kernel));
  return found == units_.end() ? nullptr : &found->second;
}

const std::vector<ComputeUnit>& Image::units_of(std::string_view kernel) const {
  if (const auto* units = find_units(kernel)) return *units;
  std::string others;
  for (const std::string& name : kernels()) others += (others.empty() ? " (it has " : ", ") + name;
  reject("has no kernel " + std::string(kernel) + (others.empty() ? "" : others + ")"));
}

void Image::reject(const std::string& problem) const {
  const std::string cause = "the xclbin " + path_ + " " + problem;
  if (!named_) throw DeviceError(cause + "; " + build_advice(target_));
  throw InputError(cause + "; give --xclbin a file built by `" + target_.make_command + "`" +
                   (is_installed() ? " in pqaccel's source" : ""));
}

}  // namespace pqaccel::device
