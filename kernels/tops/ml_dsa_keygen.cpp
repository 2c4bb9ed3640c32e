// ML-DSA key generation.
#include "kernels/scheme/ml_dsa_keygen.hpp"

#define PQ_CORE ml_dsa::keygen_core
#include "kernels/tops/top.hpp"
