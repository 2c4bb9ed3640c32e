// Ring-TESLA verification for the set PQ_SET. docs/ring-tesla.md describes the forms.
#include "generated/tesla_types.hpp"

#if defined(PQ_COMPACT)
#include "kernels/scheme/tesla/compact.hpp"
#define PQ_CORE tesla::compact_verify_core<pqaccel::PQ_SET, PQ_LANES>
#elif defined(PQ_COMBA)
#include "kernels/scheme/tesla/verify.hpp"
#define PQ_CORE tesla::verify_core<pqaccel::PQ_SET, tesla::ByComba<pqaccel::PQ_SET, PQ_LANES>>
#else
#include "kernels/scheme/tesla/verify.hpp"
#define PQ_CORE tesla::verify_core<pqaccel::PQ_SET, tesla::ByNtt<pqaccel::PQ_SET>>
#endif

#include "kernels/io/top.hpp"
