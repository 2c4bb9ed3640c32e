// Ring-LWE decryption for the set PQ_SET.
#include "kernels/scheme/ring_lwe/decrypt.hpp"

#include "generated/ring_lwe_types.hpp"

#define PQ_CORE ring_lwe::decrypt_core<pqaccel::PQ_SET>
#include "kernels/io/top.hpp"
