// ML-DSA signing: the attempt that kernels/sign/rounds.hpp repeats.
#pragma once

#include "kernels/scheme/ml_dsa/challenge.hpp"
#include "kernels/scheme/ml_dsa/masks.hpp"
#include "kernels/scheme/ml_dsa/response.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

// The widths, by their Keccak cores. One core makes the commitments.
template <unsigned Cores>
struct SignWidth {
  static_assert(Cores == 2 || Cores == 3 || Cores == 5, "signing has 2, 3 or 5 Keccak cores");
  static constexpr unsigned kLanes = Cores == 2 ? 2 : 4;
  static constexpr unsigned kMaskCores = Cores == 2 ? 1 : 2;
  static constexpr unsigned kSamplers = Cores - kMaskCores - 1;
  static constexpr unsigned kSlots = Cores == 2 ? 16 : Cores == 3 ? 128 : 96;
  static constexpr unsigned kWindow = Cores == 2 ? 32 : Cores == 3 ? 512 : 256;
  static constexpr unsigned kKeys = kSamplers == 0 ? 1 : 32;  // of the largest set
  static constexpr unsigned kRows = kN / kLanes;
  // A bypass holds its share of the attempts in flight, which a new key's secrets hold up.
  static constexpr unsigned kColumnRows = kLargest.k * kRows;
  static constexpr unsigned kKeyRows = (kSamplers == 0 ? 1 : 2) * kColumnRows;
  static constexpr unsigned kLowRows = 4 * kKeyRows;
  static constexpr unsigned kMaskRows = kLowRows + 2 * kColumnRows;

  using MaskSeeds = TwoPortRam<Beat, kSlots * kDigestBeats, SignWidth, 0>;
  using Digests = Ram<Beat, kSlots * 2 * kDigestBeats, SignWidth, 1>;
  using StoredMatrix = StoredColumns<kLanes, kLargest.l, kKeys>;
  using StoredSecrets = StoredColumns<kLanes, 1, kKeys>;
};

// w = A * y.
template <typename Width>
void multiply_masks(typename Width::StoredMatrix& matrix, Stream<Beat>& orders,
                    Stream<Beat>& source, Stream<Beat>& runs, Stream<Residues<Width::kLanes>>& y,
                    Stream<Residues<Width::kLanes>>& w, uint32_t k, uint32_t l, uint32_t keys,
                    uint32_t count) {
  PQ_HLS(DATAFLOW);
  constexpr unsigned kLanes = Width::kLanes;
  Stream<Residues<kLanes>, Width::kColumnRows> a0("a0");
  Stream<Residues<kLanes>, Width::kColumnRows> a1("a1");
  Stream<Residues<kLanes>, Width::kColumnRows> a2("a2");
  Stream<Residues<kLanes>, Width::kColumnRows> a3("a3");
  Stream<Residues<kLanes>, Width::kColumnRows> a4("a4");
  Stream<Residues<kLanes>, Width::kColumnRows> a5("a5");
  Stream<Residues<kLanes>, Width::kColumnRows> a6("a6");
  Stream<Residues<kLanes>, 128> y_spectra("y_spectra");
  Stream<Beat, 2> w_runs("w_runs");
  Stream<Residues<kLanes>, 32> w_spectra("w_spectra");
  PQ_STAGE(
      Matrix<kLanes, Width::kSamplers, 1>::expand(source, a0, a1, a2, a3, a4, a5, a6, k, keys));
  PQ_STAGE(transform_rows<Ring, kLanes, kForward>(runs, y, y_spectra));
  PQ_STAGE(multiply_rows<kLanes>(matrix, orders, y_spectra, w_runs, w_spectra, k, l, count, a0, a1,
                                 a2, a3, a4, a5, a6));
  PQ_STAGE(transform_rows<Ring, kLanes, kInverse>(w_runs, w_spectra, w));
  PQ_JOIN();
}

// The low parts of w, the commitment to its high parts, and that commitment's challenge.
template <unsigned Lanes>
void commit(Stream<Beat>& digests, Stream<Residues<Lanes>>& w, Stream<LowParts<Lanes>>& low_parts,
            Stream<Beat>& commitments, Stream<Residues<Lanes>>& challenges, uint32_t k,
            uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 64> high_parts("high_parts");
  Stream<Beat, 64> commitment_jobs("commitment_jobs");
  Stream<Beat, 64> draws("draws");
  PQ_STAGE(decompose_rows<Lanes>(w, high_parts, low_parts, k, count));
  PQ_STAGE(request_commitments<true>(digests, high_parts, commitment_jobs, k, count));
  PQ_STAGE(hash_chains<kShake256RateBeats>(commitment_jobs, draws));
  PQ_STAGE(shuffle_challenges<Lanes>(draws, commitments, challenges, k, count));
  PQ_JOIN();
}

