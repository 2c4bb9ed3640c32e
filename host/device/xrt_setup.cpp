#include "host/device/xrt_setup.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "host/base/install_tree.hpp"
#include "host/device/cards.hpp"
#include "host/emulator/hooks.hpp"

namespace pqaccel::device {
namespace {

namespace fs = std::filesystem;

constexpr int kOldestMinor = 13;
constexpr const char* kDebianPackages = "apt install libxrt-dev uuid-dev opencl-headers";

struct Installation {
  fs::path root;
  fs::path library_folder;
  int minor = 0;  // of version 2
};

bool present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// The version is in the library's file name. 0 if the folder holds no XRT.
int minor_version_in(const fs::path& folder) {
  std::error_code ignored;
  const std::string name = fs::canonical(folder / "libxrt_coreutil.so.2", ignored).filename();
  int minor = 0;
  return std::sscanf(name.c_str(), "libxrt_coreutil.so.2.%4d", &minor) == 1 ? minor : 0;
}

// In order of preference. A prefix of ours, inherited through XILINX_XRT, holds no XRT and so
// drops out.
std::vector<Installation> installations() {
  std::vector<Installation> found;
  const fs::path roots[] = {environment("XILINX_XRT"), "/opt/xilinx/xrt", PQACCEL_BUILD_XRT_ROOT,
                            "/usr"};
  for (const fs::path& root : roots) {
    if (root.empty()) continue;
    for (const char* folder : {"lib", "lib64", "lib/" PQACCEL_LIBRARY_ARCHITECTURE}) {
      const int minor = minor_version_in(root / folder);
      if (minor != 0) found.push_back({root, root / folder, minor});
    }
  }
  return found;
}

std::string version_of(const Installation& xrt) { return "2." + std::to_string(xrt.minor); }

XrtSetup unavailable(std::string problem) {
  XrtSetup setup;
  setup.problem = std::move(problem);
  return setup;
}

const char* driver_name(const Target& target) {
  return target.kind == BackendKind::kHwEmu ? "libxrt_hwemu.so.2" : "libxrt_core.so.2";
}

XrtSetup emulator_setup(const Target& target) {
  const std::string folder = environment(emulator::kCardFolderVariable);
  if (!folder.empty() && !present(fs::path(folder) / ".")) {
    return unavailable(std::string(emulator::kCardFolderVariable) + " names " + folder +
                       ", which is not a folder; create it, or unset the variable");
  }
  const std::vector<Installation> found = installations();
  const auto xrt = std::find_if(found.begin(), found.end(), [](const Installation& candidate) {
    return candidate.minor == emulator::kAdapterMinorVersion;
  });
  const fs::path prefix = private_folder() / "emulator";
  const fs::path driver = prefix / "lib" / driver_name(target);
  if (xrt != found.end() && present(driver)) {
    return {"", version_of(*xrt), xrt->library_folder, prefix, driver, true};
  }
  const std::string cause = found.empty() ? "XRT is not installed"
                            : xrt == found.end()
                                ? "it has no adapter for XRT " + version_of(found[0])
                                : "it was not built";
  return unavailable("the emulator cannot run: " + cause +
                     "; install XRT 2.13 (on Debian 12 or 13: " + kDebianPackages + ") and " +
                     rebuild_advice() + ", or use --backend cpu");
}

XrtSetup vendor_setup(const Target& target) {
  if (const BoundCards cards = bound_cards();
      target.kind == BackendKind::kFpga && cards.usable.empty()) {
    std::string problem = "no FPGA card was found";
    for (const std::string& clause : cards.unusable) problem += "; " + clause;
    return unavailable(problem +
                       "; check that `xrt-smi examine` (or `xbutil examine`) lists it, or use "
                       "--backend sw_emu or cpu");
  }
  if (target.kind == BackendKind::kHwEmu && environment("XILINX_VITIS").empty()) {
    return unavailable(
        "hw_emu needs Vitis, and XILINX_VITIS is not set; source Vitis's settings64.sh, or use "
        "--backend sw_emu");
  }
  const std::vector<Installation> found = installations();
  if (found.empty() || found[0].minor < kOldestMinor) {
    return unavailable(
        (found.empty() ? "XRT is not installed" : "XRT " + version_of(found[0]) + " is too old") +
        "; install XRT 2.13 or later (AMD's package, or " + kDebianPackages +
        "), and set XILINX_XRT if it is not in /opt/xilinx/xrt");
  }
  const Installation& xrt = found[0];
  const fs::path driver = xrt.library_folder / driver_name(target);
  if (!present(driver)) return unavailable(driver.string() + " is missing; install XRT again");
  // XRT 2.13 looks in PREFIX/lib alone, which is not where Debian puts it.
  const bool needs_forwarders = xrt.minor == kOldestMinor && xrt.library_folder != xrt.root / "lib";
  const fs::path prefix = needs_forwarders ? private_folder() / "system" : xrt.root;
  return {"", version_of(xrt), xrt.library_folder, prefix, driver, false};
}

}  // namespace

XrtSetup find_xrt_setup(const Target& target) {
  const bool emulated = target.kind == BackendKind::kSwEmu || emulator_stands_in();
  XrtSetup setup = emulated ? emulator_setup(target) : vendor_setup(target);
  if (setup.problem.empty() && !present(module_path(HostApi::kXrt))) {
    return unavailable(std::string("this program was built without XRT; install its headers (") +
                       kDebianPackages + ") and " + rebuild_advice());
  }
  return setup;
}

fs::path module_path(HostApi api) {
  return private_folder() / (api == HostApi::kXrt ? "libpqaccel_xrt.so" : "libpqaccel_opencl.so");
}

bool emulator_stands_in() { return !environment(emulator::kCardFolderVariable).empty(); }

}  // namespace pqaccel::device
