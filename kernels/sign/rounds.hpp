// Signing by rejection, for any scheme. Dataflow must run forwards, so the rejection loop encloses
// it: each round sends an attempt for every message in a slot down the scheme's pipeline, and the
// slots of those that were signed take new messages for the next. Records come in and results go
// out during the rounds, both in order.
//
// The scheme is a type, `Attempt`, with
//
//   kSlots              the most messages in a round, up to 256
//   kWindow             a power of two: results that can wait for an earlier one, kSlots or more
//   kFullRound          a round of fewer attempts is mostly drain, so each message gets several
//   kOverdue            the attempts after which a message holds up others: twice their mean
//   kEarlyResults       the results that can leave while the pipeline fills, 1 or more
//   kMaxAttempts        after which a message is given up, below 65,000
//   kMaxSignatureBeats
//   Memories            what its stages keep from round to round: keys, and each slot's message
//   static void run(Memories&, Stream<Beat>& in, Stream<Beat>& tickets, Stream<Beat>& candidates,
//                   uint32_t shape, uint32_t first, uint32_t fresh, uint32_t count)
//
// `run` reads `count` tickets, at least one. Of these `fresh` start a message, whose record it then
// reads from `in`; `first` records were read in earlier rounds. For each ticket it writes 0 if the
// attempt is rejected, and otherwise 1 and the signature, without waiting for over 50 later
// tickets. `shape` is the scheme's own.
#pragma once

#include "kernels/hls/stream.hpp"