// c times the pairs of s2 and s1, and c * t0.
template <typename Width>
void multiply_challenges(typename Width::StoredSecrets& stored_pairs,
                         typename Width::StoredSecrets& stored_t0, Stream<Beat>& orders,
                         Stream<Beat>& secrets, Stream<Residues<Width::kLanes>>& challenges,
                         Stream<Residues<Width::kLanes>>& pair_shifts,
                         Stream<Residues<Width::kLanes>>& t0_shifts, uint32_t k, uint32_t keys,
                         uint32_t count) {
  PQ_HLS(DATAFLOW);
  constexpr unsigned kLanes = Width::kLanes;
  constexpr uint32_t kOne = 1;
  Stream<Residues<kLanes>, Width::kSamplers == 0 ? 8 : Width::kKeyRows> secret_rows("secret_rows");
  Stream<Beat, 8> c_orders("c_orders");
  Stream<Beat, 4> c_runs("c_runs");
  Stream<Residues<kLanes>, 32> c_operands("c_operands");
  Stream<Residues<kLanes>, 32> c_spectra("c_spectra");
  Stream<Beat, 8> pair_orders("pair_orders");
  Stream<Residues<kLanes>, Width::kKeyRows> pairs("pairs");
  Stream<Residues<kLanes>, 2 * Width::kRows> pair_c("pair_c");
  Stream<Beat, 2> pair_runs("pair_runs");
  Stream<Residues<kLanes>, 32> pair_products("pair_products");
  Stream<Beat, 8> t0_orders("t0_orders");
  Stream<Residues<kLanes>, Width::kKeyRows> t0("t0");
  Stream<Residues<kLanes>, 2 * Width::kRows> t0_c("t0_c");
  Stream<Beat, 2> t0_runs("t0_runs");
  Stream<Residues<kLanes>, 32> t0_products("t0_products");
  PQ_STAGE(unpack_secrets<kLanes>(secrets, secret_rows, k, keys));
  PQ_STAGE(join_secrets<kLanes>(orders, secret_rows, challenges, c_orders, c_runs, c_operands, k,
                                count));
  PQ_STAGE(transform_rows<Ring, kLanes, kForward>(c_runs, c_operands, c_spectra));
  PQ_STAGE(part_secrets<kLanes>(c_orders, c_spectra, pair_orders, pairs, pair_c, t0_orders, t0,
                                t0_c, k, count));
  PQ_STAGE(multiply_rows<kLanes>(stored_pairs, pair_orders, pair_c, pair_runs, pair_products, k,
                                 kOne, count, pairs));
  PQ_STAGE(
      multiply_rows<kLanes>(stored_t0, t0_orders, t0_c, t0_runs, t0_products, k, kOne, count, t0));
  PQ_STAGE(transform_rows<Ring, kLanes, kInverse>(pair_runs, pair_products, pair_shifts));
  PQ_STAGE(transform_rows<Ring, kLanes, kInverse>(t0_runs, t0_products, t0_shifts));
  PQ_JOIN();
}

