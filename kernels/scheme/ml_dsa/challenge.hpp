// SampleInBall (algorithm 29).
#pragma once

#include "kernels/scheme/ml_dsa/hashing.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

// A stage. `draws` brings each commitment, which it passes on, and then the output of its
// challenge_job. The time depends on the challenge.
template <unsigned Lanes>
void shuffle_challenges(Stream<Beat>& draws, Stream<Beat>& commitments,
                        Stream<Residues<Lanes>>& challenges, uint32_t k, uint32_t count) {
  constexpr unsigned kPlus = 1, kMinus = 2;
  const Set set = set_with(k);
  TwoPortBanks<Uint<2>, Lanes, kN / Lanes, Residues<Lanes>> c;
  PQ_LOOP(clear_challenge)
  for (unsigned i = 0; i != kN / Lanes; ++i) {
    PQ_PIPELINE;
    PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) c.store_if(true, lane, i, 0);
  }
  PQ_LOOP(shuffle_challenges)
  for (uint32_t item = 0; item != count; ++item) {
    copy_beats(draws, commitments, set.commitment);
    Beat signs = draws.read(), bytes = 0;
    unsigned at = 8;
    PQ_LOOP(shuffle_challenge)
    for (unsigned next = kN - set.tau; all_of(next != kN, at != layout::kMlDsaMaxChallengeBytes);
         ++at) {
      PQ_SERIAL(3);
      const Beat fresh = read_if(at % 8 == 0, draws);
      bytes = at % 8 == 0 ? fresh : bytes >> 8;
      const unsigned drawn = bytes & 0xff;
      if (drawn > next) continue;
      unsigned moved = 0;
      PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) {
        PQ_HLS(UNROLL);
        const unsigned held = c.at(lane, drawn / Lanes);
        moved = lane == drawn % Lanes ? held : moved;
      }
      PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) {
        PQ_HLS(UNROLL);
        c.store_if(lane == next % Lanes, lane, next / Lanes, moved);
        c.store_if(lane == drawn % Lanes, lane, drawn / Lanes, signs % 2 != 0 ? kMinus : kPlus);
      }
      signs /= 2;
      ++next;
    }
    const unsigned unread = kDrawBeats - divide_up(at, 8);
    PQ_LOOP(send_challenge)
    for (unsigned i = 0; i != kN / Lanes; ++i) {
      PQ_PIPELINE;
      read_if(i - (kN / Lanes - unread) < unread, draws);
      auto row = Residues<Lanes>::zero();
      PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) {
        const unsigned term = c.at(lane, i);
        row.put(lane, term == kMinus ? kQ - 1 : term);
        c.store_if(true, lane, once_known(term, i), 0);
      }
      challenges.write(row);
    }
  }
}

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
