// ML-DSA key generation.
#include "kernels/scheme/ml_dsa/keygen.hpp"

#define PQ_CORE ml_dsa::keygen_core
#include "kernels/io/top.hpp"
