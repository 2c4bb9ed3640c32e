#include "host/device/cards.hpp"
#include "host/device/device_backend.hpp"
#include "host/device/image.hpp"
#include "host/device/image_folder.hpp"
#include "host/device/xrt_setup.hpp"
#include "host/emulator/hooks.hpp"

namespace pqaccel::device {
namespace {

std::string devices_found(const Target& target, const XrtSetup& setup) {
  const std::string xrt = "XRT " + setup.version + ", ";
  if (setup.emulator) return xrt + std::to_string(emulator::kDeviceCount) + " emulated devices";
  if (target.kind == BackendKind::kHwEmu) return xrt + "Vitis's RTL simulator";
  return xrt + bound_cards().description();
}

std::vector<ImageReport> images_of(const Target& target) {
  std::vector<ImageReport> reports;
  for (const std::string& path : image_paths(target)) {
    ImageReport& report =
        reports.emplace_back(ImageReport{std::filesystem::path(path).stem(), path, {}, {}});
    try {
      report.kernels = Image(target, path, false, Image::kTablesOnly).kernels();
    } catch (const DeviceError& error) {
      report.problem = error.what();
    }
  }
  return reports;
}

}  // namespace

bool card_present() { return emulator_stands_in() || !bound_cards().usable.empty(); }

std::string missing_for_card(const Need& need) {
  const Target& target = target_of(BackendKind::kFpga);
  try {
    const Image image(target, choose_image(target, need), false, Image::kTablesOnly);
    if (!need.kernel.empty()) image.units_of(need.kernel);
  } catch (const DeviceError& error) {
    return error.what();
  }
  return find_xrt_setup(target).problem;
}

std::vector<std::string> built_kernels(const Options& options) {
  const Target& target = target_of(options.backend);
  if (!options.xclbin.empty())
    return Image(target, options.xclbin, true, Image::kTablesOnly).kernels();
  std::vector<std::string> kernels;
  for (const ImageReport& image : images_of(target)) {
    kernels.insert(kernels.end(), image.kernels.begin(), image.kernels.end());
  }
  return kernels;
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
