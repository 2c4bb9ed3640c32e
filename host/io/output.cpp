#include "host/io/output.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstring>
#include <filesystem>

#include "host/base/interrupt.hpp"
#include "host/base/spelling.hpp"
#include "host/base/text.hpp"
#include "host/io/output_kind.hpp"
#include "host/io/permissions.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel {
namespace {

constexpr int kFinishLineMilliseconds = 1000;
constexpr int kMaxLinks = 40;  // as in Linux

std::string link_to(int descriptor) { return join("/proc/self/fd/", descriptor); }

std::string folder_of(const std::string& path) {
  return std::filesystem::absolute(path).parent_path();
}

std::string temporary_beside(const std::string& path) {
  static std::atomic<unsigned> count{0};
  return join(folder_of(path), "/.pqaccel-", getpid(), "-", count++);
}

// N for /dev/fd/N, or for a chain of links that leads there, as /dev/stderr does; otherwise -1.
int descriptor_named(const std::string& name) {
  if (name == "-" || name == "/dev/stdout") return STDOUT_FILENO;
  std::error_code end;
  std::filesystem::path path = std::filesystem::absolute(name, end);
  for (int links = 0; !end && links < kMaxLinks; ++links) {
    if (std::filesystem::equivalent(path.parent_path(), "/proc/self/fd", end)) {
      const std::string number = path.filename();
      int descriptor = -1;
      std::from_chars(number.data(), number.data() + number.size(), descriptor);
      return number == join(descriptor) ? descriptor : -1;
    }
    path = path.parent_path() / std::filesystem::read_symlink(path, end);
  }
  return -1;
}

// A pipe, a terminal and some file systems' folders have nothing to sync.
bool sync_to_disk(int descriptor) {
  return fsync(descriptor) == 0 || errno == EINVAL || errno == EROFS;
}

InputError already_exists(const std::string& name) {
  return InputError{
      join(name, " exists; add ", spelled("--force", "the overwrite option"), " to overwrite it")};
}

}  // namespace

bool is_stream(const std::string& path) {
  std::error_code missing;
  return descriptor_named(path) >= 0 || std::filesystem::is_other(path, missing);
}

bool is_terminal(const std::string& path) {
  if (const int named = descriptor_named(path); named >= 0) return isatty(named) != 0;
  std::error_code missing;
  if (!std::filesystem::is_character_file(path, missing)) return false;
  const Descriptor device(open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK));
  return device && isatty(device.get()) != 0;
}

void refuse_key_on_terminal(const std::string& path) {
  if (!is_terminal(path)) return;
  throw InputError("a secret key is not for a terminal; send it to a file or a pipe");
}

bool is_standard_output(const std::string& path) { return descriptor_named(path) == STDOUT_FILENO; }

void Output::check(const std::string& path, bool overwrite) {
  if (path.empty()) throw InputError("the output's name is empty");
  if (is_stream(path)) return;
  std::error_code missing;
  if (std::filesystem::is_directory(path, missing)) {
    throw InputError(printable(path) + " is a folder; name a file");
  }
  if (!overwrite && std::filesystem::exists(std::filesystem::symlink_status(path, missing))) {
    throw already_exists(printable(path));
  }
}

Output::Output(const std::string& path, bool overwrite, Access access, const char* option)
    : name_(is_standard_output(path) ? "standard output" : printable(path)),
      overwrite_(overwrite),
      claim_(path, is_stream(path), option) {
  check(path, overwrite);
  if (is_stream(path)) {
    open_stream(path, access);
    return;
  }
  std::error_code missing;
  path_ = std::filesystem::canonical(path, missing);  // a symbolic link stays one
  if (missing) path_ = path;
  open_temporary(access);
}

Output::~Output() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void Output::open_stream(const std::string& path, Access access) {
  const int named = descriptor_named(path);
  std::error_code missing;
  if (named < 0 || (named > STDERR_FILENO && std::filesystem::is_other(path, missing))) {
    file_ = Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  } else if (fcntl(named, F_GETFD) == 0) {
    // Opened anew, a file would lose its position and that it appends.
    file_ = Descriptor(fcntl(named, F_DUPFD_CLOEXEC, 0));
  } else {
    errno = EBADF;  // it is closed, or closes on exec and so was not handed to this program
  }
  if (!file_ || (access == Access::kOwnerOnly && !make_private_if_empty(file_.get()))) fail();
  if (!widen_pipe(file_.get())) return;
  // A description of our own can be non-blocking, for interrupts, without disturbing the shell's.
  Descriptor own(open(link_to(file_.get()).c_str(), O_WRONLY | O_CLOEXEC | O_NONBLOCK));
  if (own) file_ = std::move(own);
}

