// The end of ML-DSA's signing attempts (algorithm 7): from w to a verdict and a signature. Every
// attempt does all its work up to the verdict, so time does not show why one was rejected.
//
// c * s1 and c * s2 are small, so one transform carries both, as c * (s2 + 2^kPairShift * s1).
#pragma once

#include "kernels/scheme/ml_dsa/hints.hpp"
#include "kernels/scheme/ml_dsa/linear.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

// No encodable secret has a product with a coefficient past 49 * 11.
constexpr unsigned kPairShift = 11;

// A low part of w plus kLowOffset, under a bit that is set if the high part is zero.
constexpr unsigned kLowBits = 19;
constexpr int32_t kLowOffset = 1 << (kLowBits - 1);
template <unsigned Lanes>
using LowParts = Row<kLowBits + 1, Lanes>;

// A stage.
template <unsigned Lanes>
void decompose_rows(Stream<Residues<Lanes>>& w, Stream<Beat>& high_parts,
                    Stream<LowParts<Lanes>>& low_parts, uint32_t k, uint32_t count) {
  const Set set = set_with(k);
  RowPacker packer;
  PQ_LOOP(decompose_rows)
  for (uint32_t i = 0; i != count * set.k * (kN / Lanes); ++i) {
    PQ_PIPELINE_OF(1, 12);
    const Residues<Lanes> row = w.read();
    auto highs = HighParts<Lanes>::zero();
    auto lows = LowParts<Lanes>::zero();
    PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) {
      const Parts parts = decompose(set, row[lane]);
      highs.put(lane, parts.high);
      lows.put(lane, (parts.low + kLowOffset) | (parts.high == 0 ? 1 << kLowBits : 0));
    }
    low_parts.write(lows);
    pack_high_parts<Lanes>(set, packer, highs, high_parts);
  }
}

// A stage: reads each key's s1, s2 and t0, and writes k pairs of s2 and s1, and then t0.
template <unsigned Lanes>
void unpack_secrets(Stream<Beat>& secrets, Stream<Residues<Lanes>>& rows, uint32_t k,
                    uint32_t keys) {
  constexpr unsigned kRows = kN / Lanes;
  using Small = Row<MlDsa65::kEtaBits, Lanes>;
  const Set set = set_with(k);
  const unsigned s2_from = set.l * kRows, t0_from = s2_from + set.k * kRows;
  TwoPortRam<Small, kLargest.l * kRows + 1, Small> s1;  // with a spare to read
  RowUnpacker unpacker;
  PQ_LOOP(unpack_keys)
  for (uint32_t key = 0; key != keys; ++key) {
    PQ_LOOP(unpack_secrets)
    for (unsigned i = 0; i != t0_from + set.k * kRows; ++i) {
      PQ_PIPELINE_OF(1, 6);
      RowBits bits = 0;
      unpacker.step(secrets, Lanes * (i < t0_from ? set.eta_bits : kT0Bits), bits);
      const bool has_partner = i - s2_from < s2_from;
      const Small partner = s1[has_partner ? i - s2_from : kLargest.l * kRows];
      auto small = Small::zero();
      auto row = Residues<Lanes>::zero();
      PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) {
        const uint32_t field =
            field_of<MlDsa44::kEtaBits, MlDsa65::kEtaBits>(bits, lane, set.eta_bits);
        const uint32_t t0 = field_of<kT0Bits, kT0Bits>(bits, lane, kT0Bits);
        const uint32_t raised = has_partner ? (set.eta - partner[lane]) << kPairShift : 0;
        small.put(lane, field);
        row.put(lane,
                i < t0_from ? difference(raised + set.eta, field) : difference(kT0Offset, t0));
      }
      s1.store_if(i < s2_from, i, small);
      write_if(i >= s2_from, rows, row);
    }
  }
}

// A stage: puts a new key's secrets ahead of its first challenge, in one run of the NTT.
template <unsigned Lanes>
void join_secrets(Stream<Beat>& orders, Stream<Residues<Lanes>>& secrets,
                  Stream<Residues<Lanes>>& challenges, Stream<Beat>& later_orders,
                  Stream<Beat>& runs, Stream<Residues<Lanes>>& operands, uint32_t k,
                  uint32_t count) {
  PQ_LOOP(join_secrets)
  for (uint32_t item = 0; item != count; ++item) {
    const Beat order = orders.read();
    const unsigned polynomials = has_new_key(order) ? 2 * k : 0;
    later_orders.write(order);
    runs.write(polynomials + 1);
    copy_beats(secrets, operands, polynomials * (kN / Lanes));
    copy_beats(challenges, operands, kN / Lanes);
  }
  runs.write(0);
}

