// The Bernoulli sampler, fed by PQ_LANES sponges.
#include "kernels/sampler/rejection/centered.hpp"
#include "kernels/sampler/sampler_core.hpp"

#define PQ_CORE sampler_core<TrialSampler<BernoulliTrial>, 1, PQ_LANES>
#include "kernels/io/top.hpp"
