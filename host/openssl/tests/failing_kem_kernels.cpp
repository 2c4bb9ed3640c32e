// A card that encapsulates for ML-KEM-768 with the model, and fails on a launch of over 4 items.
#include <stdexcept>

#include "host/device/tests/kernel_shell.hpp"
#include "host/model/ml_kem/ml_kem.hpp"
#include "host/model/sha3.hpp"

using namespace pqaccel;

PQACCEL_TEST_KERNEL(sha3_v1) {
  const auto& shared = *reinterpret_cast<const layout::Sha3Shared*>(call.shared);
  model::sha3(shared)(call.in, call.out, call.count);
  call.write_receipt();
}

PQACCEL_TEST_KERNEL(ml_kem_encaps_v1) {
  if (call.count > 4) throw std::runtime_error("a planted fault");
  model::ml_kem_encaps(ml_kem_set("ml-kem-768"), {}).function(call.in, call.out, call.count);
  call.write_receipt();
}
