// A test for each kernel. Run on a backend that checks, it compares every byte with the model; it
// also holds the results to facts of its own, so it tests the model when run on the CPU.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "host/run/executor.hpp"

namespace pqaccel {

struct KernelTest {
  std::string family;  // empty if every family holds the kernel
  std::string kernel;
  // Throws a DeviceError if the kernel fails. `items` is the batch size, kept tiny for hw_emu.
  std::function<void(Executor& executor, size_t items)> run;
  bool one_set_of_several = false;  // the family's image has a kernel for all sets in its place
};

std::vector<KernelTest> all_kernel_tests();

// Throws a DeviceError that says `what` unless the fact holds.
void expect(bool holds, const std::string& what);

// `size` bytes that are the same in every run, and differ with `stream`.
SecretBytes test_bytes(size_t size, uint64_t stream);

}  // namespace pqaccel