template <typename Width>
void make_attempts(KeySeeds& key, typename Width::MaskSeeds& mask_seeds,
                   typename Width::Digests& slots, typename Width::StoredMatrix& matrix,
                   typename Width::StoredSecrets& stored_pairs,
                   typename Width::StoredSecrets& stored_t0, Stream<Beat>& in,
                   Stream<Beat>& tickets, Stream<Beat>& candidates, uint32_t k, uint32_t l,
                   uint32_t stride, uint32_t keys, uint32_t count) {
  PQ_HLS(DATAFLOW);
  constexpr unsigned kLanes = Width::kLanes, kCores = Width::kMaskCores;
  constexpr unsigned kSamplers = Width::kSamplers, kRate = first_rate(kSamplers);
  Stream<Beat, 512> jobs("jobs");
  Stream<Beat, 64> notes("notes");
  Stream<Beat, kSamplers == 0 ? 1024 : 4096> secrets("secrets");
  Stream<Beat, 32> matrix_orders("matrix_orders");
  Stream<Beat, 32> secret_orders("secret_orders");
  Stream<Beat, 64> hashes("hashes");
  Stream<Beat, 32> source("source");
  Stream<Beat, 512> digests("digests");
  Stream<Beat, kSamplers == 0 ? 64 : 1024> drawn("drawn");
  Stream<Fields<kLanes>, Width::kMaskRows> masks("masks");
  Stream<Beat, 2> y_runs("y_runs");
  Stream<Residues<kLanes>, 32> y("y");
  Stream<Residues<kLanes>, 32> w("w");
  Stream<LowParts<kLanes>, Width::kLowRows> low_parts("low_parts");
  Stream<Beat, 128> commitments("commitments");
  Stream<Residues<kLanes>, kSamplers == 0 ? 32 : 512> challenges("challenges");
  Stream<Residues<kLanes>, 32> pair_shifts("pair_shifts");
  Stream<Residues<kLanes>, 32> t0_shifts("t0_shifts");
  Stream<Fields<kLanes>, 2 * Width::kColumnRows> responses("responses");
  Stream<HintWord, 128> maps("maps");
  Stream<Beat, 8> verdicts("verdicts");
  Stream<Beat, 64> hint_lists("hint_lists");
  PQ_STAGE(read_requests<kCores, kSamplers>(key, in, tickets, jobs, notes, secrets, matrix_orders,
                                            secret_orders, k, stride, keys, count));
  PQ_STAGE(hash_chains_in_slots<kRate>(mask_seeds, jobs, hashes));
  PQ_STAGE(
      route_requests<kCores, kSamplers>(slots, notes, hashes, source, digests, drawn, k, count));
  PQ_STAGE(Masks<kLanes, kCores>::expand(drawn, masks, y_runs, y, k, count));
  PQ_STAGE(multiply_masks<Width>(matrix, matrix_orders, source, y_runs, y, w, k, l, keys, count));
  PQ_STAGE(commit<kLanes>(digests, w, low_parts, commitments, challenges, k, count));
  PQ_STAGE(multiply_challenges<Width>(stored_pairs, stored_t0, secret_orders, secrets, challenges,
                                      pair_shifts, t0_shifts, k, keys, count));
  PQ_STAGE(respond<kLanes>(masks, low_parts, pair_shifts, t0_shifts, responses, maps, verdicts, k,
                           count));
  PQ_STAGE(encode_hints(maps, hint_lists, k, count));
  PQ_STAGE(encode_signatures<kLanes>(verdicts, commitments, responses, hint_lists, candidates, k,
                                     count));
  PQ_JOIN();
}

template <typename Width>
struct Attempt {
  static constexpr unsigned kSlots = Width::kSlots, kWindow = Width::kWindow;
  static constexpr unsigned kFullRound = 10, kOverdue = 10, kEarlyResults = 7;
  static constexpr unsigned kMaxAttempts = layout::kMlDsaMaxAttempts;
  static constexpr unsigned kMaxSignatureBeats = kLargest.signature;
  static constexpr uint32_t kKeyPerItem = 16;  // a shape is k, plus this

  struct Memories {
    KeySeeds key;
    typename Width::MaskSeeds mask_seeds;
    typename Width::Digests digests;
    typename Width::StoredMatrix matrix;
    typename Width::StoredSecrets pairs, t0;
  };

  // A key in the shared block directly precedes the first record, as if that had brought it.
  static void run(Memories& kept, Stream<Beat>& in, Stream<Beat>& tickets, Stream<Beat>& candidates,
                  uint32_t shape, uint32_t first, uint32_t fresh, uint32_t count) {
    const Set set = set_with(shape % kKeyPerItem);
    const bool key_per_item = shape >= kKeyPerItem;
    const uint32_t shared_keys = first == 0 ? 1 : 0;
    make_attempts<Width>(kept.key, kept.mask_seeds, kept.digests, kept.matrix, kept.pairs, kept.t0,
                         in, tickets, candidates, set.k, set.l,
                         key_per_item ? set.k * Width::kRows : 0,
                         key_per_item ? fresh : shared_keys, count);
  }
};

template <unsigned Cores>
void sign_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  using Width = SignWidth<Cores>;
  using Signer = Attempt<Width>;
  typename Signer::Memories memories;
  bool key_per_item = false;
  const Set set = set_with(read_shared(in, key_per_item));
  if (count == 0 && !key_per_item) skip_beats(in, padded_beats(set.secret_key));
  // A smaller set has room for more keys.
  constexpr uint32_t kKeysOfSix = Width::kKeys * kLargest.k / MlDsa65::kK;
  const uint32_t keys = set.k == kLargest.k ? Width::kKeys : kKeysOfSix;
  sign::sign_in_rounds<Signer>(memories, in, out, set.k + (key_per_item ? Signer::kKeyPerItem : 0),
                               key_per_item ? keys : Width::kSlots, set.signature,
                               set.signature + beats_of<layout::MlDsaResult>(), count);
}

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
