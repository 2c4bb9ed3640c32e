#include <set>

#include "host/device/device_backend.hpp"
#include "host/device/image.hpp"
#include "host/device/xrt_setup.hpp"
#include "host/emulator/hooks.hpp"

namespace pqaccel::device {
namespace {

std::string devices_found(const Target& target, const XrtSetup& setup) {
  const std::string xrt = "XRT " + setup.version + ", ";
  if (setup.emulator) return xrt + std::to_string(emulator::kDeviceCount) + " emulated devices";
  if (target.kind == BackendKind::kHwEmu) return xrt + "Vitis's RTL simulator";
  const std::vector<std::string> cards = bound_cards();
  std::string text =
      xrt + std::to_string(cards.size()) + (cards.size() == 1 ? " card:" : " cards:");
  for (const std::string& address : cards) text += " " + address;
  return text;
}

std::vector<ImageReport> images_of(const Target& target) {
  std::set<std::filesystem::path> paths;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(image_folder(target), ignored)) {
    if (entry.path().extension() == ".xclbin") paths.insert(entry.path());
  }
  std::vector<ImageReport> reports;
  for (const std::filesystem::path& path : paths) {
    ImageReport& report = reports.emplace_back(ImageReport{path.stem(), path, {}, {}});
    try {
      report.kernels = Image(target, report.family, "").kernels();
    } catch (const DeviceError& error) {
      report.problem = error.what();
    }
  }
  return reports;
}

}  // namespace

bool card_present() { return emulator_stands_in() || !bound_cards().empty(); }

std::string missing_for_card(std::string_view family) {
  const Target& target = target_of(BackendKind::kFpga);
  const std::string path = default_image_path(target, family);
  std::error_code error;
  if (std::filesystem::exists(path, error) || error) return find_xrt_setup(target).problem;
  return "the xclbin " + path + " does not exist; " + build_advice(target);
}

std::vector<TargetReport> survey() {
  std::vector<TargetReport> reports;
  for (const Target& target : kTargets) {
    const XrtSetup setup = find_xrt_setup(target);
    TargetReport report{target.kind, false, setup.problem, images_of(target)};
    if (setup.problem.empty()) {
      report.available = !report.images.empty();
      report.detail = devices_found(target, setup);
      if (!report.available) report.detail += "; no xclbin, so " + build_advice(target);
    }
    reports.push_back(std::move(report));
  }
  return reports;
}

}  // namespace pqaccel::device
