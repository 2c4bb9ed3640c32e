#include "host/base/install_tree.hpp"

#include <dlfcn.h>
#include <link.h>

namespace pqaccel {
namespace {

// The program's own entry in the loader's list has no name.
std::filesystem::path running_code() {
  static const char marker = 0;
  Dl_info info;
  link_map* object = nullptr;
  dladdr1(&marker, &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  const bool in_library = object != nullptr && object->l_name[0] != '\0';
  return std::filesystem::canonical(in_library ? object->l_name : "/proc/self/exe");
}

}  // namespace

const std::filesystem::path& install_root() {
  static const std::filesystem::path root = running_code().parent_path().parent_path();
  return root;
}

}  // namespace pqaccel
