// Device memory: banks of a fixed size, and buffers whose host and device copies are apart.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>

#include "host/emulator/design.hpp"

namespace pqaccel::emulator {

// Bytes on either side of a launch's output that are checked for stray writes.
constexpr size_t kGuardBytes = 4096;

// Zeroed pages. Unused address space on either side takes a kernel's overrun harmlessly.
class Pages {
 public:
  explicit Pages(size_t bytes);
  ~Pages();
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;

  uint8_t* data() const;

 private:
  size_t mapped_bytes_;
  void* mapping_;
};

class Buffer {
 public:
  // With no `host_copy`, the buffer makes its own.
  Buffer(unsigned bank, uint64_t address, size_t size, uint8_t* host_copy);

  const unsigned bank;
  const uint64_t address;
  const size_t size;

  uint8_t* host() const { return host_; }
  uint8_t* device() const { return device_.data(); }

  // Both return false if the range leaves the buffer.
  bool upload(size_t offset, size_t bytes);
  bool download(size_t offset, size_t bytes);

  bool wiped() const;

  std::atomic<bool> unread_results{false};  // a launch wrote it, and no sync has followed
  std::atomic<bool> fresh_upload{false};    // synced to the device since a launch last read it

 private:
  Pages device_;
  std::unique_ptr<Pages> own_host_;
  uint8_t* host_;
};

class Memory {
 public:
  explicit Memory(std::vector<BankDesign> banks) : banks_(std::move(banks)) {}

  // Null if there is no such bank or it is full. The space is free again when the buffer is gone.
  std::shared_ptr<Buffer> allocate(unsigned bank, size_t bytes, uint8_t* host_copy);

  // The buffer that holds `address`, or null.
  std::shared_ptr<Buffer> find(uint64_t address);

 private:
  struct Extent {
    uint64_t end;
    std::weak_ptr<Buffer> buffer;
  };

  std::vector<BankDesign> banks_;
  std::mutex mutex_;
  std::map<uint64_t, Extent> extents_;  // by first address
};

}  // namespace pqaccel::emulator
