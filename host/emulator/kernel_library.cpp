#include "host/emulator/kernel_library.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace pqaccel::emulator {
namespace {

// The descriptor stays open: if its number were reused, dlopen would return this library again.
void* load_from_memory(std::string_view object) {
  if (object.substr(0, 4) != "\177ELF") throw Fault("its bitstream is not emulation code");
  const int descriptor = memfd_create("pqaccel-kernels", MFD_CLOEXEC);
  std::string problem;
  if (descriptor < 0 ||
      write(descriptor, object.data(), object.size()) != static_cast<ssize_t>(object.size())) {
    problem = std::strerror(errno);
  } else {
    const std::string path = "/proc/self/fd/" + std::to_string(descriptor);
    if (void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) return library;
    problem = dlerror();
  }
  if (descriptor >= 0) close(descriptor);
  throw Fault("its kernels do not load: " + problem);
}

void* library_for(const std::string& uuid, std::string_view object) {
  static std::mutex mutex;
  static auto* libraries = new std::map<std::string, void*>;
  const std::lock_guard lock(mutex);
  void*& library = (*libraries)[uuid];
  if (library == nullptr) library = load_from_memory(object);
  return library;
}

}  // namespace

std::vector<KernelTop*> load_kernels(const Design& design, std::string_view shared_object) {
  void* library = library_for(design.uuid, shared_object);
  std::vector<KernelTop*> tops;
  for (const UnitDesign& unit : design.units) {
    tops.push_back(reinterpret_cast<KernelTop*>(dlsym(library, unit.kernel.c_str())));
    if (tops.back() == nullptr) throw Fault("it lists " + unit.kernel + " but has no code for it");
  }
  return tops;
}

}  // namespace pqaccel::emulator
