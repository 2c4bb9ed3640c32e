#include "host/cli/progress.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <cstdio>

#include "host/base/text.hpp"

namespace pqaccel::cli {

using namespace std::chrono_literals;

Progress::Progress(std::string unit, uint64_t total)
    : unit_(std::move(unit)),
      total_(total),
      on_terminal_(isatty(STDERR_FILENO) != 0),
      next_drawing_(start_ + 500ms) {}

void Progress::advance(uint64_t amount) {
  if (!on_terminal_) return;
  const std::lock_guard lock(mutex_);
  done_ += amount;
  const Clock::time_point now = Clock::now();
  if (now < next_drawing_) return;
  next_drawing_ = now + 100ms;

  const double seconds = std::chrono::duration<double>(now - start_).count();
  std::string line = join(grouped(done_), " ", unit_, ", ", grouped(done_ / seconds), " a second");
  if (total_ != 0 && done_ != 0) {
    constexpr size_t kWidth = 20;
    const double part = std::min(1.0, static_cast<double>(done_) / total_);
    std::string bar(static_cast<size_t>(part * kWidth), '#');
    bar.resize(kWidth, '-');
    line = join("[", bar, "] ", fixed(100 * part, 0), "%, ", fixed(seconds / part - seconds, 0),
                " s left, ", grouped(done_), " ", unit_);
  }
  std::fprintf(stderr, "\r%s\033[K", line.c_str());
  shown_ = true;
}

void Progress::erase() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(shown_, false)) std::fputs("\r\033[K", stderr);
}

std::optional<size_t> ProgressInput::read_some(uint8_t* data, size_t room,
                                               Clock::time_point deadline) {
  const std::optional<size_t> got = input_.read_some(data, room, deadline);
  progress_.advance(got.value_or(0));
  return got;
}

uint64_t total_size(const std::vector<std::string>& paths) {
  uint64_t total = 0;
  for (const std::string& path : paths) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return 0;
    total += status.st_size;
  }
  return total;
}

}  // namespace pqaccel::cli
