#pragma once

#include <vector>

#include "pqaccel/samples.hpp"

namespace pqaccel {

struct RowPaths {
  std::optional<std::string> centers, sigmas, syndromes;

  // Those that are given.
  std::vector<std::string> all() const;
};

// Streams rows from text or .npy files of equal length, each one column or one line of numbers.
// Null if there is no path. `wanted` is the number of rows that will be taken, if maybe not all.
std::unique_ptr<RowSource> open_row_files(const RowPaths& paths,
                                          std::optional<uint64_t> wanted = {});

}  // namespace pqaccel
