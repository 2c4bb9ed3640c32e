// Ring-TESLA key generation for the set PQ_SET. docs/ring-tesla.md describes the forms.
#include "kernels/scheme/tesla/keygen.hpp"

#include "generated/tesla_types.hpp"

#ifdef PQ_COMBA
#define PQ_CORE tesla::keygen_core<pqaccel::PQ_SET, tesla::ByComba<pqaccel::PQ_SET, PQ_LANES>, 1>
#else
#define PQ_CORE tesla::keygen_core<pqaccel::PQ_SET, tesla::ByNtt<pqaccel::PQ_SET>, PQ_LANES>
#endif

#include "kernels/io/top.hpp"
