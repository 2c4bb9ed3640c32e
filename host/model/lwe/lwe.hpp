// Standard LWE, on the records of kernels/interface/lwe_layout.hpp. Sizes must be the set's.
#pragma once

#include "host/base/bytes.hpp"
#include "host/model/lwe/sets.hpp"
#include "host/model/model.hpp"

namespace pqaccel::model {

RecordFunction lwe_keygen(const LweSet& set);
RecordFunction lwe_encrypt(const LweSet& set, ByteView key_record);
RecordFunction lwe_decrypt(const LweSet& set, ByteView packed_r2);

// The shared block of decryption, from a secret key.
SecretBytes lwe_packed_r2(const LweSet& set, ByteView seed);

}  // namespace pqaccel::model
