#pragma once

#include "host/sampler/draw.hpp"
#include "host/scheme/session.hpp"

namespace pqaccel {

// One block is a chain of permutations that leaves the other vector lanes empty. So short draws
// that recur share the blocks of one launch, and each sample is wiped as it is given out. This is
// for an unseeded CPU alone: under a seed each call has a stream of its own.
class SampleReserve {
 public:
  static constexpr size_t kMostAtOnce = 2 * layout::kBlockTrials;

  // Fills `out`, or gives false if the caller must draw for itself.
  bool take(Session& session, const SampleRequest& request, size_t count, int32_t* out);

 private:
  struct Entry {
    SampleRequest request;
    std::vector<int32_t, WipingAllocator<int32_t>> samples = {};
  };

  std::vector<Entry> entries_;
  uint64_t filled_in_ = process_mark();
};

}  // namespace pqaccel
