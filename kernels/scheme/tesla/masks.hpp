// Steps 1 to 3 of signing, on one sponge. A message's digest, its mask seed and its first mask each
// need the hash before, so other attempts' masks go between them and the sponge never waits.
#pragma once

#include "kernels/scheme/tesla/common.hpp"
#include "kernels/sign/rounds.hpp"

namespace pqaccel {
namespace kernel {
namespace tesla {

// What a slot keeps of its message. The seed lies where the mask's hash takes it, after the domain.
constexpr unsigned kSlotBeats = 16, kSlotSeedAt = 1, kSlotDigestAt = kSlotSeedAt + kSeedBeats;

template <unsigned Slots>
using SlotMemory = TwoPortRam<Beat, Slots * kSlotBeats, MessageHeader>;

enum Task : unsigned { kNoTask, kKeepDigest, kHashMessage, kHashSeed, kHashMask };

// A beat that precedes whatever part of its task's input the slot does not hold.
struct Order {
  Beat beat;

  static PQ_INLINE Order of(Task task, Beat ticket, unsigned bytes, bool flushes) {
    return {task | sign::slot_of(ticket) << 8 | bytes << 16 | (flushes ? 1U << 24 : 0)};
  }
  PQ_INLINE unsigned task() const { return beat & 0xff; }
  PQ_INLINE unsigned address() const { return (beat >> 8 & 0xff) * kSlotBeats; }
  PQ_INLINE unsigned bytes() const { return beat >> 16 & 0xff; }
  PQ_INLINE bool flushes() const { return (beat >> 24) != 0; }
};

// A stage. `seeds` brings the key's digest and its mask key. Each step orders the digest for one
// ticket, the seed for the one before, and the mask for the one before that.
template <typename Set>
void order_masks(Stream<Beat>& seeds, Stream<Beat>& tickets, Stream<Beat>& in, Stream<Beat>& orders,
                 uint32_t count) {
  Seed key_digest, mask_key, coins;
  read_beats(seeds, key_digest);
  read_beats(seeds, mask_key);
  coins.fill(0);
  Beat middle = 0, oldest = 0;
  PQ_LOOP(order_masks)
  for (uint32_t step = 0; step != count + 2; ++step) {
    const bool has_mask = step >= 2;
    if (sign::is_fresh(middle)) {
      orders.write(Order::of(kHashSeed, middle, kMaskSeedInputBytes, !has_mask).beat);
      orders.write(domain<Set>(layout::kTeslaTagMaskSeed));
      write_beats(orders, mask_key);
      write_beats(orders, coins);
    }
    const Beat newest = step < count ? tickets.read() : 0;
    if (sign::is_fresh(newest)) {
      const MessageHeader header{in.read()};
      skip_beats(in, kHeaderBeats - 1);
      read_beats(in, coins);
      const Task task = header.is_digest() ? kKeepDigest : kHashMessage;
      orders.write(Order::of(task, newest, kSeededBytes + header.text_bytes(), !has_mask).beat);
      forward_text<Set>(header, key_digest, in, orders);
    }
    if (has_mask) {
      orders.write(Order::of(kHashMask, oldest, kSeededBytes, false).beat);
      orders.write(domain<Set>(layout::kTeslaTagMask, sign::attempt_of(oldest)));
    }
    oldest = middle;
    middle = newest;
  }
  orders.write(kNoTask);
}

// A tag is the address of the output, or 0 for a mask. The rounds that a mask's short input leaves
// free send the message's digest on.
template <unsigned Slots>
struct MaskPort {
  Order order;
  bool starts;

  PQ_INLINE Beat read(bool wanted, unsigned index, SlotMemory<Slots>& slots, Stream<Beat>& orders,
                      Stream<Beat>& /*masks*/, Stream<Beat>& digests) const {
    constexpr unsigned kBeforeDigest = 1 + 2 * kSeedBeats;
    const bool is_mask = order.task() == kHashMask, is_seed = order.task() == kHashSeed;
    const bool streamed = index < (is_mask ? 1 : is_seed ? kBeforeDigest : kKeccakRounds);
    const Beat given = read_if(all_of(wanted, streamed), orders);
    const unsigned at = is_seed ? index - kBeforeDigest + kSlotDigestAt : index;
    const Beat kept = slots[order.address() + at % kSlotBeats];
    write_if(all_of(starts, is_mask, index - kSlotDigestAt < kDigestBeats), digests, kept);
    return streamed ? given : kept;
  }

  static PQ_INLINE void write(bool valid, unsigned index, unsigned tag, Beat beat,
                              SlotMemory<Slots>& slots, Stream<Beat>& /*orders*/,
                              Stream<Beat>& masks, Stream<Beat>& /*digests*/) {
    slots.store_if(all_of(valid, tag != 0), tag + index, beat);
    write_if(all_of(valid, tag == 0), masks, beat);
  }
};

// A stage. For each attempt it writes the packed mask, and the message's digest.
template <typename Set, unsigned Slots>
void expand_masks(SlotMemory<Slots>& slots, Stream<Beat>& orders, Stream<Beat>& masks,
                  Stream<Beat>& digests) {
  Sponge<kShake256RateBeats> sponge;
  HashBlocks blocks;
  Order order{kNoTask};
  bool open = true;
  PQ_LOOP(expand_masks)
  while (open || sponge.holds_output()) {
    if (all_of(open, blocks.ended(), !all_of(order.flushes(), sponge.holds_output()))) {
      order = {orders.read()};
      open = order.task() != kNoTask;
      const bool is_mask = order.task() == kHashMask, is_seed = order.task() == kHashSeed;
      const unsigned beats = is_mask ? response_beats<Set>() : is_seed ? kSeedBeats : kDigestBeats;
      const unsigned address = order.address() + (is_seed ? kSlotSeedAt : kSlotDigestAt);
      if (order.task() == kKeepDigest) {
        load_range(orders, slots, address, kDigestBeats);
        continue;
      }
      blocks.start(open ? hash_job(kShake256, order.bytes(), beats) : kEndOfHashes,
                   is_mask ? 0 : address);
    }
    const SpongeBlock block = blocks.next();
    MaskPort<Slots> port{order, block.starts};
    sponge.turn(block, port, slots, orders, masks, digests);
  }
}

}  // namespace tesla
}  // namespace kernel
}  // namespace pqaccel
