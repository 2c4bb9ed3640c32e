// Runs a batch over JSON Lines, from an input to an output, in order and in bounded memory.
#pragma once

#include <functional>

#include "host/cli/batch/line_codec.hpp"
#include "host/io/input.hpp"
#include "host/io/output.hpp"
#include "pqaccel/pqaccel.hpp"

namespace pqaccel {

constexpr size_t kMaxBatchLineBytes = size_t{4} << 20;

// Of the lines answered so far.
struct BatchTotals {
  bool started = false;  // the request was accepted, and the backend opened
  uint64_t answered = 0, invalid = 0, bad = 0;
  std::string first_bad;  // "line N: cause"
  uint64_t first_unanswered_line = 1;
};

// Keeps `totals` up to date, also when it throws, and calls `on_progress` after each write.
void run_json_lines(Accelerator& accelerator, const Request& request, const LineRules& rules,
                    FileInput& input, Output& output, BatchTotals& totals,
                    const std::function<void(size_t lines)>& on_progress);

}  // namespace pqaccel
