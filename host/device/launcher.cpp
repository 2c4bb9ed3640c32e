#include "host/device/launcher.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <list>
#include <mutex>

#include "host/base/interrupt.hpp"
#include "host/base/timeline.hpp"
#include "host/device/launch_state.hpp"
#include "host/emulator/hooks.hpp"
#include "kernels/interface/launch.hpp"

namespace pqaccel::device {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kInterruptCheck{50};

// A launch that is given up on has this long from its start to end, so that the wipe comes last.
constexpr std::chrono::seconds kGrace{1};

PortSizes sizes_for(const Job& job, size_t items) {
  return {job.shared.size(), items * job.in_bytes, items * job.out_bytes + sizeof(layout::Receipt)};
}

// The count starts at random, so that a receipt left in a bank by another process does not pass.
uint32_t next_ticket() {
  static std::atomic<uint32_t> last = [] {
    uint32_t start = 0;
    fill_from_os(reinterpret_cast<uint8_t*>(&start), sizeof start);
    return start;
  }();
  const uint32_t ticket = ++last;
  return ticket == emulator::kLoadTicket ? ++last : ticket;
}

uint32_t words(size_t bytes) { return static_cast<uint32_t>(bytes / layout::kWordBytes); }

}  // namespace

struct Launcher::Resources {
  std::shared_ptr<OpenDevice> device;
  std::shared_ptr<LaunchState> state = std::make_shared<LaunchState>();
  PortSizes sizes{};
  std::unique_ptr<Channel> channel;

  void wipe_buffers() const {
    for (const Port port : {kShared, kIn, kOut}) {
      wipe(channel->host(port), sizes[port]);
      try {
        channel->upload(port, sizes[port]);
      } catch (const std::exception&) {
        // The device is gone, and the launch that found that out has reported it.
      }
    }
  }
};

namespace {

// Keeps what running launches use: XRT crashes or hangs if it is freed under them.
class Abandoned {
 public:
  static Abandoned& instance() {
    static auto* abandoned = new Abandoned;
    return *abandoned;
  }

  void add(std::unique_ptr<Launcher::Resources> resources) {
    const std::lock_guard lock(mutex_);
    launches_.push_back(std::move(resources));
    if (!exit_hooked_) exit_hooked_ = on_exit(leave_early, nullptr) == 0;
  }

  // Returns the devices of those that still run.
  std::vector<unsigned> free_ended() {
    const std::lock_guard lock(mutex_);
    std::vector<unsigned> busy;
    launches_.remove_if([&](const auto& launch) {
      const bool ended = !launch->state->running();
      if (ended) launch->wipe_buffers();
      if (!ended) busy.push_back(launch->device->index);
      return ended;
    });
    return busy;
  }

 private:
  // XRT's exit handlers would wait for the launch for ever. This one, registered later, runs first.
  static void leave_early(int status, void* /*argument*/) {
    if (instance().free_ended().empty()) return;
    std::fflush(nullptr);
    _exit(status);
  }

  std::mutex mutex_;
  std::list<std::unique_ptr<Launcher::Resources>> launches_;
  bool exit_hooked_ = false;
};

}  // namespace

Launcher::Launcher(std::shared_ptr<OpenDevice> device, const ComputeUnit& unit, const Job& job,
                   size_t items)
    : resources_(std::make_unique<Resources>()), where_(unit.instance + " on " + device->name()) {
  const timeline::Span span("allocate");
  resources_->device = std::move(device);
  resources_->sizes = sizes_for(job, items);
  size_t total = 0;
  for (size_t& bytes : resources_->sizes) {
    bytes = std::max<size_t>(1, (bytes + kPageBytes - 1) / kPageBytes) * kPageBytes;
    total += bytes;
  }
  try {
    resources_->channel = resources_->device->module->open_channel(
        unit.xrt_name(), resources_->sizes, [state = resources_->state](bool ok) {
          state->set(ok ? LaunchState::kEnded : LaunchState::kFailed);
        });
  } catch (const std::bad_alloc&) {
    throw DeviceError("the memory bank of " + where_ + " has no room for " + std::to_string(total) +
                      " bytes; stop other users of the card, or link the kernel to a larger bank");
  } catch (const std::exception& error) {
    throw DeviceError("cannot open " + where_ + " (" + error.what() +
                      "); another process may hold or have reprogrammed it, so try again");
  }
}

