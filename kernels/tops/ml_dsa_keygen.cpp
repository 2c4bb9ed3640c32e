// ML-DSA key generation for the set PQ_SET.
#include "kernels/scheme/ml_dsa_keygen.hpp"

#define PQ_CORE ml_dsa::keygen_core<pqaccel::PQ_SET>
#include "kernels/tops/top.hpp"
