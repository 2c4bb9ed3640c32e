// The rejection loop of a batch of signatures. Each Keccak lane holds one item's attempt; when the
// item is done, the next one takes its lane.
#pragma once

#include "host/model/simd/vector.hpp"

namespace pqaccel::model::PQACCEL_UNIT {

// There is an attempt for each lane, or for each item if they are fewer. It calls, on `signer`:
//   line_up(first, count)        prepares up to kLanes64 items together, in places 0 to count - 1
//   start(attempt, place, item)  gives one of them a lane; false if it needs none
//   commit(lanes, busy)          takes every busy lane's attempt as far as its challenge
//   conclude(attempt)            true once the item's record is written
template <typename Signer, typename Attempt>
PQACCEL_INLINE void sign_in_lanes(Signer& signer, Attempt* attempts, size_t count) {
  Attempt* lanes[kLanes64] = {};  // the busy ones first
  for (size_t lane = 0; lane < smaller(kLanes64, count); ++lane) lanes[lane] = &attempts[lane];
  for (size_t busy = 0, next = 0; busy > 0 || next < count;) {
    for (; busy < kLanes64 && next < count; ++next) {
      if (next % kLanes64 == 0) signer.line_up(next, smaller(kLanes64, count - next));
      if (signer.start(*lanes[busy], next % kLanes64, next)) ++busy;
    }
    signer.commit(lanes, busy);
    for (size_t lane = busy; lane-- > 0;) {
      Attempt* attempt = lanes[lane];
      if (!signer.conclude(*attempt)) continue;
      lanes[lane] = lanes[--busy];
      lanes[busy] = attempt;
    }
  }
}

}  // namespace pqaccel::model::PQACCEL_UNIT
