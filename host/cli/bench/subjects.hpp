// What `bench` measures: each operation of each scheme, and each sampler.
#pragma once

#include "host/cli/bench/designs.hpp"
#include "host/cli/bench/rates.hpp"
#include "host/scheme/session.hpp"

namespace pqaccel {

// A batch that is ready to run again and again, as the library would run it.
struct Trial {
  Workload whole;
  Workload kernel_alone;  // one launch, without its transfers or the host's work; may be empty
};

struct Subject {
  std::string name, operation;
  std::string family, kernel;
  std::optional<Op> op;  // empty for a sampler

  // The trial lasts until the session is put to other work. Its batch fills every executor, or
  // except on a card is the first that takes `seconds`.
  std::function<Trial(Session& session, double seconds)> prepare;

  // Whether the design's figures are for this work.
  bool is_done_by(const Design& design) const;
};

// Of the scheme or sampler with that name, or of all.
std::vector<Subject> bench_subjects(const std::optional<std::string>& name);

}  // namespace pqaccel
