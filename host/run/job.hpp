#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>

#include "host/base/bytes.hpp"
#include "host/model/model.hpp"

namespace pqaccel {

// All that a backend needs to run one kernel over a batch. Backends know nothing else of schemes.
struct Job {
  std::string kernel;  // without the interface version
  SecretBytes shared;
  size_t in_bytes = 0;  // of one record; this, out_bytes and shared are whole 64-byte words
  size_t out_bytes = 0;
  // Roughly the multiply-adds or 64-bit operations of one item. It keeps emulated launches short.
  uint64_t work = 1;
  model::RecordFunction model;

  // Tells a device that it already holds `shared`, which must not change after the first launch.
  uint64_t id = next_id();

  static uint64_t next_id() {
    static std::atomic<uint64_t> last{0};
    return ++last;
  }
};

}  // namespace pqaccel
