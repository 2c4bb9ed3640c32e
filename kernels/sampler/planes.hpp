// The rows of random words that trials take (kernels/interface/sampler_layout.hpp). A plane is one
// hash, which no second core can hasten, so the planes are dealt in turn to a chain of sponges:
//
//   deal_planes -> take_plane -> take_plane -> ...
//        |             |             |
//        |           sponge        sponge
//        v             v             v
//   gather_rows <- place_words <- place_words <- ...
//
// A pass gives each sponge at most one plane of a round. Only the last link has Trivium and AES,
// so with those a pass is one plane.
#pragma once

#include "kernels/prng/keystreams.hpp"

namespace pqaccel {
namespace kernel {

// The beat that starts a round or a pass. Its low half is for the stage that reads it.
struct PlaneOrder {
  Beat beat;

  static PQ_INLINE PlaneOrder of(uint32_t generator, uint32_t first_plane, uint32_t length) {
    return {
        (length | (first_plane & low_mask(18)) << 11 | known_generator(generator) << 29 | 1U << 31)
        << 32};
  }

  PQ_INLINE bool exists() const { return beat >> 63 != 0; }
  PQ_INLINE uint32_t length() const { return beat >> 32 & low_mask(11); }
  PQ_INLINE uint32_t first_plane() const { return beat >> 43 & low_mask(18); }
  PQ_INLINE uint32_t generator() const { return beat >> 61 & 3; }
  PQ_INLINE uint32_t detail() const { return low_half(beat); }
  PQ_INLINE Beat with(uint32_t detail) const { return join_halves(detail, high_half(beat)); }

