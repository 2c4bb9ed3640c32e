// Ring-TESLA signing (docs/ring-tesla.md): a pipeline of attempts, in the loop of rounds.
#pragma once

#include "kernels/scheme/tesla/attempt.hpp"
#include "kernels/scheme/tesla/masks.hpp"
#include "kernels/scheme/tesla/multipliers.hpp"

namespace pqaccel {
namespace kernel {
namespace tesla {

// a1 and a2, then the key's digest and its mask key.
using KeyMemory = Ram<Beat, kRingBeats + 2 * kSeedBeats, Seed>;

// A stage.
inline void send_key(const KeyMemory& key, Stream<Beat>& seeds, Stream<Beat>& ring) {
  send_range(key, kRingBeats, 2 * kSeedBeats, seeds);
  send_range(key, 0, kRingBeats, ring);
}

// A stage.
inline void send_secrets(SecretRows& secrets, Stream<Beat>& columns) {
  secrets.send_columns(columns);
}

// For sign::sign_in_rounds.
template <typename Set, typename Multiplier>
struct Attempts {
  // A round takes about as long to drain as this many attempts take. Behind a slow multiplier that
  // is none, and then few slots serve and no attempt is made in advance.
  static constexpr unsigned kDrain = 2048 / Multiplier::kCycles;
  static constexpr unsigned kSlots = kDrain == 0 ? 8 : 16 * kDrain, kWindow = 4 * kSlots;
  static constexpr unsigned kFullRound = larger(2 * kDrain, 1), kEarlyResults = kDrain + 3;
  static constexpr unsigned kMaxAttempts = layout::kTeslaMaxAttempts;
  static constexpr unsigned kOverdue = kDrain == 0 ? +kMaxAttempts : 9;
  static constexpr unsigned kMaxSignatureBeats = kSignatureBeats;

  struct Memories {
    KeyMemory key;
    SecretRows secrets;
    SlotMemory<kSlots> slots;
  };

  static void attempt(const KeyMemory& key, SecretRows& secrets, SlotMemory<kSlots>& slots,
                      Stream<Beat>& in, Stream<Beat>& tickets, Stream<Beat>& candidates,
                      uint32_t count) {
    PQ_HLS(DATAFLOW);
    Stream<Beat, 8> seeds("seeds");
    Stream<Beat, 8> ring("ring");
    Stream<Beat, 8> columns("columns");
    Stream<Beat, 64> orders("orders");
    // Holds the masks that are made while the multiplier takes the ring.
    Stream<Beat, 512> masks("masks");
    Stream<Pair<Set>, 32> operands("operands");
    Stream<Pair<Set>, 128> first("first");
    Stream<Pair<Set>, 128> second("second");
    Stream<Beat, 32> highs("highs");
    Stream<Beat, 128> jobs("jobs");
    Stream<Beat, 32> coins("coins");
    Stream<Exponents<Set>, 4> even_terms("even_terms");
    Stream<Exponents<Set>, 4> odd_terms("odd_terms");
    Stream<typename SecretTerms<Set>::Products, 32> products("products");
    Stream<Beat, 512> responses("responses");
    Stream<Beat, 4> verdicts("verdicts");
    // These bypass stages: a mask meets its challenge some seven attempts after it is made.
    Stream<Beat, 16 * kDigestBeats> digests("digests");
    Stream<FieldPair<Set>, 8 * kPairs> fields("fields");
    Stream<Quad<Set>, 4 * kPairs> committed("committed");
    Stream<Beat, 8 * kSeedBeats> commitments("commitments");
    PQ_STAGE(send_key(key, seeds, ring));
    PQ_STAGE(send_secrets(secrets, columns));
    PQ_STAGE(order_masks<Set>(seeds, tickets, in, orders, count));
    PQ_STAGE(expand_masks<Set, kSlots>(slots, orders, masks, digests));
    PQ_STAGE(unpack_operands<Set>(ring, masks, operands, fields, count));
    PQ_STAGE(Multiplier::multiply(operands, first, second, count));
    PQ_STAGE(round_products<Set>(first, second, highs, committed, count));
    PQ_STAGE(request_commitments<Set>(digests, highs, jobs, count));
    PQ_STAGE(commit(jobs, commitments, coins));
    PQ_STAGE(encode_challenges<Set>(coins, even_terms, odd_terms, count));
    PQ_STAGE(multiply_by_challenges<Set, SecretTerms<Set>, term_lanes<Set, Multiplier>()>(
        columns, even_terms, odd_terms, products, count));
    PQ_STAGE(respond<Set>(fields, committed, products, responses, verdicts, count));
    PQ_STAGE(sift_attempts<Set>(verdicts, responses, commitments, candidates, count));
    PQ_JOIN();
  }

  static void run(Memories& memories, Stream<Beat>& in, Stream<Beat>& tickets,
                  Stream<Beat>& candidates, uint32_t /*shape*/, uint32_t /*first*/,
                  uint32_t /*fresh*/, uint32_t count) {
    attempt(memories.key, memories.secrets, memories.slots, in, tickets, candidates, count);
  }
};

template <typename Attempt>
void sign_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  typename Attempt::Memories memories;
  load_range(in, memories.key, 0, kRingBeats + 2 * kSeedBeats);
  memories.secrets.load(in);
  sign::sign_in_rounds<Attempt>(memories, in, out, 0, Attempt::kSlots, kSignatureBeats,
                                beats_of<layout::TeslaSignature>(), count);
}

}  // namespace tesla
}  // namespace kernel
}  // namespace pqaccel
