#include "host/device/runtime.hpp"

#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <mutex>
#include <system_error>

#include "host/base/fork.hpp"
#include "host/base/install_tree.hpp"
#include "host/device/cards.hpp"
#include "host/device/launcher.hpp"
#include "host/emulator/hooks.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel::device {
namespace {

constexpr const char* kResetCard = "reset the card with `xrt-smi reset` (or `xbutil reset`)";

struct Process {
  std::mutex mutex;
  std::atomic<const Target*> target{nullptr};  // set once the driver library is loaded
  std::atomic<uint64_t> loader{0};             // the mark of the process that began to load it
  emulator::TakeFault* take_fault = nullptr;
  std::map<HostApi, const DriverModule*> modules;
  std::map<unsigned, std::weak_ptr<OpenDevice>> devices;
};

// Never destroyed: a backend may outlive main().
Process& process() {
  const ForkShield shield;
  static auto* state = new Process;
  return *state;
}

// Libraries stay for life, since XRT's threads run in them.
void* load_library(const std::filesystem::path& path, int scope) {
  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_NODELETE | scope);
  if (handle != nullptr) return handle;
  throw DeviceError(std::string("cannot load the XRT driver (") + dlerror() + "); " +
                    rebuild_advice() + " with the XRT that is installed now");
}

// Loading XRT by its path first makes the modules bind to this one, not the one of their build.
void load_xrt_libraries(const XrtSetup& setup, HostApi api) {
  constexpr const char* kCore = "libxrt_coreutil.so.2";
  const auto wanted = setup.library_folder / kCore;
  const void* loaded = dlopen(kCore, RTLD_NOW | RTLD_NOLOAD);
  if (loaded != nullptr && loaded != dlopen(wanted.c_str(), RTLD_NOW | RTLD_NOLOAD)) {
    throw DeviceError("this process has loaded an XRT other than " + wanted.string() +
                      "; use this backend from a process of its own");
  }
  load_library(wanted, RTLD_GLOBAL);
  if (api != HostApi::kOpenCl) return;
  for (const char* name : {"libxrt++.so.2", "libxilinxopencl.so.2"}) {
    const auto path = setup.library_folder / name;
    if (std::filesystem::exists(path)) load_library(path, RTLD_LOCAL);
  }
}

const DriverModule& module_for(const XrtSetup& setup, HostApi api) {
  const DriverModule*& module = process().modules[api];
  if (module != nullptr) return *module;
  const auto path = module_path(api);
  if (!std::filesystem::exists(path)) {
    throw DeviceError("this program was built without OpenCL; install opencl-headers and " +
                      rebuild_advice() + ", or use --api xrt");
  }
  load_xrt_libraries(setup, api);
  module = static_cast<DriverModule*>(dlsym(load_library(path, RTLD_LOCAL), kDriverModuleSymbol));
  if (module == nullptr) {
    throw DeviceError(path.string() + " is from another version; " + rebuild_advice());
  }
  module->silence();
  return *module;
}

// sw_emu leaves XCL_EMULATION_MODE unset, so that XRT runs the code that it runs for a card.
void set_environment(const Target& target, const XrtSetup& setup, const Image& image) {
  setenv("XILINX_XRT", setup.prefix.c_str(), 1);
  if (target.kind != BackendKind::kHwEmu) {
    unsetenv("XCL_EMULATION_MODE");
    return;
  }
  const auto folder = std::filesystem::absolute(image.path()).parent_path();
  if (!std::filesystem::exists(folder / "emconfig.json")) {
    image.reject("has no emconfig.json beside it");
  }
  setenv("XCL_EMULATION_MODE", "hw_emu", 1);
  setenv("EMCONFIG_PATH", folder.c_str(), 1);
}

// XRT's exit handlers wait for threads that a forked child lacks. Handlers run latest first, so
// one that is added at the fork ends the child before them.
void let_child_exit() {
  on_exit(
      [](int status, void* /*argument*/) {
        if (!is_forked_from_driver()) return;
        std::fflush(nullptr);
        _exit(status);
      },
      nullptr);
}

void load_driver(const Target& target, const XrtSetup& setup, HostApi api, const Image& image) {
  set_environment(target, setup, image);
  module_for(setup, api);
  void* driver = load_library(setup.driver, RTLD_GLOBAL);  // it registers itself with XRT
  process().take_fault =
      reinterpret_cast<emulator::TakeFault*>(dlsym(driver, emulator::kTakeFaultSymbol));
  process().target = &target;
  pthread_atfork(let_child_exit, nullptr, nullptr);
}

// XRT's OpenCL aborts or hangs when it cannot start a thread or allocate on one, so under
// `ulimit -v` the room is made sure of first. Each thread's own heap would reserve 64 MiB of it.
void require_address_space(HostApi api) {
  constexpr size_t kThreads = 16, kBufferBytes = size_t{192} << 20;
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return;
  mallopt(M_ARENA_MAX, 1);
  if (api != HostApi::kOpenCl) return;
  pthread_attr_t defaults;
  size_t stack_bytes = 0;
  pthread_attr_init(&defaults);
  pthread_attr_getstacksize(&defaults, &stack_bytes);
  pthread_attr_destroy(&defaults);
  const size_t bytes = kThreads * stack_bytes + kBufferBytes;
  void* room = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (room == MAP_FAILED) {
    throw DeviceError("OpenCL needs " + std::to_string(bytes >> 20) +
                      " MiB of free address space, and `ulimit -v` leaves less; raise that limit, "
                      "or use --api xrt");
  }
  munmap(room, bytes);
}

