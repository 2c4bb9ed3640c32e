#include "host/emulator/card_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "host/emulator/design.hpp"
#include "host/emulator/hooks.hpp"

namespace pqaccel::emulator {
namespace {

// Closing it drops its lock, and so does the death of the process.
class File {
 public:
  explicit File(const std::string& path, int flags = 0)
      : descriptor_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | flags, 0666)) {
    if (descriptor_ >= 0) return;
    throw Fault("cannot open " + path + ", in the folder that " + kCardFolderVariable +
                " names: " + std::strerror(errno));
  }
  ~File() {
    if (descriptor_ >= 0) close(descriptor_);
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  bool lock(int how) const {
    while (flock(descriptor_, how) != 0) {
      if (errno != EINTR) return false;
    }
    return true;
  }

  bool holds(const std::string& text) const {
    std::string found(text.size(), '\0');
    return pread(descriptor_, found.data(), found.size(), 0) > 0 && found == text;
  }

  void put(const std::string& text) const {
    if (write(descriptor_, text.data(), text.size()) == static_cast<ssize_t>(text.size())) return;
    throw Fault(std::string("cannot write in the folder that ") + kCardFolderVariable + " names");
  }

  int keep_open() { return std::exchange(descriptor_, -1); }

 private:
  int descriptor_;
};

}  // namespace

CardFolder::CardFolder(std::string folder, unsigned device)
    : folder_(std::move(folder)), device_(device) {}

std::string CardFolder::path(const char* extension) const {
  return folder_ + "/device" + std::to_string(device_) + "." + extension;
}

bool CardFolder::program(const std::string& uuid) {
  if (!in_use()) return true;
  const File loaded(path("uuid"));
  loaded.lock(LOCK_EX);
  if (loaded.holds(uuid)) return true;
  if (!File(path("lock")).lock(LOCK_EX | LOCK_NB)) return false;
  loaded.put(uuid);
  log("program", "");
  return true;
}

bool CardFolder::hold(const std::string& uuid) {
  if (!in_use() || held_ >= 0) return true;
  const File loaded(path("uuid"));
  loaded.lock(LOCK_EX);
  if (!loaded.holds(uuid)) return false;
  File holders(path("lock"));
  holders.lock(LOCK_SH);
  held_ = holders.keep_open();
  return true;
}

void CardFolder::release() {
  if (held_ >= 0) close(std::exchange(held_, -1));
}

bool CardFolder::injects(const char* fault) const {
  return in_use() && access(path(fault).c_str(), F_OK) == 0;
}

void CardFolder::log(const char* event, const std::string& fields) const {
  if (!in_use()) return;
  File(folder_ + "/events.jsonl", O_APPEND)
      .put(std::string(R"({"event":")") + event + R"(","pid":)" + std::to_string(getpid()) +
           R"(,"device":)" + std::to_string(device_) + fields + "}\n");
}

}  // namespace pqaccel::emulator