// A stage: parts them again, for the two products by c.
template <unsigned Lanes>
void part_secrets(Stream<Beat>& orders, Stream<Residues<Lanes>>& spectra, Stream<Beat>& pair_orders,
                  Stream<Residues<Lanes>>& pairs, Stream<Residues<Lanes>>& pair_c,
                  Stream<Beat>& t0_orders, Stream<Residues<Lanes>>& t0,
                  Stream<Residues<Lanes>>& t0_c, uint32_t k, uint32_t count) {
  PQ_LOOP(part_items)
  for (uint32_t item = 0; item != count; ++item) {
    const Beat order = orders.read();
    const unsigned rows = has_new_key(order) ? k * (kN / Lanes) : 0;
    pair_orders.write(order);
    t0_orders.write(order);
    PQ_LOOP(part_secrets)
    for (unsigned i = 0; i != 2 * rows + kN / Lanes; ++i) {
      PQ_PIPELINE;
      const Residues<Lanes> row = spectra.read();
      write_if(i < rows, pairs, row);
      write_if(i - rows < rows, t0, row);
      write_if(i >= 2 * rows, pair_c, row);
      write_if(i >= 2 * rows, t0_c, row);
    }
  }
}

// A stage: z, the map of the hints, and 1 if all four bounds hold.
template <unsigned Lanes>
void respond(Stream<Fields<Lanes>>& masks, Stream<LowParts<Lanes>>& low_parts,
             Stream<Residues<Lanes>>& pair_shifts, Stream<Residues<Lanes>>& t0_shifts,
             Stream<Fields<Lanes>>& responses, Stream<HintWord>& maps, Stream<Beat>& verdicts,
             uint32_t k, uint32_t count) {
  constexpr unsigned kRows = kN / Lanes, kWordRows = kHintWordBits / Lanes;
  constexpr int32_t kHalf = 1 << (kPairShift - 1);
  const Set set = set_with(k);
  unsigned at = 0, faults = 0, weight = 0, word = 0;
  PQ_LOOP(respond)
  for (uint32_t i = 0; i != count * set.k * kRows; ++i) {
    PQ_PIPELINE_OF(1, 8);
    const bool has_z = at < set.l * kRows, ends = at + 1 == set.k * kRows;
    const Fields<Lanes> y = read_if(has_z, masks);
    const LowParts<Lanes> lows = low_parts.read();
    const Residues<Lanes> pairs = pair_shifts.read(), t0 = t0_shifts.read();
    auto z = Fields<Lanes>::zero();
    unsigned broken = 0, hints = 0, new_hints = 0;
    PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) {
      const int32_t pair = centred(pairs[lane]) + kHalf, ct0 = centred(t0[lane]);
      const int32_t cs1 = pair >> kPairShift, cs2 = (pair & (2 * kHalf - 1)) - kHalf;
      const int32_t low = static_cast<int32_t>(lows[lane] % (1U << kLowBits)) - kLowOffset - cs2;
      const uint32_t field = y[lane] - cs1;
      const unsigned hint = make_hint(set, lows[lane] >> kLowBits != 0, low + ct0) ? 1 : 0;
      broken |= (has_z ? is_too_long(set, field) : 0) | reaches(low, set.gamma2 - set.beta) |
                reaches(ct0, set.gamma2);
      z.put(lane, field);
      hints |= hint << lane;
      new_hints += hint;
    }
    faults |= broken;
    weight += new_hints;
    word = word >> Lanes | hints << (kHintWordBits - Lanes);
    write_if(has_z, responses, z);
    write_if(at % kWordRows == kWordRows - 1, maps, word);
    write_if(ends, verdicts, all_of(faults == 0, weight <= set.omega) ? 1 : 0);
    faults = ends ? 0 : faults;
    weight = ends ? 0 : weight;
    at = ends ? 0 : at + 1;
  }
}

// A stage: sigEncode (algorithm 26) for an accepted attempt. A rejected one goes no further.
template <unsigned Lanes>
void encode_signatures(Stream<Beat>& verdicts, Stream<Beat>& commitments,
                       Stream<Fields<Lanes>>& responses, Stream<Beat>& hint_lists,
                       Stream<Beat>& candidates, uint32_t k, uint32_t count) {
  const Set set = set_with(k);
  const unsigned rows = set.l * (kN / Lanes), bits = Lanes * set.z_bits;
  PQ_LOOP(encode_signatures)
  for (uint32_t item = 0; item != count; ++item) {
    const Beat accepted = verdicts.read();
    candidates.write(accepted);
    if (accepted == 0) {
      Beat dropped = 0;
      PQ_LOOP(drop_attempt)
      for (unsigned i = 0; i != rows; ++i) {
        PQ_PIPELINE;
        const Fields<Lanes> z = responses.read();
        const Beat commitment = read_if(i < set.commitment, commitments);
        dropped ^= z[0] ^ commitment ^ read_if(i >= rows - set.hint_list, hint_lists);
      }
      item = once_known(dropped, item);  // or Bambu would not read them, and so leave no room
      continue;
    }
    copy_beats(commitments, candidates, set.commitment);
    RowPacker packer;
    PQ_LOOP(pack_response)
    for (unsigned i = 0; i != packing_steps(rows, bits); ++i) {
      PQ_PIPELINE_OF(1, 4);
      const Fields<Lanes> z = read_if(packer.wants_row(), responses);
      Beat beat = 0;
      const bool whole = packer.step(packed<MlDsa44::kZBits>(z, set.z_bits), bits, beat);
      write_if(whole, candidates, beat);
    }
    copy_beats(hint_lists, candidates, set.hint_list);
  }
}

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