Launcher::~Launcher() {
  const timeline::Span span("wipe");
  const bool running = resources_->state->wait_until(started_ + kGrace) == LaunchState::kRunning;
  resources_->wipe_buffers();
  if (running) Abandoned::instance().add(std::move(resources_));
}

bool Launcher::can_run(const Job& job, size_t items) const {
  const PortSizes needed = sizes_for(job, items);
  return std::equal(needed.begin(), needed.end(), resources_->sizes.begin(), std::less_equal()) &&
         !gave_up_;
}

const OpenDevice& Launcher::device() const { return *resources_->device; }

uint8_t* Launcher::input() { return resources_->channel->host(kIn); }

const uint8_t* Launcher::run(const Job& job, size_t items, double timeout_seconds) {
  throw_if_interrupted();
  Channel& channel = *resources_->channel;
  const PortSizes bytes = sizes_for(job, items);
  const size_t record_bytes = items * job.out_bytes;
  const layout::Receipt expected{next_ticket(), static_cast<uint32_t>(items), 0, {}};
  const auto upload = [&](Port port) {
    const timeline::Span span("to device", {"bytes", bytes[port]});
    channel.upload(port, bytes[port]);
  };
  try {
    if (uploaded_job_ != job.id && !job.shared.empty()) {
      std::memcpy(channel.host(kShared), job.shared.data(), bytes[kShared]);
      upload(kShared);
      uploaded_job_ = job.id;
    }
    if (bytes[kIn] != 0) upload(kIn);
    const timeline::Span span("submit");
    started_ = Clock::now();
    resources_->state->set(LaunchState::kRunning);
    channel.start({words(bytes[kShared]), words(bytes[kIn]), words(record_bytes), expected.count,
                   expected.ticket});
  } catch (const std::exception& error) {
    resources_->state->set(LaunchState::kFailed);
    fail(error.what());
  }

  try {
    timeline::during("wait for kernel", {}, [&] { wait(timeout_seconds); });
  } catch (const Error&) {
    gave_up_ = true;
    timeline::add_launch("unfinished kernel", where_, items, started_, Clock::now());
    throw;
  }
  const Clock::time_point ended = resources_->state->since();
  kernel_time_ = ended - started_;
  uint64_t cycles = 0;
  try {
    cycles = fetch_results(record_bytes, expected);
  } catch (const DeviceError&) {
    timeline::add_launch("kernel", where_, items, started_, ended);
    throw;
  }
  timeline::add_launch("kernel", where_, items, started_, ended, cycles);
  return channel.host(kOut);
}

uint64_t Launcher::fetch_results(size_t record_bytes, const layout::Receipt& expected) {
  const std::string fault = device().fault(expected.ticket);
  if (!fault.empty()) fail(fault);
  if (resources_->state->wait_until({}) == LaunchState::kFailed) fail("XRT reports an error");

  layout::Receipt receipt{};
  try {
    const timeline::Span span("from device", {"bytes", record_bytes + sizeof receipt});
    resources_->channel->download(kOut, record_bytes + sizeof receipt);
  } catch (const std::exception& error) {
    fail(error.what());
  }
  std::memcpy(&receipt, resources_->channel->host(kOut) + record_bytes, sizeof receipt);
  if (receipt.ticket != expected.ticket || receipt.count != expected.count) {
    fail("it ended without writing its receipt");
  }
  return receipt.cycles;
}

void Launcher::wait(double timeout_seconds) {
  using Seconds = std::chrono::duration<double>;
  for (;;) {
    const Seconds left = Seconds(timeout_seconds) - (Clock::now() - started_);
    const auto step = std::chrono::ceil<Clock::duration>(std::min<Seconds>(left, kInterruptCheck));
    if (resources_->state->wait_until(Clock::now() + step) != LaunchState::kRunning) return;
    throw_if_interrupted();
    if (left <= kInterruptCheck) break;
  }
  char limit[32];
  std::snprintf(limit, sizeof limit, "%g", timeout_seconds);
  throw DeviceError("kernel " + where_ + " timed out after " + limit +
                    " s; if it is only slow, raise --timeout, and otherwise " + device().remedy());
}

void Launcher::fail(const std::string& cause) const {
  throw DeviceError("kernel " + where_ + " failed: " + cause + "; " + device().remedy());
}

bool has_unfinished_launch(unsigned device_index) {
  const std::vector<unsigned> busy = Abandoned::instance().free_ended();
  return std::find(busy.begin(), busy.end(), device_index) != busy.end();
}

}  // namespace pqaccel::device
