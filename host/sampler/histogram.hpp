#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <unordered_map>

namespace pqaccel {

// Counts of 32-bit values, in memory that grows with their spread and not with their number.
class Histogram {
 public:
  // Twice what a sigma of 2^20 reaches. More is an InputError.
  static constexpr size_t kMaxSpread = size_t{1} << 25;

  void add(int32_t value, uint64_t count);

  // Visits the values that occurred, lowest first.
  void for_each(const std::function<void(int32_t value, uint64_t count)>& visit) const;

 private:
  static constexpr unsigned kPageBits = 10;
  static constexpr int32_t kPageValues = 1 << kPageBits;

  std::unordered_map<int32_t, std::array<uint64_t, kPageValues>> pages_;
};

}  // namespace pqaccel
