// ML-DSA signing. Dataflow must run forwards, so the rejection loop encloses it: messages are taken
// in groups of `Group`, and each round sends one attempt for every unsigned message of the group
// down the pipeline. The key's matrices stay in their stages' RAM from round to round.
#pragma once

#include "kernels/scheme/ml_dsa/attempt.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

// What a round reads. `unsigned_slots` lists the messages that still need an attempt.
template <unsigned Group>
struct Requests {
  Ram<Beat, padded_beats(kLargest.secret_key), Requests, 0> key;
  Ram<Beat, Group * kMessageBeats, Requests, 1> messages;
  Ram<uint8_t, Group, Requests, 2> unsigned_slots;
};

// What a round writes, by slot.
template <unsigned Group>
struct Candidates {
  Ram<Beat, Group * kLargest.signature, Candidates, 0> signatures;
  Ram<bool, Group, Candidates, 1> accepted;
};

template <unsigned Group>
void send_requests(const Requests<Group>& group, Stream<Beat>& requests, Stream<Beat>& secrets,
                   Stream<uint8_t>& slots, uint32_t attempt, uint32_t k, uint32_t keys,
                   uint32_t count) {
  send_range(group.key, 0, kKeySeedBeats, requests);
  requests.write(attempt);
  if (keys != 0) {
    send_range(group.key, kKeySeedBeats, set_with(k).secret_key - kKeySeedBeats, secrets);
  }
  PQ_LOOP(send_requests)
  for (uint32_t item = 0; item < count; ++item) {
    const uint8_t slot = group.unsigned_slots[item];
    slots.write(slot);
    send_range(group.messages, slot * kMessageBeats, kMessageBeats, requests);
  }
}

template <unsigned Group>
void collect(Stream<uint8_t>& slots, Stream<Beat>& candidates, Candidates<Group>& results,
             uint32_t k, uint32_t count) {
  PQ_LOOP(collect)
  for (uint32_t item = 0; item < count; ++item) {
    const unsigned slot = slots.read();
    load_range(candidates, results.signatures, slot * kLargest.signature, set_with(k).signature);
    results.accepted.store(slot, candidates.read() != 0);
  }
}

template <unsigned Group>
void attempt_round(const Requests<Group>& group, MatrixA& matrix, SecretColumn& secret_column,
                   Candidates<Group>& results, uint32_t attempt, uint32_t k, uint32_t keys,
                   uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 32> requests("requests");
  Stream<Beat, 32> secrets("secrets");
  Stream<Beat, 32> entries("entries");
  Stream<Beat, 32> operands("operands");
  Stream<Beat, 512> spectra("spectra");
  Stream<Beat, 32> products("products");
  Stream<Beat, 32> w("w");
  Stream<Beat, 512> challenges("challenges");
  Stream<Beat, 128> challenge_spectra("challenge_spectra");
  Stream<Beat, 32> shift_spectra("shift_spectra");
  Stream<Beat, 32> shifts("shifts");
  Stream<Beat, 1024> responses("responses");
  Stream<Beat, 32> candidates("candidates");
  // Up to four attempts are in flight. A stream that bypasses stages holds their share.
  Stream<uint8_t, 8> slots("slots");
  Stream<Beat, 4 * kDigestBeats> digests("digests");
  Stream<Beat, 4 * kDigestBeats> commitments("commitments");
  Stream<Beat, 3 * kLargest.l * kPairs> masks("masks");
  Stream<Beat, 2 * kLargest.k * kPairs> committed("committed");
  PQ_STAGE(send_requests(group, requests, secrets, slots, attempt, k, keys, count));
  PQ_STAGE(expand_masks(requests, entries, operands, masks, digests, k, keys, count));
  PQ_STAGE(transform_runs<Forward>(operands, spectra, count));
  PQ_STAGE(multiply_masks(matrix, entries, spectra, products, k, keys, count));
  PQ_STAGE(transform_runs<Inverse>(products, w, count));
  PQ_STAGE(commit(secrets, digests, w, committed, commitments, challenges, k, keys, count));
  PQ_STAGE(transform_runs<Forward>(challenges, challenge_spectra, count));
  PQ_STAGE(multiply_challenges(secret_column, challenge_spectra, shift_spectra, k, keys, count));
  PQ_STAGE(transform_runs<Inverse>(shift_spectra, shifts, count));
  PQ_STAGE(respond(masks, committed, shifts, responses, k, count));
  PQ_STAGE(encode(commitments, responses, candidates, k, count));
  PQ_STAGE(collect(slots, candidates, results, k, count));
  PQ_JOIN();
}

// Writes an output record. A rejected attempt is never released.
template <unsigned Group>
PQ_INLINE void release(const Set& set, const Candidates<Group>& results, unsigned slot,
                       uint32_t attempts, Stream<Beat>& out) {
  const bool accepted = results.accepted[slot];
  PQ_LOOP(release)
  for (unsigned i = 0; i < set.signature; ++i) {
    PQ_PIPELINE;
    const Beat beat = results.signatures[slot * kLargest.signature + i];
    out.write(accepted ? beat : 0);
  }
  out.write(join_halves(accepted ? layout::kOk : layout::kGaveUp, attempts));
  write_zeros(out, beats_of<layout::MlDsaResult>() - 1);
}

// A message that brings its own key is a group by itself.
template <unsigned Group>
void sign_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  static_assert(Group >= 1 && Group <= 256, "a slot is a byte");
  Requests<Group> group;
  MatrixA matrix;
  SecretColumn secret_column;
  Candidates<Group> results;
  Ram<uint16_t, Group, Candidates<Group>, 2> attempts;

  bool key_per_item = false;
  const Set set = set_with(read_shared(in, key_per_item));
  if (!key_per_item) load_range(in, group.key, 0, padded_beats(set.secret_key));
  PQ_LOOP(sign_groups)
  for (uint32_t done = 0, size = 0; done < count; done += size) {
    size = key_per_item ? 1 : smaller(count - done, Group);
    if (key_per_item) load_range(in, group.key, 0, padded_beats(set.secret_key));
    load_range(in, group.messages, 0, size * kMessageBeats);
    PQ_LOOP(list_slots)
    for (unsigned slot = 0; slot < size; ++slot) {
      PQ_PIPELINE;
      group.unsigned_slots.store(slot, slot);
    }
    PQ_LOOP(sign_rounds)
    for (unsigned round = 0, left = size; round < layout::kMlDsaMaxAttempts && left != 0; ++round) {
      const uint32_t keys = round == 0 && (key_per_item || done == 0) ? 1 : 0;
      attempt_round(group, matrix, secret_column, results, round, set.k, keys, left);
      unsigned rejected = 0;
      PQ_LOOP(list_rejected)
      for (unsigned i = 0; i < left; ++i) {
        PQ_SERIAL(3);
        const uint8_t slot = group.unsigned_slots[i];
        attempts.store(slot, round + 1);
        if (!results.accepted[slot]) group.unsigned_slots.store(rejected++, slot);
      }
      left = rejected;
    }
    PQ_LOOP(release_group)
    for (unsigned slot = 0; slot < size; ++slot) release(set, results, slot, attempts[slot], out);
  }
}

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
