// The start of ML-DSA's signing attempts: from records and tickets to mu and the masks y. The first
// sponge hashes a new message into mu and the masks' seed, which it keeps in the message's slot.
// With two `Cores`, a second sponge takes every other mask of the round, starting with the first.
#pragma once

#include "kernels/scheme/ml_dsa/linear.hpp"
#include "kernels/scheme/ml_dsa/matrix.hpp"
#include "kernels/sign/rounds.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

using KeySeeds = Ram<Beat, kKeySeedBeats, Set>;

// A note is the low half of a ticket, and this if a key was read at that ticket.
constexpr Beat kNoteOfKey = Beat{1} << 32;

PQ_INLINE Beat mask_job(const Set& set) {
  return hash_job(kShake256, 8 * kDigestBeats + 2, packed_beats(1, set.z_bits));
}

// Which of an attempt's masks is the first sponge's first. It then has every `Cores`-th.
template <unsigned Cores>
PQ_INLINE unsigned first_own_mask(const Set& set, uint32_t item) {
  return ((item & set.l) + 1) % Cores;
}

// A stage. The first `keys` new messages each follow a key, which is read as soon as the message
// before has been, so that its matrix is ready in time. A slot's key is stored `stride` words after
// that of the slot before, which is zero if all share one.
template <unsigned Cores, unsigned Samplers>
void read_requests(KeySeeds& key, Stream<Beat>& in, Stream<Beat>& tickets, Stream<Beat>& jobs,
                   Stream<Beat>& notes, Stream<Beat>& secrets, Stream<Beat>& matrix_orders,
                   Stream<Beat>& secret_orders, uint32_t k, uint32_t stride, uint32_t keys,
                   uint32_t count) {
  const Set set = set_with(k);
  Message message;
  uint32_t keys_read = 0;
  bool key_waits = false;  // for its message
  PQ_LOOP(read_requests)
  for (uint32_t item = 0; item != count; ++item) {
    const Beat ticket = tickets.read();
    const bool fresh = sign::is_fresh(ticket), keyed = all_of(!key_waits, keys_read != keys);
    const Beat order = order_of(sign::slot_of(ticket) * stride, all_of(fresh, keyed || key_waits));
    key_waits = all_of(!fresh, keyed || key_waits);
    matrix_orders.write(order);
    secret_orders.write(order);
    notes.write(low_half(ticket) | (keyed ? kNoteOfKey : 0));
    if (keyed) {
      ++keys_read;
      load_range(in, key, 0, kKeySeedBeats);
      request_matrix<Samplers>(set, key, jobs, notes);
      copy_beats(in, secrets, set.secret_key - kKeySeedBeats);
      skip_beats(in, padded_beats(set.secret_key) - set.secret_key);
    }
    if (fresh) {
      message.read_head(in);
      notes.write(message.is_mu() ? 1 : 0);
      if (!message.is_mu()) {
        jobs.write(message.job() | kKeepHash);
        send_range(key, 2 * kSeedBeats, kDigestBeats, jobs);
      }
      message.read_text(in, jobs);
      jobs.write(hash_job(kShake256, 8 * (2 * kSeedBeats + kDigestBeats), kDigestBeats) |
                 kKeepHash | recalling(message.is_mu() ? 0 : kDigestBeats, 2 * kSeedBeats));
      send_range(key, kSeedBeats, kSeedBeats, jobs);
      message.send_coins(jobs);
      message.send_mu(jobs);
      message.send_mu(notes);
    }
    const unsigned first_mask = sign::attempt_of(ticket) * set.l;
    Beat swap = using_slot(sign::slot_of(ticket), fresh);
    PQ_LOOP(request_own_masks)
    for (unsigned j = first_own_mask<Cores>(set, item); j < set.l; j += Cores) {
      PQ_SERIAL(1);
      jobs.write(mask_job(set) | recalling(kDigestBeats) | swap);
      jobs.write(first_mask + j);
      swap = 0;
    }
  }
  jobs.write(kEndOfHashes);
}

// A stage: sorts the first sponge's output. `slots` has each message's mu, and its masks' seed. For
// each attempt, `drawn` gets what a second sponge needs, and then the first one's masks.
template <unsigned Cores, unsigned Samplers, typename Slots>
void route_requests(Slots& slots, Stream<Beat>& notes, Stream<Beat>& hashes, Stream<Beat>& source,
                    Stream<Beat>& digests, Stream<Beat>& drawn, uint32_t k, uint32_t count) {
  const Set set = set_with(k);
  PQ_LOOP(route_requests)
  for (uint32_t item = 0; item != count; ++item) {
    const Beat note = notes.read();
    const unsigned first = sign::slot_of(note) * 2 * kDigestBeats;
    if ((note & kNoteOfKey) != 0) route_matrix<Samplers>(set, notes, hashes, source);
    if (sign::is_fresh(note)) {
      const unsigned given = notes.read() != 0 ? kDigestBeats : 0;
      load_range(notes, slots, first, given);
      load_range(hashes, slots, first + given, 2 * kDigestBeats - given);
    }
    send_range(slots, first, kDigestBeats, digests);
    if (Cores == 2) {
      drawn.write(sign::attempt_of(note) * set.l);
      send_range(slots, first + kDigestBeats, kDigestBeats, drawn);
    }
    const unsigned masks = divide_up(set.l - first_own_mask<Cores>(set, item), Cores);
    copy_beats(hashes, drawn, masks * packed_beats(1, set.z_bits));
  }
}

