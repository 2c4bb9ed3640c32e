#include "host/io/input.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <thread>

#include "host/base/interrupt.hpp"
#include "host/base/text.hpp"
#include "host/io/file_ledger.hpp"

namespace pqaccel {
namespace {

bool same_time(const timespec& a, const timespec& b) {
  return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

// Files are stamped from a clock that ticks every few milliseconds, so a second change within the
// tick of the last would not show.
void wait_out_tick(const timespec& stamp) {
  timespec now{};
  while (clock_gettime(CLOCK_REALTIME_COARSE, &now) == 0 && same_time(now, stamp)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace

size_t Input::read(uint8_t* data, size_t room) {
  size_t filled = 0;
  while (filled < room) {
    const size_t got = *read_some(data + filled, room - filled, kNoDeadline);
    if (got == 0) break;
    filled += got;
  }
  return filled;
}

SecretBytes Input::read_all(size_t limit, std::string_view what) {
  SecretBytes bytes;
  for (size_t filled = 0; filled <= limit;) {
    bytes.resize(std::min(limit + 1, 2 * filled + 8192));
    filled += read(bytes.data() + filled, bytes.size() - filled);
    if (filled < bytes.size()) {
      bytes.resize(filled);
      return bytes;
    }
  }
  throw InputError(join(name(), " is too large: ", what, " has at most ", size_text(limit)));
}

FileInput::FileInput(const std::string& path)
    : name_(path == "-" ? "standard input" : printable(path)),
      // O_NONBLOCK: opening a named pipe must not wait where an interrupt cannot end it.
      file_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                        : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (!file_ && path.find("-----BEGIN") != std::string::npos) {
    throw InputError("a key's text was given in place of a file's name; pipe it to --key -");
  }
  if (!file_ || fstat(file_.get(), &opened_) != 0) {
    throw InputError(join("cannot read ", name_, ": ", std::strerror(errno)));
  }
  if (S_ISDIR(opened_.st_mode)) throw InputError(join(name_, " is a folder; name a file"));
  FileLedger::add_input(opened_, name_);
  if (S_ISREG(opened_.st_mode)) {
    wait_out_tick(opened_.st_ctim);
  } else {
    cancelled_ = Descriptor(eventfd(0, EFD_CLOEXEC));
  }
}

// A writer can set the time of modification back, but not that of the last change. That also moves
// when the file is deleted or replaced, which leaves what is open here as it was.
void FileInput::require_unchanged() const {
  struct stat now {};
  if (fstat(file_.get(), &now) == 0 && now.st_size == opened_.st_size &&
      same_time(now.st_mtim, opened_.st_mtim) &&
      (same_time(now.st_ctim, opened_.st_ctim) || now.st_nlink != opened_.st_nlink)) {
    return;
  }
  throw InputError(name_ + " changed while it was being read; try again once nothing writes to it");
}

void FileInput::cancel() {
  if (cancelled_) eventfd_write(cancelled_.get(), 1);
}

bool FileInput::wait(Clock::time_point deadline) {
  pollfd events[] = {
      {file_.get(), POLLIN, 0}, {cancelled_.get(), POLLIN, 0}, {interrupt_descriptor(), POLLIN, 0}};
  int ready = -1;
  while (ready < 0) {
    const int64_t left = std::max<int64_t>(0, (deadline - Clock::now()).count());
    const timespec timeout{left / std::nano::den, left % std::nano::den};
    ready = ppoll(events, std::size(events), deadline == kNoDeadline ? nullptr : &timeout, nullptr);
  }
  if (events[1].revents != 0 || events[2].revents != 0) throw Interrupted();
  return ready != 0;
}

std::optional<size_t> FileInput::read_some(uint8_t* data, size_t room, Clock::time_point deadline) {
  while (true) {
    throw_if_interrupted();
    if (cancelled_ && !wait(deadline)) return std::nullopt;
    const ssize_t got = ::read(file_.get(), data, room);
    if (got >= 0 && S_ISREG(opened_.st_mode)) require_unchanged();
    if (got >= 0) return got;
    if (errno != EINTR && errno != EAGAIN) {
      throw InputError(join("cannot read ", name_, ": ", std::strerror(errno)));
    }
  }
}

void refuse_shared_standard_input(const std::vector<std::string>& paths) {
  if (std::count(paths.begin(), paths.end(), "-") > 1) {
    throw InputError("standard input (-) can be read only once");
  }
}

std::optional<size_t> MemoryInput::read_some(uint8_t* data, size_t room,
                                             Clock::time_point deadline) {
  if (bytes_.empty() && rest_ != nullptr) return rest_->read_some(data, room, deadline);
  const size_t count = std::min(room, bytes_.size());
  std::copy_n(bytes_.data(), count, data);
  bytes_ = bytes_.slice(count, bytes_.size() - count);
  return count;
}

}  // namespace pqaccel
