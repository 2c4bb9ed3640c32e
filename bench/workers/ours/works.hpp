// pqaccel's side of the benchmark, on one thread of the `cpu` backend.
#pragma once

#include "bench/workers/worker.hpp"
#include "pqaccel/options.hpp"

namespace pqaccel::bench {

inline Options one_cpu_thread() {
  Options options;
  options.backend = BackendKind::kCpu;
  options.threads = 1;
  return options;
}

// `batch` items in each call. A lone item goes through pqaccel::single.
Work scheme_work(const SchemeWork& work, size_t batch);

// One ML-KEM-768 encapsulation through an Accelerator, as Python makes it.
Work accelerator_encaps_work();

// `name` is "SAMPLER/GENERATOR/SIGMA", and then "/aimed" for a centre and width with each sample.
Work sampler_work(const std::string& name);

// Knuth-Yao's magnitudes at a sigma of 6.16, from random words that are already there.
Work bare_knuth_yao_work();

}  // namespace pqaccel::bench