template <unsigned Lanes>
PQ_INLINE void unpack_fields(const Set& set, Stream<Beat>& in, Stream<Fields<Lanes>>& out,
                             uint32_t polynomials) {
  RowUnpacker unpacker;
  const uint32_t steps = polynomials * packing_steps(kN / Lanes, Lanes * set.z_bits);
  PQ_LOOP(unpack_fields)
  for (uint32_t i = 0; i != steps; ++i) {
    PQ_PIPELINE_OF(1, 4);
    RowBits bits = 0;
    const bool whole = unpacker.step(in, Lanes * set.z_bits, bits);
    auto row = Fields<Lanes>::zero();
    PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) {
      row.put(lane, response_field(set, bits, lane));
    }
    write_if(whole, out, row);
  }
}

// A stage: unpacks the masks of a sponge that takes the round's first, and every `Cores`-th.
template <unsigned Lanes, unsigned Cores>
void unpack_masks(Stream<Beat>& hashes, Stream<Fields<Lanes>>& rows, uint32_t k, uint32_t count) {
  const Set set = set_with(k);
  unpack_fields<Lanes>(set, hashes, rows, divide_up(count * set.l, Cores));
}

// A stage: writes the second sponge's jobs, and unpacks the first one's masks.
template <unsigned Lanes>
void share_masks(Stream<Beat>& drawn, Stream<Beat>& jobs, Stream<Fields<Lanes>>& rows, uint32_t k,
                 uint32_t count) {
  const Set set = set_with(k);
  Ram<Beat, kDigestBeats, Fields<Lanes>> seed;
  PQ_LOOP(share_masks)
  for (uint32_t item = 0; item != count; ++item) {
    const unsigned first_mask = low_half(drawn.read()), own = first_own_mask<2>(set, item);
    load_range(drawn, seed, 0, kDigestBeats);
    PQ_LOOP(request_other_masks)
    for (unsigned j = 1 - own; j < set.l; j += 2) {
      jobs.write(mask_job(set));
      send_range(seed, 0, kDigestBeats, jobs);
      jobs.write(first_mask + j);
    }
    if (item + 1 == count) jobs.write(kEndOfHashes);
    unpack_fields<Lanes>(set, drawn, rows, divide_up(set.l - own, 2));
  }
}

// A stage: takes a mask from each source in turn, and writes it as fields and as residues.
template <unsigned Lanes, typename... Sources>
void join_masks(Stream<Fields<Lanes>>& masks, Stream<Beat>& runs, Stream<Residues<Lanes>>& operands,
                uint32_t k, uint32_t count, Stream<Sources>&... sources) {
  constexpr unsigned kCores = sizeof...(Sources), kRows = kN / Lanes;
  const Set set = set_with(k);
  write_only_run(runs, count * set.l);
  PQ_LOOP(join_masks)
  for (uint32_t i = 0; i != count * set.l * kRows; ++i) {
    PQ_PIPELINE;
    const unsigned core = i / kRows % kCores;
    Registers<Fields<Lanes>, kCores> offered;
    read_each(1U << core, offered, sources...);
    const Fields<Lanes> fields = core == 0 ? offered[0] : offered[kCores - 1];
    auto y = Residues<Lanes>::zero();
    PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) {
      y.put(lane, difference(set.gamma1, fields[lane]));
    }
    masks.write(fields);
    operands.write(y);
  }
}

// ExpandMask (algorithm 34), from what route_requests draws.
template <unsigned Lanes, unsigned Cores>
struct Masks {
  static void expand(Stream<Beat>& drawn, Stream<Fields<Lanes>>& masks, Stream<Beat>& runs,
                     Stream<Residues<Lanes>>& operands, uint32_t k, uint32_t count) {
    PQ_HLS(DATAFLOW);
    Stream<Fields<Lanes>, 8> own_masks("own_masks");
    PQ_STAGE(unpack_masks<Lanes, 1>(drawn, own_masks, k, count));
    PQ_STAGE(join_masks<Lanes>(masks, runs, operands, k, count, own_masks));
    PQ_JOIN();
  }
};

template <unsigned Lanes>
struct Masks<Lanes, 2> {
  static void expand(Stream<Beat>& drawn, Stream<Fields<Lanes>>& masks, Stream<Beat>& runs,
                     Stream<Residues<Lanes>>& operands, uint32_t k, uint32_t count) {
    PQ_HLS(DATAFLOW);
    Stream<Beat, 128> mask_jobs("mask_jobs");
    Stream<Beat, 32> mask_hashes("mask_hashes");
    Stream<Fields<Lanes>, 512> own_masks("own_masks");
    Stream<Fields<Lanes>, 512> other_masks("other_masks");
    PQ_STAGE(share_masks<Lanes>(drawn, mask_jobs, own_masks, k, count));
    PQ_STAGE(hash_jobs<kShake256RateBeats>(mask_jobs, mask_hashes));
    PQ_STAGE(unpack_masks<Lanes, 2>(mask_hashes, other_masks, k, count));
    PQ_STAGE(join_masks<Lanes>(masks, runs, operands, k, count, other_masks, own_masks));
    PQ_JOIN();
  }
};

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
