#include "host/cli/console.hpp"

#include <sys/ioctl.h>

#include <atomic>
#include <cstdio>
#include <mutex>

#include "host/io/output.hpp"
#include "host/io/output_kind.hpp"

namespace pqaccel::cli {
namespace {

std::recursive_mutex console_mutex;
std::atomic<bool> status_shown{false};

bool in_background() {
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

// A line that wrapped could not be drawn over.
int status_columns() {
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  return (size.ws_col != 0 ? size.ws_col : 80) - 1;
}

}  // namespace

void print(const std::string& text) {
  const std::lock_guard lock(console_mutex);
  erase_status_line();
  Output("-").write_lines(text);
}

void tell(const std::string& message) {
  const std::lock_guard lock(console_mutex);
  erase_status_line();
  std::fprintf(stderr, "pqaccel: %s\n", message.c_str());
}

bool reads_terminal(const std::string& path) {
  return (path == "-" || path == "/dev/stdin") && isatty(STDIN_FILENO) != 0;
}

bool writes_terminal(const std::string& path) { return is_terminal(path); }

void draw_status_line(const std::string& line) {
  const std::lock_guard lock(console_mutex);
  status_shown = !in_background();
  if (status_shown) std::fprintf(stderr, "\r%.*s\033[K", status_columns(), line.c_str());
}

void erase_status_line() {
  const std::lock_guard lock(console_mutex);
  if (status_shown.exchange(false) && !in_background()) std::fputs("\r\033[K", stderr);
}

bool status_line_shown() { return status_shown; }

}  // namespace pqaccel::cli
