#pragma once

#include "host/model/simd/constant_time.hpp"

namespace pqaccel::model::PQACCEL_UNIT {

// A Scratch whose length is known only at run time. An empty one is null, and costs nothing.
template <typename Plain>
class ScratchArray {
 public:
  explicit ScratchArray(size_t count)
      : bytes_(count * sizeof(Plain)),
        data_(count == 0 ? nullptr : static_cast<Plain*>(allocate_scratch(bytes_))) {}
  ~ScratchArray() {
    if (data_ != nullptr) wipe_and_free_scratch(data_, bytes_);
  }
  ScratchArray(const ScratchArray&) = delete;
  ScratchArray& operator=(const ScratchArray&) = delete;

  Plain* data() const { return data_; }
  Plain& operator[](size_t index) const { return data_[index]; }

 private:
  size_t bytes_;
  Plain* data_;
};

}  // namespace pqaccel::model::PQACCEL_UNIT