namespace pqaccel {
namespace kernel {
namespace sign {

// A ticket is a beat that names one attempt. Its high half belongs to this file.
constexpr Beat kFreshTicket = 1U << 8;
constexpr Beat kNextAttempt = 1U << 16;

PQ_INLINE unsigned slot_of(Beat ticket) { return ticket & 0xff; }
PQ_INLINE bool is_fresh(Beat ticket) { return (ticket & kFreshTicket) != 0; }
PQ_INLINE unsigned attempt_of(Beat ticket) { return low_half(ticket) >> 16; }  // from 0
PQ_INLINE unsigned place_of(Beat ticket) { return high_half(ticket); }

// The attempts that a message gets in a round beyond those of the others, from this ticket on.
template <typename Attempt>
PQ_INLINE unsigned extra_tries(Beat ticket) {
  return attempt_of(ticket) >= Attempt::kOverdue ? 2 : 0;
}

// The next ticket of each message in a slot, oldest first.
template <typename Attempt>
using Plan = Ram<Beat, Attempt::kSlots, Attempt>;

// Message i has place i % kWindow.
template <typename Attempt>
struct Results {
  // After the places comes a spare one, for a signature that an earlier attempt has beaten.
  Ram<Beat, (Attempt::kWindow + 1) * Attempt::kMaxSignatureBeats, Results, 0> signatures;
  Ram<uint32_t, Attempt::kWindow, Results, 1> outcomes;  // status and attempts, or 0 until then
  Ram<uint32_t, 1, Results, 2> released;
};

// Writes the next output record if it is ready: the signature or zeros, the status with the number
// of attempts, and zeros.
template <typename Attempt>
PQ_INLINE void release_next(Results<Attempt>& results, Stream<Beat>& out, uint32_t admitted,
                            uint32_t signature_beats, uint32_t record_beats) {
  const uint32_t item = results.released[0];
  if (item == admitted) return;
  const unsigned place = item % Attempt::kWindow;
  const uint32_t outcome = results.outcomes[place];
  if (outcome == 0) return;
  const uint32_t status = outcome & 0xffff, first = place * Attempt::kMaxSignatureBeats;
  PQ_LOOP(release_result)
  for (uint32_t i = 0; i != record_beats; ++i) {
    PQ_PIPELINE_OF(1, 5);
    const Beat beat = results.signatures[first + smaller(i, Attempt::kMaxSignatureBeats - 1)];
    const Beat rest = i == signature_beats ? join_halves(status, outcome >> 16) : 0;
    out.write(all_of(i < signature_beats, status == layout::kOk) ? beat : rest);
  }
  results.released.store(0, item + 1);
}

// A stage: `tries` tickets or more for each of `live` messages. The last `fresh` of the plan cost
// the pipeline more, so they are spread among the others, each at the end of its share.
template <typename Attempt>
void issue_tickets(const Plan<Attempt>& plan, Stream<Beat>& tickets, Stream<Beat>& stubs,
                   uint32_t live, uint32_t fresh, uint32_t tries) {
  uint32_t next_old = 0, next_fresh = live - fresh, credit = 0;
  PQ_LOOP(issue_messages)
  for (uint32_t i = 0; i != live; ++i) {
    const bool starts = credit + fresh >= live;
    Beat ticket = plan[starts ? next_fresh : next_old] | (starts ? kFreshTicket : 0);
    credit += starts ? fresh - live : fresh;
    next_fresh += starts ? 1 : 0;
    next_old += starts ? 0 : 1;
    const unsigned own_tries = tries + extra_tries<Attempt>(ticket);
    PQ_LOOP(issue_tries)
    for (uint32_t j = 0; j != own_tries; ++j) {
      PQ_PIPELINE;
      tickets.write(ticket);
      stubs.write(ticket);
      ticket = (ticket & ~kFreshTicket) + kNextAttempt;
    }
  }
}

// A stage: keeps each message's first accepted attempt, and sends results in the time that the
// rejected ones leave.
template <typename Attempt>
void collect_results(Results<Attempt>& results, Stream<Beat>& stubs, Stream<Beat>& candidates,
                     Stream<Beat>& out, uint32_t admitted, uint32_t signature_beats,
                     uint32_t record_beats, uint32_t count) {
  PQ_LOOP(collect_results)
  for (uint32_t i = 0; i != Attempt::kEarlyResults + count; ++i) {
    bool accepted = false;
    if (i >= Attempt::kEarlyResults) {
      const Beat ticket = stubs.read();
      accepted = candidates.read() != 0;
      const unsigned place = place_of(ticket), attempts = attempt_of(ticket) + 1;
      const bool open = results.outcomes[place] == 0;
      if (accepted) {
        load_range(candidates, results.signatures,
                   (open ? place : Attempt::kWindow) * Attempt::kMaxSignatureBeats,
                   signature_beats);
      }
      if (open && (accepted || attempts == Attempt::kMaxAttempts)) {
        results.outcomes.store(place, attempts << 16 | (accepted ? layout::kOk : layout::kGaveUp));
      }
    }
    if (!accepted) release_next(results, out, admitted, signature_beats, record_beats);
  }
}

template <typename Attempt>
void run_round(typename Attempt::Memories& memories, const Plan<Attempt>& plan,
               Results<Attempt>& results, Stream<Beat>& in, Stream<Beat>& out, uint32_t shape,
               uint32_t signature_beats, uint32_t record_beats, uint32_t first, uint32_t admitted,
               uint32_t live, uint32_t fresh, uint32_t tries, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 8> tickets("tickets");
  Stream<Beat, 64> stubs("stubs");
  Stream<Beat, 512> candidates("candidates");
  PQ_STAGE(issue_tickets<Attempt>(plan, tickets, stubs, live, fresh, tries));
  PQ_STAGE(Attempt::run(memories, in, tickets, candidates, shape, first, fresh, count));
  PQ_STAGE(collect_results<Attempt>(results, stubs, candidates, out, admitted, signature_beats,
                                    record_beats, count));
  PQ_JOIN();
}

// Signs `count` messages in the first `slots` slots, 1 or more. An output record has
// `record_beats`, which is more than `signature_beats`.
template <typename Attempt>
void sign_in_rounds(typename Attempt::Memories& memories, Stream<Beat>& in, Stream<Beat>& out,
                    uint32_t shape, uint32_t slots, uint32_t signature_beats, uint32_t record_beats,
                    uint32_t count) {
  static_assert(Attempt::kSlots <= 256 && Attempt::kSlots <= Attempt::kWindow, "see above");
  static_assert(is_power_of_two(Attempt::kWindow) && Attempt::kMaxAttempts < 65000, "see above");
  Plan<Attempt> plan;
  Results<Attempt> results;
  Ram<uint8_t, Attempt::kSlots, Results<Attempt>, 3> idle;  // a stack of slots - live
  PQ_LOOP(list_slots)
  for (uint32_t i = 0; i != slots; ++i) {
    PQ_PIPELINE;
    idle.store(i, slots - 1 - i);
  }
  results.released.store(0, 0);
  uint32_t admitted = 0, live = 0, extra = 0;
  PQ_LOOP(sign_rounds)
  while (results.released[0] != count) {
    const uint32_t first = admitted, room = Attempt::kWindow - (first - results.released[0]);
    const uint32_t fresh = smaller(smaller(slots - live, room), count - first);
    PQ_LOOP(refill_slots)
    for (uint32_t i = 0; i != fresh; ++i) {
      PQ_PIPELINE;
      const unsigned place = (first + i) % Attempt::kWindow;
      plan.store(live + i, join_halves(idle[slots - 1 - live - i], place));
      results.outcomes.store(place, 0);
    }
    admitted += fresh;
    live += fresh;
    if (live == 0) {
      release_next(results, out, admitted, signature_beats, record_beats);
      continue;
    }
    uint32_t tries = 1, attempts = live + extra;
    PQ_LOOP(fill_round)
    for (; attempts + live <= Attempt::kFullRound; attempts += live) {
      PQ_SERIAL(1);
      ++tries;
    }
    run_round<Attempt>(memories, plan, results, in, out, shape, signature_beats, record_beats,
                       first, admitted, live, fresh, tries, attempts);
    uint32_t kept = 0;
    extra = 0;
    PQ_LOOP(free_slots)
    for (uint32_t i = 0; i != live; ++i) {
      PQ_PIPELINE_OF(1, 5);
      const Beat ticket = plan[i];
      const Beat next = ticket + (tries + extra_tries<Attempt>(ticket)) * kNextAttempt;
      const bool stays = results.outcomes[place_of(ticket)] == 0;
      plan.store(kept, next);
      idle.store(slots - live + i - kept, slot_of(ticket));
      kept += stays ? 1 : 0;
      extra += stays ? extra_tries<Attempt>(next) : 0;
    }
    live = kept;
  }
}

}  // namespace sign
}  // namespace kernel
}  // namespace pqaccel
