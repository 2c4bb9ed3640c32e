#include "host/emulator/memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

namespace pqaccel::emulator {
namespace {

constexpr size_t kMarginBytes = size_t{16} << 20;
constexpr uint64_t kAlignment = 4096;

// What device memory holds before it is written, so that nothing can rely on zeros.
constexpr uint8_t kUnwritten = 0xa5;

}  // namespace

Pages::Pages(size_t bytes)
    : mapped_bytes_(bytes + 2 * kMarginBytes),
      mapping_(mmap(nullptr, mapped_bytes_, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
  if (mapping_ == MAP_FAILED) throw std::bad_alloc();
  madvise(mapping_, mapped_bytes_, MADV_NOHUGEPAGE);  // or a small buffer would cost megabytes
}

Pages::~Pages() { munmap(mapping_, mapped_bytes_); }

uint8_t* Pages::data() const { return static_cast<uint8_t*>(mapping_) + kMarginBytes; }

Buffer::Buffer(unsigned bank, uint64_t address, size_t size, uint8_t* host_copy)
    : bank(bank),
      address(address),
      size(size),
      device_(size),
      own_host_(host_copy == nullptr ? std::make_unique<Pages>(size) : nullptr),
      host_(host_copy == nullptr ? own_host_->data() : host_copy) {
  std::memset(device() - kGuardBytes, kUnwritten, size + 2 * kGuardBytes);
}

bool Buffer::upload(size_t offset, size_t bytes) {
  if (offset > size || bytes > size - offset) return false;
  std::memcpy(device() + offset, host_ + offset, bytes);
  fresh_upload = true;
  unread_results = false;
  return true;
}

bool Buffer::download(size_t offset, size_t bytes) {
  if (offset > size || bytes > size - offset) return false;
  std::memcpy(host_ + offset, device() + offset, bytes);
  unread_results = false;
  return true;
}

bool Buffer::wiped() const {
  return std::all_of(device(), device() + size, [](uint8_t byte) { return byte == 0; });
}

std::shared_ptr<Buffer> Memory::allocate(unsigned bank, size_t bytes, uint8_t* host_copy) {
  if (bank >= banks_.size() || bytes == 0 || bytes > banks_[bank].bytes) return nullptr;
  const uint64_t span = (bytes + kAlignment - 1) / kAlignment * kAlignment;
  const std::lock_guard lock(mutex_);
  uint64_t address = banks_[bank].base;
  auto next = extents_.lower_bound(address);
  while (next != extents_.end() && next->first < address + span) {
    if (next->second.buffer.expired()) {
      next = extents_.erase(next);
    } else {
      address = (next++)->second.end;
    }
  }
  if (address + span - banks_[bank].base > banks_[bank].bytes) return nullptr;
  auto buffer = std::make_shared<Buffer>(bank, address, bytes, host_copy);
  extents_[address] = {address + span, buffer};
  return buffer;
}

std::shared_ptr<Buffer> Memory::find(uint64_t address) {
  const std::lock_guard lock(mutex_);
  const auto after = extents_.upper_bound(address);
  if (after == extents_.begin()) return nullptr;
  std::shared_ptr<Buffer> buffer = std::prev(after)->second.buffer.lock();
  return buffer && address - buffer->address < buffer->size ? buffer : nullptr;
}

}  // namespace pqaccel::emulator