  // In the chain, the detail has four bits for each link that is left, the nearest lowest: one
  // more than the place in the row of that link's plane, or zero if it has none.
  PQ_INLINE unsigned place() const { return beat % 16; }
};

constexpr Beat kEndOfPlanes = 0;

// An order is followed by the key and the block's number.
constexpr unsigned kOrderSeedBeats = kSeedBeats - 1;

// Asks make_rows for a round of `width` planes. The last request is followed by kEndOfPlanes.
PQ_INLINE void request_round(Stream<Beat>& requests, PlaneOrder round, uint32_t width,
                             const GeneratorKey& key, Beat block) {
  requests.write(round.with(width));
  write_beats(requests, key);
  requests.write(block);
}

// In `passes`, the detail is twice the planes of the round that came before, plus one for its last.
template <unsigned Sponges>
void deal_planes(Stream<Beat>& requests, Stream<Beat>& orders, Stream<Beat>& passes) {
  static_assert(Sponges >= 1 && Sponges <= 8, "a lane has 1 to 8 sponges");
  unsigned next = 0;  // the link whose turn it is
  PQ_LOOP(deal_rounds)
  for (PlaneOrder round{requests.read()}; round.exists(); round = {requests.read()}) {
    Registers<Beat, kOrderSeedBeats> seed;
    read_beats(requests, seed);
    const bool shake = round.generator() == layout::kShakePrng;
    const unsigned width = round.detail() % 16;
    PQ_LOOP(deal_passes)
    for (unsigned first = 0; first != width;) {
      const unsigned planes = shake ? smaller(width - first, Sponges) : 1;
      const unsigned start = shake ? next : Sponges - 1;
      uint32_t places = 0;
      PQ_UNROLLED for (unsigned link = 0; link < Sponges; ++link) {
        PQ_HLS(UNROLL);
        const unsigned turn = link < start ? link + Sponges - start : link - start;
        places |= (turn < planes ? first + turn + 1 : 0) << 4 * link;
      }
      orders.write(round.with(places));
      write_beats(orders, seed);
      passes.write(round.with(2 * first + (first + planes == width ? 1 : 0)));
      first += planes;
      next = start + planes < Sponges ? start + planes : start + planes - Sponges;
    }
  }
  orders.write(kEndOfPlanes);
  passes.write(kEndOfPlanes);
}

// What lies beyond the last link.
struct NoLink {
  PQ_INLINE void write(Beat /*beat*/) const {}
};

template <typename Onward>
PQ_INLINE void take_planes(Stream<Beat>& orders, Onward& onward, Stream<Beat>& jobs,
                           Stream<Beat>& places) {
  PQ_LOOP(take_planes)
  for (PlaneOrder order{orders.read()}; order.exists(); order = {orders.read()}) {
    const bool taken = all_of(order.place() != 0, order.length() != 0);
    const Beat job = std::is_same<Onward, NoLink>::value
                         ? keystream_job(order.generator(), order.length())
                         : hash_job(kShake256, 8 * kSeedBeats, order.length()) | kFlushHash;
    onward.write(order.with(order.detail() >> 4));
    write_if(taken, jobs, job);
    PQ_LOOP(pass_seed)
    for (unsigned i = 0; i != kOrderSeedBeats; ++i) {
      PQ_PIPELINE_OF(1, 2);
      const Beat beat = orders.read();
      onward.write(beat);
      write_if(taken, jobs, beat);
    }
    write_if(taken, jobs, order.first_plane() + order.place() - 1);
    places.write(order.beat);
  }
  onward.write(kEndOfPlanes);
  static_assert(kEndOfKeystreams == kEndOfHashes, "either kind of link ends on it");
  jobs.write(kEndOfKeystreams);
  places.write(kEndOfPlanes);
}

inline void take_plane(Stream<Beat>& orders, Stream<Beat>& onward, Stream<Beat>& jobs,
                       Stream<Beat>& places) {
  take_planes(orders, onward, jobs, places);
}

inline void take_last_plane(Stream<Beat>& orders, Stream<Beat>& jobs, Stream<Beat>& places) {
  NoLink nothing;
  take_planes(orders, nothing, jobs, places);
}

template <unsigned Width>
struct EmptyRows {
  PQ_INLINE Words<Width> read() const { return {}; }
};

template <unsigned Width, typename Rows>
PQ_INLINE void fill_places(Stream<Beat>& places, Stream<Beat>& words, Rows& before,
                           Stream<Words<Width>>& after) {
  PQ_LOOP(fill_passes)
  for (PlaneOrder pass{places.read()}; pass.exists(); pass = {places.read()}) {
    PQ_LOOP(fill_places)
    for (uint32_t t = 0; t != pass.length(); ++t) {
      PQ_PIPELINE_OF(1, 2);
      Words<Width> row = before.read();
      const Beat word = read_if(pass.place() != 0, words);
      PQ_UNROLLED for (unsigned k = 0; k < Width; ++k) row[k] |=
          word & -Beat{pass.place() == k + 1};
      after.write(row);
    }
  }
}

template <unsigned Width>
void place_words(Stream<Beat>& places, Stream<Beat>& words, Stream<Words<Width>>& before,
                 Stream<Words<Width>>& after) {
  fill_places<Width>(places, words, before, after);
}

template <unsigned Width>
void place_first_words(Stream<Beat>& places, Stream<Beat>& words, Stream<Words<Width>>& after) {
  EmptyRows<Width> nothing;
  fill_places<Width>(places, words, nothing, after);
}

// A sponge works `Ahead` words ahead, while the planes of the others are being read.
template <unsigned Width, unsigned Links, unsigned Ahead>
struct SpongeChain {
  static void run_links(Stream<Beat>& orders, Stream<Words<Width>>& parts) {
    PQ_HLS(DATAFLOW);
    Stream<Beat, 8> onward("onward");
    Stream<Beat, 16> jobs("jobs");
    Stream<Beat, 16> places("places");
    Stream<Beat, Ahead> words("words");
    Stream<Words<Width>, 8> before("before");
    PQ_STAGE(take_plane(orders, onward, jobs, places));
    PQ_STAGE(hash_jobs<kShake256RateBeats>(jobs, words));
    PQ_STAGE(SpongeChain<Width, Links - 1, Ahead>::run_links(onward, before));
    PQ_STAGE(place_words<Width>(places, words, before, parts));
    PQ_JOIN();
  }
};

template <unsigned Width, unsigned Ahead>
struct SpongeChain<Width, 1, Ahead> {
  static void run_links(Stream<Beat>& orders, Stream<Words<Width>>& parts) {
    PQ_HLS(DATAFLOW);
    Stream<Beat, 16> jobs("jobs");
    Stream<Beat, 16> places("places");
    Stream<Beat, Ahead> words("words");
    PQ_STAGE(take_last_plane(orders, jobs, places));
    PQ_STAGE(keystreams(jobs, words));
    PQ_STAGE(place_first_words<Width>(places, words, parts));
    PQ_JOIN();
  }
};

// The earlier passes of a round wait in RAM for the last.
template <unsigned Width>
void gather_rows(Stream<Beat>& passes, Stream<Words<Width>>& parts, Stream<Words<Width>>& rows) {
  TwoPortBanks<Beat, larger(Width - 1, 1), layout::kMaxPlaneWords, Words<Width>> held;
  PQ_LOOP(gather_passes)
  for (PlaneOrder pass{passes.read()}; pass.exists(); pass = {passes.read()}) {
    const unsigned first = pass.detail() / 2;
    PQ_LOOP(gather_rows)
    for (uint32_t t = 0; t != pass.length(); ++t) {
      PQ_PIPELINE;
      Words<Width> row = parts.read();
      PQ_UNROLLED for (unsigned k = 0; k + 1 < Width; ++k) {
        const Beat earlier = held.at(k, t);
        held.store_if(k >= first, k, t, row[k]);
        row[k] |= earlier & -Beat{k < first};
      }
      write_if(pass.detail() % 2 == 1, rows, row);
    }
  }
}

// Gives the rows of each request_round, with zeros past its width, which is 1 to `Width`.
template <unsigned Width, unsigned Sponges>
void make_rows(Stream<Beat>& requests, Stream<Words<Width>>& rows) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 8> orders("orders");
  Stream<Beat, 16> passes("passes");
  Stream<Words<Width>, 8> parts("parts");
  PQ_STAGE(deal_planes<Sponges>(requests, orders, passes));
  PQ_STAGE(SpongeChain<Width, Sponges, (Sponges == 1 ? 32 : 1024)>::run_links(orders, parts));
  PQ_STAGE(gather_rows<Width>(passes, parts, rows));
  PQ_JOIN();
}

}  // namespace kernel
}  // namespace pqaccel
