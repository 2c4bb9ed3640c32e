// The entry points through which XRT 2.13 drives a device, passed on to the emulated Card. XRT's
// own ready-made `system` and `device` classes, linked in from its archives, call them.
#include <ert.h>
#include <xrt.h>

#include <condition_variable>
#include <cstdio>
#include <cstring>
#include <utility>

#include "host/emulator/card.hpp"
#include "host/emulator/hooks.hpp"
#include "host/emulator/kernel_library.hpp"
#include "host/emulator/xrt_2_13/read_design.hpp"

// XRT exports these, but does not install their headers.
namespace xrt_core {
class device {
 public:
  void register_axlf(const axlf* top);
};
std::shared_ptr<device> get_userpf_device(void* handle, unsigned index);
}  // namespace xrt_core

namespace pqaccel::emulator {
namespace {

// Cards outlive their handles, as OpenCL opens and closes them freely, and are never destroyed,
// as a stuck unit's thread cannot be joined.
Card& card_at(unsigned index) {
  static const std::array<Card*, kDeviceCount> cards = [] {
    const char* folder = std::getenv(kCardFolderVariable);
    std::array<Card*, kDeviceCount> made{};
    for (unsigned i = 0; i < kDeviceCount; ++i) made[i] = new Card(i, folder ? folder : "");
    return made;
  }();
  return *cards.at(index);
}

// A counter, so that a launch that ends before anyone waits is not missed.
class EndedLaunches {
 public:
  void add() {
    const std::lock_guard lock(mutex_);
    ++count_;
    changed_.notify_all();
  }

  bool take(std::chrono::milliseconds timeout) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, timeout, [&] { return count_ != 0; });
    return std::exchange(count_, 0) != 0;
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  size_t count_ = 0;
};

// A buffer in a bank, or one in host memory that holds a command.
struct BufferObject {
  unsigned flags = 0;
  size_t size = 0;
  std::shared_ptr<Buffer> data;
  std::shared_ptr<std::vector<uint32_t>> command;
};

class Handle {
 public:
  explicit Handle(unsigned index) : card(card_at(index)) {}

  Card& card;
  std::shared_ptr<xrt_core::device> core;
  std::shared_ptr<EndedLaunches> ended = std::make_shared<EndedLaunches>();

  unsigned allocate(size_t size, unsigned flags, void* host_copy) {
    BufferObject object{flags, size, nullptr, nullptr};
    if ((flags & XCL_BO_FLAGS_EXECBUF) != 0) {
      object.command = std::make_shared<std::vector<uint32_t>>(size / sizeof(uint32_t));
    } else {
      object.data =
          card.allocate(flags & XRT_BO_FLAGS_MEMIDX_MASK, size, static_cast<uint8_t*>(host_copy));
      if (!object.data) return NULLBO;
    }
    const std::lock_guard lock(mutex_);
    objects_[++last_id_] = std::move(object);
    return last_id_;
  }

  BufferObject find(unsigned id) {
    const std::lock_guard lock(mutex_);
    return objects_.at(id);
  }

  void free(unsigned id) {
    const std::lock_guard lock(mutex_);
    const auto object = objects_.extract(id);
    if (object && object.mapped().data) card.note_freed(*object.mapped().data);
  }

 private:
  std::mutex mutex_;
  std::map<unsigned, BufferObject> objects_;
  unsigned last_id_ = 0;
};

Handle& handle_of(xclDeviceHandle handle) { return *static_cast<Handle*>(handle); }

// XRT calls some entry points from destructors, so none may throw.
template <typename Result, typename Call>
Result or_on_error(Result error, Call&& call) {
  try {
    return call();
  } catch (const std::exception&) {
    return error;
  }
}

int load(Handle& handle, const axlf* xclbin) {
  try {
    const Design design = read_design(xclbin);
    const int status = handle.card.load(design, load_kernels(design, bitstream_of(xclbin)));
    if (status == 0) handle.core->register_axlf(xclbin);
    return status;
  } catch (const std::exception& error) {
    handle.card.record_fault(kLoadTicket, error.what());
    return -EINVAL;
  }
}

// A packet is a header, one mask word for every 32 units, then the unit's registers.
int execute(Handle& handle, const std::shared_ptr<std::vector<uint32_t>>& command) {
  if (!command || command->size() * sizeof(uint32_t) < sizeof(ert_start_kernel_cmd)) return -EINVAL;
  const uint32_t* words = command->data();
  const auto* packet = reinterpret_cast<const ert_start_kernel_cmd*>(words);
  const unsigned masks = 1 + packet->extra_cu_masks;
  if (packet->opcode != ERT_START_CU) return -ENOSYS;
  if (packet->count < masks || packet->count >= command->size()) return -EINVAL;

  std::vector<unsigned> units;
  for (unsigned unit = 0; unit < 32 * masks; ++unit) {
    if ((words[1 + unit / 32] >> unit % 32 & 1) != 0) units.push_back(unit);
  }
  const auto on_end = [command, ended = handle.ended](bool ok) {
    const uint32_t state = ok ? ERT_CMD_STATE_COMPLETED : ERT_CMD_STATE_ERROR;
    __atomic_store_n(command->data(), (command->front() & ~0xfU) | state, __ATOMIC_RELEASE);
    ended->add();
  };
  return handle.card.submit(&handle, units, reinterpret_cast<const uint8_t*>(words + 1 + masks),
                            (packet->count - masks) * sizeof(uint32_t), on_end);
}

}  // namespace