void Output::open_temporary(Access access) {
  mode_t mode = access == Access::kOwnerOnly ? 0600 : 0666;
  if (struct stat old{}; stat(path_.c_str(), &old) == 0) mode &= old.st_mode;
  file_ = Descriptor(open(folder_of(path_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
  if (file_) return;
  const std::string name = temporary_beside(path_);
  file_ = Descriptor(open(name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode));
  if (!file_) fail();
  temporary_ = name;
  narrow_to_replaced(file_.get(), path_);  // others can see this one; flush() reports a failure
}

void Output::write_from(ByteView bytes, size_t& written) {
  while (written < bytes.size()) {
    throw_if_interrupted();
    const ssize_t put = ::write(file_.get(), bytes.data() + written, bytes.size() - written);
    if (put >= 0) {
      written += put;
    } else if (errno == EAGAIN) {
      pollfd events[] = {{file_.get(), POLLOUT, 0}, {interrupt_descriptor(), POLLIN, 0}};
      poll(events, std::size(events), -1);
    } else if (errno != EINTR) {
      fail();
    }
  }
}

void Output::write(ByteView bytes) {
  size_t written = 0;
  write_from(bytes, written);
}

void Output::write_lines(ByteView lines) {
  size_t written = 0;
  try {
    write_from(lines, written);
  } catch (const Error&) {
    end_at_a_line(lines, written);
    throw;
  }
}

// Takes the part of a line back from a file, or gives a pipe the rest of it.
void Output::end_at_a_line(ByteView lines, size_t written) {
  const std::string_view text = lines.text();
  const size_t partial = written - (text.substr(0, written).rfind('\n') + 1);
  const off_t end = lseek(file_.get(), 0, SEEK_CUR);
  if (partial != 0 && (end < 0 || ftruncate(file_.get(), end - static_cast<off_t>(partial)) != 0)) {
    fcntl(file_.get(), F_SETPIPE_SZ, 2 * kPipeBytes);
    const size_t line_end = text.find('\n', written) + 1;
    pollfd room{file_.get(), POLLOUT, 0};
    while (written < line_end && poll(&room, 1, kFinishLineMilliseconds) > 0) {
      const ssize_t put = ::write(file_.get(), text.data() + written, line_end - written);
      if (put <= 0) break;
      written += put;
    }
  }
  lines_before_failure_ = std::count(text.begin(), text.begin() + written, '\n');
}

void Output::flush() {
  if (!path_.empty() && !narrow_to_replaced(file_.get(), path_)) fail();
  if (!sync_to_disk(file_.get())) fail();
}

void Output::commit() {
  flush();
  if (path_.empty()) return;
  give_name();
  sync_folder();
}

void Output::commit(SyncGroup& group) {
  struct stat status {};
  // A crash must not leave an empty file in place of an old one.
  if (path_.empty() || stat(path_.c_str(), &status) == 0) flush();
  if (path_.empty()) return;
  give_name();
  if (fstat(file_.get(), &status) != 0) fail();
  group.file_systems_.try_emplace(status.st_dev, std::move(file_));
}

void SyncGroup::sync() {
  for (const auto& [device, file] : std::exchange(file_systems_, {})) {
    if (syncfs(file.get()) == 0) continue;
    throw InputError(join("cannot put the outputs on the disk: ", std::strerror(errno)));
  }
}

// A folder that may be written but not read is synced with all of its file system.
void Output::sync_folder() {
  const Descriptor folder(open(folder_of(path_).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder ? !sync_to_disk(folder.get()) : syncfs(file_.get()) != 0) fail();
}

void Output::give_name() {
  const std::string source = temporary_.empty() ? link_to(file_.get()) : temporary_;
  const auto link_as = [&](const std::string& name) {
    return linkat(AT_FDCWD, source.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
  };
  if (link_as(path_)) {
    if (!temporary_.empty()) unlink(std::exchange(temporary_, {}).c_str());
    return;
  }
  if (errno == EEXIST && !overwrite_) throw already_exists(name_);
  if (temporary_.empty()) {
    const std::string name = temporary_beside(path_);
    if (!link_as(name)) fail();
    temporary_ = name;
  }
  if (rename(temporary_.c_str(), path_.c_str()) != 0) fail();
  temporary_.clear();
}

void Output::fail() const {
  const int code = errno;
  std::string cause = std::strerror(code);
  if (code == EPIPE) cause = "the pipe was closed by its reader";
  if (code == ENOENT) cause = "its folder does not exist";
  if (code == ENOSPC || code == EDQUOT) cause = "the disk is full (no space left); free some room";
  throw InputError(join("cannot write ", name_, ": ", cause));
}

}  // namespace pqaccel
