// Ring-TESLA signing. Dataflow must run forwards, so the rejection loop encloses it: messages are
// taken in groups, and each round sends one attempt for every unsigned message of the group down
// the pipeline of tesla_attempt.hpp.
#pragma once

#include "kernels/scheme/tesla/attempt.hpp"

namespace pqaccel {
namespace kernel {
namespace tesla {

constexpr unsigned kStoredSignatureBeats = kResponseFieldBeats + kSeedBeats;

// What a round reads: the key's two seeds, the group's messages, and the slots still unsigned.
template <unsigned Group>
struct Requests {
  Ram<Beat, 2 * kSeedBeats, Requests, 0> seeds;
  Ram<Beat, Group * kMessageBeats, Requests, 1> messages;
  Ram<uint8_t, Group, Requests, 2> pending;
};

// What a round writes, by slot: the latest attempt, and whether it was accepted.
template <unsigned Group>
struct Results {
  Ram<Beat, Group * kStoredSignatureBeats, Results, 0> signatures;
  Ram<bool, Group, Results, 1> accepted;
};

template <typename Rows>
void send_columns(Rows& rows, Stream<Beat>& out) {
  rows.send_columns(out);
}

template <unsigned Group>
void send_requests(const Requests<Group>& group, Stream<Beat>& requests, Stream<uint8_t>& slots,
                   uint32_t attempt, uint32_t count) {
  send_range(group.seeds, 0, 2 * kSeedBeats, requests);
  requests.write(attempt);
  PQ_LOOP(send_requests)
  for (uint32_t item = 0; item < count; ++item) {
    const uint8_t slot = group.pending[item];
    slots.write(slot);
    send_range(group.messages, slot * kMessageBeats, kMessageBeats, requests);
  }
}

template <typename Set, unsigned Group>
void collect(Stream<uint8_t>& slots, Stream<Beat>& commitments, Stream<uint32_t>& responses,
             Results<Group>& results, uint32_t count) {
  PQ_LOOP(collect)
  for (uint32_t item = 0; item < count; ++item) {
    const unsigned slot = slots.read();
    const unsigned first = slot * kStoredSignatureBeats;
    load_range(commitments, results.signatures, first + kResponseFieldBeats, kSeedBeats);
    BitPacker<Set::kZBits> packer;
    uint32_t marks = 0;
    PQ_LOOP(store_response)
    for (unsigned i = 0; i < kN; ++i) {
      PQ_PIPELINE;
      const uint32_t field = responses.read();
      marks |= field & kRejected;
      packer.write(results.signatures, first, field & low_mask(Set::kZBits));
    }
    results.accepted.store(slot, marks == 0);
  }
}

template <typename Set, unsigned Lanes, unsigned Group>
void attempt_round(RingRows& ring_rows, SecretRows& secret_rows, const Requests<Group>& group,
                   Results<Group>& results, uint32_t attempt, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 32> ring("ring");
  Stream<Beat, 32> secrets("secrets");
  Stream<Beat, 32> requests("requests");
  // Up to four attempts are in flight. A stream that bypasses stages holds their share.
  Stream<uint8_t, 8> slots("slots");
  Stream<Beat, 4 * kDigestBeats> digests("digests");
  Stream<uint32_t, 4 * kN> masks("masks");
  Stream<Beat, kN / 2> operands("operands");
  Stream<Beat, kN> products("products");
  Stream<Beat, 2 * kN> committed("committed");
  Stream<Beat, 2 * kSeedBeats> commitments("commitments");
  Stream<uint16_t, 32> terms("terms");
  Stream<uint32_t, 32> responses("responses");
  PQ_STAGE(send_columns(ring_rows, ring));
  PQ_STAGE(send_columns(secret_rows, secrets));
  PQ_STAGE(send_requests(group, requests, slots, attempt, count));
  PQ_STAGE(expand_masks<Set>(requests, digests, operands, masks, count));
  PQ_STAGE(multiply_by_ring<Set, Lanes>(ring, operands, products, count));
  PQ_STAGE(commit<Set>(digests, products, committed, commitments, terms, count));
  PQ_STAGE(respond<Set, sparse_lanes(Set::kOmega, Lanes)>(secrets, terms, masks, committed,
                                                          responses, count));
  PQ_STAGE(collect<Set>(slots, commitments, responses, results, count));
  PQ_JOIN();
}

// Writes a TeslaSignature. A rejected attempt is never released.
template <typename Set, unsigned Group>
PQ_INLINE void write_signature(const Results<Group>& results, unsigned slot, uint32_t attempts,
                               Stream<Beat>& out) {
  const bool accepted = results.accepted[slot];
  PQ_LOOP(write_signature)
  for (unsigned i = 0; i < kStoredSignatureBeats; ++i) {
    PQ_PIPELINE;
    const bool used = i < response_beats<Set>() || i >= kResponseFieldBeats;
    const Beat beat = results.signatures[slot * kStoredSignatureBeats + i];
    out.write(accepted && used ? beat : 0);
  }
  out.write(join_halves(accepted ? layout::kOk : layout::kGaveUp, attempts));
  write_zeros(out, beats_of<layout::TeslaSignature>() - kStoredSignatureBeats - 1);
}

template <typename Set, unsigned Lanes>
void sign_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  constexpr unsigned kGroup = sign_group(Lanes);
  RingRows ring_rows;
  SecretRows secret_rows;
  Requests<kGroup> group;
  Results<kGroup> results;
  Ram<uint16_t, kGroup, Results<kGroup>, 2> attempts;

  ring_rows.load(in);
  load_range(in, group.seeds, 0, 2 * kSeedBeats);
  secret_rows.load(in);

  PQ_LOOP(sign_groups)
  for (uint32_t left = count; left != 0; left -= smaller(left, kGroup)) {
    const unsigned size = smaller(left, kGroup);
    PQ_LOOP(load_messages)
    for (unsigned i = 0; i < size * kMessageBeats; ++i) {
      PQ_PIPELINE;
      group.messages.store(i, in.read());
      group.pending.store(i / kMessageBeats, i / kMessageBeats);
    }
    unsigned pending = size;
    PQ_LOOP(sign_rounds)
    for (unsigned attempt = 0; attempt < layout::kTeslaMaxAttempts && pending != 0; ++attempt) {
      attempt_round<Set, Lanes>(ring_rows, secret_rows, group, results, attempt, pending);
      const unsigned tried = pending;
      pending = 0;
      PQ_LOOP(keep_rejected)
      for (unsigned i = 0; i < tried; ++i) {
        PQ_SERIAL(3);
        const uint8_t slot = group.pending[i];
        attempts.store(slot, attempt + 1);
        group.pending.store(pending, slot);
        pending += results.accepted[slot] ? 0 : 1;
      }
    }
    PQ_LOOP(write_signatures)
    for (unsigned slot = 0; slot < size; ++slot) {
      write_signature<Set>(results, slot, attempts[slot], out);
    }
  }
}

}  // namespace tesla
}  // namespace kernel
}  // namespace pqaccel
