#include "host/cli/selftest/selftest.hpp"

#include "host/model/sha3.hpp"

namespace pqaccel {

void add_hash_tests(std::vector<KernelTest>& tests);
void add_product_tests(std::vector<KernelTest>& tests);
void add_scheme_tests(std::vector<KernelTest>& tests);
void add_sampler_tests(std::vector<KernelTest>& tests);
void add_rejection_sampler_tests(std::vector<KernelTest>& tests);

std::vector<KernelTest> all_kernel_tests() {
  std::vector<KernelTest> tests;
  add_hash_tests(tests);
  add_product_tests(tests);
  add_scheme_tests(tests);
  add_sampler_tests(tests);
  add_rejection_sampler_tests(tests);
  return tests;
}

void expect(bool holds, const std::string& what) {
  if (!holds) throw DeviceError(what);
}

SecretBytes test_bytes(size_t size, uint64_t stream) {
  SecretBytes bytes(size);
  model::shake256({bytes_of(stream)}, bytes.data(), size);
  return bytes;
}

}  // namespace pqaccel
