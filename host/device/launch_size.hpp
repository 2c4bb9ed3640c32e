// How many items go in one launch.
#pragma once

#include <algorithm>

#include "host/device/driver_module.hpp"
#include "host/device/target.hpp"
#include "host/run/job.hpp"

namespace pqaccel::device {

// One launch runs while the next is packed and sent.
constexpr size_t kLaunchesPerUnit = 2;

// For the records of all launches together: 1 MiB each with 30 units.
constexpr size_t kHostBudgetBytes = size_t{60} << 20;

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
                                 kHostBudgetBytes / (kLaunchesPerUnit * room.units * room.devices),
                                 target.launch_bytes, room.guest ? kGuestBytes : SIZE_MAX});
  const size_t by_size = bytes / std::max<size_t>(1, job.in_bytes + job.out_bytes);
  const size_t by_work = target.launch_work / std::max<uint64_t>(1, job.work);
  return std::max<size_t>(1, std::min(by_size, by_work));
}

}  // namespace pqaccel::device
