#include "host/model/lwe/lwe.hpp"

#include "host/model/cpu.hpp"
#include "host/model/lwe/routines.hpp"
#include "host/model/record_function.hpp"

namespace pqaccel::model {

RecordFunction lwe_keygen(const LweSet& set) {
  return record_function(&LweRoutines::keygen, std::make_shared<LwePlan>(LwePlan{set}));
}

RecordFunction lwe_encrypt(const LweSet& set, ByteView key_record) {
  return checkable([set, key = secret_copy(key_record)] {
    const auto plan = std::make_shared<LweEncryptPlan>();
    plan->set = set;
    routines<LweRoutines>().prepare_encrypt(*plan, key.data());
    return bind_routine(routines<LweRoutines>().encrypt, plan);
  });
}

RecordFunction lwe_decrypt(const LweSet& set, ByteView packed_r2) {
  return checkable([set, key = secret_copy(packed_r2)] {
    const auto plan = make_secret_plan<LweDecryptPlan>();
    plan->set = set;
    routines<LweRoutines>().prepare_decrypt(*plan, key.data());
    wipe_stack();
    return bind_routine(routines<LweRoutines>().decrypt, plan);
  });
}

SecretBytes lwe_packed_r2(const LweSet& set, ByteView seed) {
  SecretBytes packed(layout::lwe_matrix_bytes(set.n));
  routines<LweRoutines>().expand_secret_key(set, seed.data(), packed.data());
  wipe_stack();
  return packed;
}

}  // namespace pqaccel::model
