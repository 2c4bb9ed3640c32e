// Kernels for the command's end-to-end tests. They wrap the model, and SIGN_FAULT spoils signing.
#include <cstdlib>
#include <iostream>

#include "host/device/tests/kernel_shell.hpp"
#include "host/model/sha3.hpp"
#include "host/model/tesla/tesla.hpp"

namespace {

using namespace pqaccel;

enum SignFault { kNone, kHang, kWrong, kSlow };
constexpr SignFault kSignFault = SIGN_FAULT;
constexpr size_t kWrongItem = 3;
constexpr unsigned kSlowMicroseconds = 20'000;

template <typename Shared>
void run_model(model::RecordFunction (*make)(const TeslaSet&, const Shared&),
               const testing::Call& call) {
  const auto& shared = *reinterpret_cast<const Shared*>(call.shared);
  make(tesla_set("ring-tesla-ii"), shared)(call.in, call.out, call.count);
  call.write_receipt();
}

}  // namespace

PQACCEL_TEST_KERNEL(sha3_v1) {
  const auto& shared = *reinterpret_cast<const layout::Sha3Shared*>(call.shared);
  model::sha3(shared)(call.in, call.out, call.count);
  call.write_receipt();
}

PQACCEL_TEST_KERNEL(ring_tesla_ii_keygen_v1) { run_model(model::tesla_keygen, call); }

PQACCEL_TEST_KERNEL(ring_tesla_ii_verify_v1) { run_model(model::tesla_verify, call); }

PQACCEL_TEST_KERNEL(ring_tesla_ii_sign_v1) {
  if (std::getenv("PQACCEL_TEST_CHATTER") != nullptr) std::cout << "INFO: [HW-EMU 01]" << std::endl;
  if (kSignFault == kHang) testing::never_end();
  if (kSignFault == kSlow) usleep(kSlowMicroseconds);
  run_model(model::tesla_sign, call);
  if (kSignFault == kWrong && call.count > kWrongItem) {
    call.out[kWrongItem * sizeof(layout::TeslaSignature)] ^= 1;
  }
}

PQACCEL_TEST_KERNEL(ring_tesla_ii_keygen_v0) { run_model(model::tesla_keygen, call); }

PQACCEL_TEST_KERNEL(ring_tesla_ii_verify_v0) { run_model(model::tesla_verify, call); }

PQACCEL_TEST_KERNEL(ring_tesla_ii_sign_v0) { run_model(model::tesla_sign, call); }