extern "C" {

unsigned xclProbe() { return kDeviceCount; }

unsigned xclVersion() { return 2; }

xclDeviceHandle xclOpen(unsigned index, const char* /*log*/, xclVerbosityLevel /*level*/) {
  return or_on_error<xclDeviceHandle>(nullptr, [&] {
    auto handle = std::make_unique<Handle>(index);
    handle->core = xrt_core::get_userpf_device(handle.get(), index);
    return handle.release();
  });
}

void xclClose(xclDeviceHandle handle) {
  handle_of(handle).card.close_all_contexts(handle);
  delete &handle_of(handle);
}

int xclGetDeviceInfo2(xclDeviceHandle /*handle*/, xclDeviceInfo2* info) {
  *info = {};
  std::snprintf(info->mName, sizeof info->mName, "pqaccel_emulator");
  info->mDataAlignment = 4096;
  info->mDMAThreads = 1;
  info->mDDRSize = size_t{16} << 30;  // only a bound for OpenCL: the xclbin sizes the banks
  info->mDDRBankCount = 1;
  return 0;
}

int xclLoadXclBin(xclDeviceHandle handle, const axlf* xclbin) {
  return load(handle_of(handle), xclbin);
}

int xclOpenContext(xclDeviceHandle handle, const xuid_t uuid, unsigned unit, bool shared) {
  return or_on_error(-EIO, [&] {
    return handle_of(handle).card.open_context(handle, uuid_text(uuid), unit, shared);
  });
}

int xclCloseContext(xclDeviceHandle handle, const xuid_t /*uuid*/, unsigned unit) {
  return handle_of(handle).card.close_context(handle, unit);
}

xclBufferHandle xclAllocUserPtrBO(xclDeviceHandle handle, void* host, size_t size, unsigned flags) {
  return or_on_error(NULLBO, [&] { return handle_of(handle).allocate(size, flags, host); });
}

xclBufferHandle xclAllocBO(xclDeviceHandle handle, size_t size, int /*unused*/, unsigned flags) {
  return xclAllocUserPtrBO(handle, nullptr, size, flags);
}

void xclFreeBO(xclDeviceHandle handle, xclBufferHandle id) {
  or_on_error(false, [&] {
    handle_of(handle).free(id);
    return true;
  });
}

void* xclMapBO(xclDeviceHandle handle, xclBufferHandle id, bool /*write*/) {
  return or_on_error<void*>(nullptr, [&]() -> void* {
    const BufferObject object = handle_of(handle).find(id);
    if (object.data) return object.data->host();
    return object.command->data();
  });
}

int xclUnmapBO(xclDeviceHandle /*handle*/, xclBufferHandle /*id*/, void* /*address*/) { return 0; }

int xclGetBOProperties(xclDeviceHandle handle, xclBufferHandle id, xclBOProperties* properties) {
  return or_on_error(-ENOENT, [&] {
    const BufferObject object = handle_of(handle).find(id);
    *properties = {id, object.flags, object.size, object.data ? object.data->address : 0, 0};
    return 0;
  });
}

int xclSyncBO(xclDeviceHandle handle, xclBufferHandle id, xclBOSyncDirection direction, size_t size,
              size_t offset) {
  return or_on_error(-EIO, [&] {
    const BufferObject object = handle_of(handle).find(id);
    const bool to_device = direction == XCL_BO_SYNC_BO_TO_DEVICE;
    return object.data ? handle_of(handle).card.sync(*object.data, to_device, offset, size)
                       : -EINVAL;
  });
}

int xclExecBuf(xclDeviceHandle handle, xclBufferHandle id) {
  return or_on_error(
      -EINVAL, [&] { return execute(handle_of(handle), handle_of(handle).find(id).command); });
}

int xclExecWait(xclDeviceHandle handle, int milliseconds) {
  const std::shared_ptr<EndedLaunches> ended = handle_of(handle).ended;
  return ended->take(std::chrono::milliseconds(milliseconds)) ? 1 : 0;
}

void pqaccel_emulator_take_fault(unsigned device, uint32_t ticket, char* text, size_t capacity) {
  const std::string fault = device < kDeviceCount ? card_at(device).take_fault(ticket) : "";
  std::snprintf(text, capacity, "%s", fault.c_str());
}

}  // extern "C"

}  // namespace pqaccel::emulator
