// Any top becomes one with AXI4-Stream ports when PQ_AXIS is defined.
#define PQ_AXIS
#include "kernels/scheme/ml_kem/encaps.cpp"
