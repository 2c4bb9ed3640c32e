// How many items go in one launch.
#pragma once

#include <algorithm>

#include "host/device/driver_module.hpp"
#include "host/device/target.hpp"
#include "host/run/job.hpp"

namespace pqaccel::device {

// One launch runs while the next is packed and sent.
constexpr size_t kLaunchesPerUnit = 2;

// For the records of all launches on one device: 1.9 MiB each with 16 units, and 1 MiB with 30.
constexpr size_t kHostBudgetBytes = size_t{60} << 20;

// A stream on a card has a piece for each of those launches, and a quarter as many spare.
constexpr size_t kCardStreamBytes = kHostBudgetBytes / 3 * 4;

// ML-KEM's kernels take fewer items than this.
constexpr size_t kMaxLaunchItems = size_t{1} << 19;

// An executor may run a kernel that has fewer units than there are executors. Such a guest gets
// small buffers, since the budgets have been shared out.
constexpr size_t kGuestBytes = size_t{64} << 10;

struct LaunchRoom {
  size_t devices;
  size_t units;       // of all kernels on one device
  size_t bank_share;  // of this unit
  bool guest;
};

inline size_t items_per_launch(const Target& target, const LaunchRoom& room, const Job& job) {
  // The bank must also take the executors of every other device, should those fail, and guests.
  const size_t in_bank = room.bank_share / (kLaunchesPerUnit * (room.devices + 1));
  const size_t overhead = job.shared.size() + (kPorts + 1) * kPageBytes;  // rounding and receipt
  const size_t bytes = std::min({in_bank - std::min(in_bank, overhead),
                                 kHostBudgetBytes / (kLaunchesPerUnit * room.units),
                                 target.launch_bytes, room.guest ? kGuestBytes : SIZE_MAX});
  const size_t by_size = bytes / std::max<size_t>(1, job.in_bytes + job.out_bytes);
  const size_t by_work = target.launch_work / std::max<uint64_t>(1, job.work);
  return std::max<size_t>(1, std::min({by_size, by_work, kMaxLaunchItems - 1}));
}

}  // namespace pqaccel::device