[[noreturn]] void no_such_device(const OpenDevice& device, const std::string& reason) {
  throw DeviceError("there is no " + device.name() + " that XRT can open (" + reason +
                    "); `pqaccel devices` lists those that --device can name");
}

DevicePlace place_of(const OpenDevice& device) {
  if (device.emulated) return {device.index, {}};
  const BoundCards cards = bound_cards();
  if (device.index >= cards.usable.size()) no_such_device(device, cards.description());
  return {device.index, cards.usable[device.index].address};
}

[[noreturn]] void explain_refusal(const OpenDevice& device, const Image& image,
                                  const std::exception& error) {
  const auto* system = dynamic_cast<const std::system_error*>(&error);
  const int code = system == nullptr ? 0 : std::abs(system->code().value());
  switch (code) {
    case ENODEV:
      no_such_device(device, error.what());
    case EBUSY:
      throw DeviceError(device.name() +
                        " is in use by another process with another xclbin, and was left as it "
                        "is; try again when that process has finished, or pick another --device");
    case EDEADLK:
      throw DeviceError(device.name() + " has a stuck compute unit; " + kResetCard);
    case EOPNOTSUPP:  // an old shell's timestamp differs
      image.reject("was built for a platform other than the one on " + device.name());
    default:
      const std::string fault = device.fault(emulator::kLoadTicket);
      if (code == EINVAL && fault.empty()) {  // which the kernel driver gives for a shell's UUID
        image.reject("was refused by " + device.name() + " (" + error.what() +
                     "), most likely because it was built for another platform than the card's, "
                     "which `xrt-smi examine` shows");
      }
      image.reject("was refused by " + device.name() + " (" +
                   (fault.empty() ? error.what() : fault) + ")");
  }
}

// OpenCL has one error code for every refusal, so the native API is asked for the reason.
void program(OpenDevice& device, const XrtSetup& setup, const Image& image) {
  const DevicePlace place = place_of(device);
  const auto open = [&](const DriverModule& module) {
    return module.open(place, image.bytes().data(), image.bytes().size());
  };
  const DriverModule& chosen = module_for(setup, device.api);
  try {
    try {
      device.module = open(chosen);
    } catch (const std::exception&) {
      if (device.api == HostApi::kOpenCl) open(module_for(setup, HostApi::kXrt));
      throw;
    }
  } catch (const std::exception& error) {
    explain_refusal(device, image, error);
  }
}

}  // namespace

std::string OpenDevice::fault(uint32_t ticket) const {
  char text[1024] = "";
  if (process().take_fault != nullptr) process().take_fault(index, ticket, text, sizeof text);
  return text;
}

std::string OpenDevice::remedy() const {
  return emulated ? "check the kernel in C simulation, with `make test` in pqaccel's source"
                  : kResetCard;
}

bool is_forked_from_driver() { return process().loader != 0 && process().loader != process_mark(); }

void require_not_forked() {
  if (!is_forked_from_driver()) return;
  throw DeviceError(
      "this process was forked after XRT was loaded, and XRT's threads do not survive that; "
      "start a new process, or fork before opening a device");
}

void require_same_target(const Target& target) {
  const Target* loaded = process().target;
  if (loaded != nullptr && loaded != &target) {
    throw DeviceError(std::string("this process has used ") + loaded->backend +
                      ", and XRT takes one kind of device for a process's life; run " +
                      target.backend + " in another process");
  }
  require_not_forked();
}

std::string loaded_uuids(const Target& target, unsigned index) {
  if (process().target != nullptr) {
    require_not_forked();
    const std::lock_guard lock(process().mutex);
    if (const auto held = process().devices[index].lock()) return held->uuid;
  }
  std::string text;
  if (emulator_stands_in()) {
    const std::filesystem::path folder = std::getenv(emulator::kCardFolderVariable);
    std::ifstream(folder / ("device" + std::to_string(index) + ".uuid")) >> text;
  } else if (target.kind == BackendKind::kFpga) {
    const BoundCards cards = bound_cards();
    if (index < cards.usable.size()) text = cards.usable[index].loaded;
  }
  return text;
}

std::shared_ptr<OpenDevice> open_device(const Target& target, const XrtSetup& setup, HostApi api,
                                        unsigned index, const Image& image) {
  require_address_space(api);
  // Before the lock, so that a child forked while it is held is refused and does not wait.
  require_not_forked();
  process().loader = process_mark();
  const std::lock_guard lock(process().mutex);
  require_same_target(target);
  if (process().target == nullptr) load_driver(target, setup, api, image);

  const bool stuck = has_unfinished_launch(index);
  if (auto held = process().devices[index].lock()) {
    if (stuck) {
      throw DeviceError(held->name() + " is still running a launch that this process gave up on; " +
                        "restart the program, and if that recurs, " + held->remedy());
    }
    if (held->uuid == image.uuid() && held->api == api) return held;
    throw DeviceError(held->name() +
                      " is open in this process with another xclbin or API; close that backend "
                      "first, or use another device");
  }
  const bool emulated = setup.emulator || target.kind != BackendKind::kFpga;
  const auto close = [](OpenDevice* device) {
    if (!is_forked_from_driver()) delete device;  // the parent still has it open
  };
  std::shared_ptr<OpenDevice> device(new OpenDevice{index, api, image.uuid(), emulated, {}}, close);
  program(*device, setup, image);
  process().devices[index] = device;
  return device;
}

}  // namespace pqaccel::device
