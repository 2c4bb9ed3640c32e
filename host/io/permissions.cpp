#include "host/io/permissions.hpp"

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>

namespace pqaccel {
namespace {

constexpr const char* kAccessList = "system.posix_acl_access";

// A file system such as FAT gives all files one mode, and refuses any other.
bool change_mode(int descriptor, const struct stat& status, mode_t allowed) {
  const mode_t before = status.st_mode & ALLPERMS;
  if ((before & allowed) == before || fchmod(descriptor, before & allowed) == 0) return true;
  return errno == EPERM || errno == ENOTSUP;
}

}  // namespace

bool narrow_to_replaced(int descriptor, const std::string& replaced) {
  struct stat old {
  }, fresh{};
  if (stat(replaced.c_str(), &old) != 0) return true;
  if (fstat(descriptor, &fresh) != 0) return false;
  // Under another group or an access list, the same bits would admit other people.
  const bool same_people =
      (old.st_gid == fresh.st_gid || fchown(descriptor, fresh.st_uid, old.st_gid) == 0) &&
      getxattr(replaced.c_str(), kAccessList, nullptr, 0) <= 0 &&
      fgetxattr(descriptor, kAccessList, nullptr, 0) <= 0;
  return change_mode(descriptor, fresh, old.st_mode & (same_people ? ACCESSPERMS : S_IRWXU));
}

bool make_private_if_empty(int descriptor) {
  struct stat status {};
  if (fstat(descriptor, &status) != 0) return false;
  if (!S_ISREG(status.st_mode) || status.st_size != 0 || status.st_uid != geteuid()) return true;
  return change_mode(descriptor, status, S_IRWXU);
}

}  // namespace pqaccel
