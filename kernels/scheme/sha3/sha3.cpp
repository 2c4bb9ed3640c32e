// SHA-3 and SHAKE, on one Keccak core.
#include "kernels/scheme/sha3/sha3.hpp"

#define PQ_CORE sha3_core
#include "kernels/io/top.hpp"
