#include "host/emulator/card.hpp"

#include <algorithm>
#include <cerrno>
#include <condition_variable>
#include <deque>
#include <optional>
#include <thread>

namespace pqaccel::emulator {
namespace {

// A host that never collects its faults must not fill memory with them.
constexpr size_t kMaxFaults = 256;

std::string member(const char* name, const std::string& json) {
  return std::string(",\"") + name + "\":" + json;
}
std::string number(const char* name, uint64_t value) { return member(name, std::to_string(value)); }
std::string flag(const char* name, bool value) { return member(name, value ? "true" : "false"); }

std::string describe(const Buffer& buffer) {
  return number("bank", buffer.bank) + number("address", buffer.address) +
         number("bytes", buffer.size);
}

}  // namespace

// A compute unit: a thread, started at first use, that runs its tasks in order.
class Card::Unit {
 public:
  Unit(UnitDesign design, KernelTop* top) : design(std::move(design)), top(top) {}

  ~Unit() {
    if (!thread_.joinable()) return;
    push(nullptr);
    thread_.join();
  }

  void push(std::function<void()> task) {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
    if (!thread_.joinable()) thread_ = std::thread([this] { work(); });
    queued_.notify_one();
  }

  const UnitDesign design;
  KernelTop* const top;
  std::atomic<unsigned> in_flight{0};

 private:
  void work() {
    for (;;) {
      std::unique_lock lock(mutex_);
      queued_.wait(lock, [&] { return !tasks_.empty(); });
      const std::function<void()> task = std::move(tasks_.front());
      tasks_.pop_front();
      lock.unlock();
      if (!task) return;
      task();
    }
  }

  std::mutex mutex_;
  std::condition_variable queued_;
  std::deque<std::function<void()>> tasks_;
  std::thread thread_;
};

Card::Card(unsigned index, std::string folder) : folder_(std::move(folder), index) {}

Card::~Card() { units_.clear(); }

int Card::load(const Design& design, const std::vector<KernelTop*>& tops) {
  const std::lock_guard lock(mutex_);
  const bool running = std::any_of(units_.begin(), units_.end(),
                                   [](const auto& unit) { return unit->in_flight != 0; });
  if (folder_.injects("foreign")) return -EINVAL;
  if (design.uuid != uuid_ && (running || !contexts_.empty())) return -EBUSY;
  if (!folder_.program(design.uuid)) return -EBUSY;
  if (design.uuid == uuid_) return 0;
  uuid_ = design.uuid;
  memory_ = std::make_shared<Memory>(design.banks);
  units_.clear();
  for (size_t i = 0; i < tops.size(); ++i) {
    units_.push_back(std::make_unique<Unit>(design.units[i], tops[i]));
  }
  return 0;
}

std::vector<Card::Context>::iterator Card::find_context(Client client, unsigned unit) {
  return std::find_if(contexts_.begin(), contexts_.end(), [&](const Context& context) {
    return context.client == client && context.unit == unit;
  });
}

int Card::open_context(Client client, const std::string& uuid, unsigned unit, bool shared) {
  const std::lock_guard lock(mutex_);
  if (uuid != uuid_ || (unit != kNoUnit && unit >= units_.size())) return -EINVAL;
  for (const Context& other : contexts_) {
    if (other.unit == unit && !(shared && other.shared)) return -EBUSY;
  }
  if (!folder_.hold(uuid)) return -EBUSY;
  contexts_.push_back({client, unit, shared});
  return 0;
}

int Card::close_context(Client client, unsigned unit) {
  const std::lock_guard lock(mutex_);
  const auto context = find_context(client, unit);
  if (context == contexts_.end()) return -EINVAL;
  contexts_.erase(context);
  if (contexts_.empty()) folder_.release();
  return 0;
}

void Card::close_all_contexts(Client client) {
  const std::lock_guard lock(mutex_);
  const auto own = [&](const Context& context) { return context.client == client; };
  contexts_.erase(std::remove_if(contexts_.begin(), contexts_.end(), own), contexts_.end());
  if (contexts_.empty()) folder_.release();
}

std::shared_ptr<Buffer> Card::allocate(unsigned bank, size_t bytes, uint8_t* host_copy) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<Buffer> buffer = memory_ ? memory_->allocate(bank, bytes, host_copy) : nullptr;
  if (buffer) folder_.log("allocate", describe(*buffer));
  return buffer;
}

int Card::sync(Buffer& buffer, bool to_device, size_t offset, size_t bytes) {
  if (!(to_device ? buffer.upload(offset, bytes) : buffer.download(offset, bytes))) return -EINVAL;
  if (to_device && folder_.in_use() && buffer.wiped()) folder_.log("wipe", describe(buffer));
  return 0;
}

void Card::note_freed(const Buffer& buffer) {
  if (folder_.in_use()) folder_.log("free", describe(buffer) + flag("wiped", buffer.wiped()));
}

int Card::submit(Client client, const std::vector<unsigned>& units, const uint8_t* registers,
                 size_t register_bytes, std::function<void(bool ok)> on_end) {
  const std::lock_guard lock(mutex_);
  Unit* unit = nullptr;
  for (const unsigned index : units) {
    if (find_context(client, index) == contexts_.end()) return -EINVAL;
    if (unit == nullptr || units_[index]->in_flight < unit->in_flight) unit = units_[index].get();
  }
  if (unit == nullptr) return -EINVAL;

  const Arguments arguments = decode_arguments(unit->design, registers, register_bytes);
  const auto ticket = static_cast<uint32_t>(arguments[kTicket]);
  std::optional<Launch> launch;
  try {
    launch.emplace(unit->design, *memory_, arguments);
  } catch (const Fault& fault) {
    record_fault(ticket, fault.what());
    on_end(false);
    return 0;
  }
  if (folder_.in_use()) {
    folder_.log("launch", member("unit", '"' + unit->design.instance + '"') +
                              number("bank", launch->buffer(kIn).bank) +
                              number("count", arguments[kCount]) +
                              number("in_flight", unit->in_flight + 1) +
                              flag("new_shared", launch->shared_is_new()));
  }
  ++unit->in_flight;
  unit->push(
      [this, unit, ticket, launch = std::move(launch), on_end = std::move(on_end)]() mutable {
        const bool ok = run(*launch, unit->top, ticket);
        launch.reset();  // so that the host finds the bank free once it frees the buffers
        --unit->in_flight;
        on_end(ok);
      });
  return 0;
}

bool Card::run(Launch& launch, KernelTop* top, uint32_t ticket) {
  try {
    while (folder_.injects("stall")) std::this_thread::sleep_for(std::chrono::milliseconds(2));
    if (folder_.injects("fail")) throw Fault("a failure was injected");
    launch.run(top);
    return true;
  } catch (const std::exception& error) {
    record_fault(ticket, error.what());
  } catch (...) {
    record_fault(ticket, "it threw something that is not a std::exception");
  }
  return false;
}

void Card::record_fault(uint32_t ticket, const std::string& text) {
  const std::lock_guard lock(fault_mutex_);
  if (faults_.size() >= kMaxFaults) faults_.erase(faults_.begin());
  faults_[ticket] = text;
}

std::string Card::take_fault(uint32_t ticket) {
  const std::lock_guard lock(fault_mutex_);
  auto fault = faults_.extract(ticket);
  return fault ? std::move(fault.mapped()) : "";
}

}  // namespace pqaccel::emulator
