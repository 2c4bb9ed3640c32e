#pragma once

#include "host/run/backend.hpp"

namespace pqaccel {

class CpuExecutor final : public Executor {
 public:
  explicit CpuExecutor(bool check = false) : check_(check) {}

  size_t capacity(const Job& job) override;
  bool runs_model() const override { return true; }

  // Wipes the records of earlier launches, and keeps their room.
  void clear();

  uint8_t* input(const Job& job, size_t count) override;
  const uint8_t* launch(const Job& job, size_t count, size_t first) override;

 private:
  bool check_;
  SecretBytes in_, out_;
};

// The cores that this process may run on.
unsigned available_cores();

// threads = 0 means one per core. With `check`, every record is compared with the portable unit's.
std::unique_ptr<Backend> open_cpu_backend(unsigned threads, bool check = false);

}  // namespace pqaccel
