// ML-DSA verification (algorithm 8). A * z - c * t1 * 2^d is one product: the matrix has
// -t1 * 2^d as its first column, and the vector has c as its first entry.
//
// Of a stage's `count` items, the first `keys` each follow a public key.
#pragma once

#include "kernels/scheme/ml_dsa/challenge.hpp"
#include "kernels/scheme/ml_dsa/hints.hpp"
#include "kernels/scheme/ml_dsa/linear.hpp"
#include "kernels/scheme/ml_dsa/matrix.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

// The widths, by their Keccak cores. One hashes the records, one the commitments, and the rest A.
template <unsigned Cores>
struct VerifyWidth {
  static_assert(Cores == 2 || Cores == 3 || Cores == 6, "verification has 2, 3 or 6 Keccak cores");
  static constexpr unsigned kLanes = Cores == 2 ? 2 : 4;
  static constexpr unsigned kSamplers = Cores - 2;
  static constexpr unsigned kColumnRows = kLargest.k * kN / kLanes;
};

// A stage that never pauses: `heads` gets what is hashed, and `packed` t1 and z.
inline void split_records(Stream<Beat>& in, Stream<Beat>& heads, Stream<Beat>& packed,
                          Stream<Beat>& hint_lists, uint32_t k, uint32_t keys, uint32_t count) {
  const Set set = set_with(k);
  const uint32_t message = padded_beats(set.public_key);
  const uint32_t response = message + kMessageBeats + set.commitment;
  const uint32_t hints = response + set.response, end = hints + set.hint_list;
  uint32_t at = 0, item = 0;
  PQ_LOOP(split_records)
  for (uint32_t i = 0; i != keys * message + count * (end - message); ++i) {
    PQ_PIPELINE;
    const Beat beat = in.read();
    const bool is_padding = all_of(at >= set.public_key, at < message);
    const bool is_t1 = all_of(at >= kSeedBeats, at < set.public_key);
    write_if(all_of(at < response, !is_padding), heads, beat);
    write_if(is_t1 != all_of(at >= response, at < hints), packed, beat);
    write_if(at >= hints, hint_lists, beat);
    const bool ends = at + 1 == end;
    item += ends ? 1 : 0;
    const uint32_t start = item < keys ? 0 : message;
    at = ends ? start : at + 1;
  }
}

// A stage: the jobs for tr, which the sponge keeps, mu, the challenge and A.
template <unsigned Samplers>
void request_digests(Stream<Beat>& heads, Stream<Beat>& jobs, Stream<Beat>& notes, uint32_t k,
                     uint32_t keys, uint32_t count) {
  const Set set = set_with(k);
  Ram<Beat, kSeedBeats, Set> rho;
  Message message;
  PQ_LOOP(request_digests)
  for (uint32_t item = 0; item != count; ++item) {
    if (item < keys) {
      load_range(heads, rho, 0, kSeedBeats);
      if (Samplers != 0) request_matrix<Samplers>(set, rho, jobs, notes);
      jobs.write(hash_job(kShake256, 8 * set.public_key, kDigestBeats) | kKeepHash);
      send_range(rho, 0, kSeedBeats, jobs);
      copy_beats(heads, jobs, set.public_key - kSeedBeats);
    }
    message.read_head(heads);
    notes.write(message.is_mu() ? 1 : 0);
    if (!message.is_mu()) jobs.write(message.job() | recalling(kDigestBeats));
    message.read_text(heads, jobs);
    message.send_mu(notes);
    jobs.write(challenge_job(set));
    PQ_LOOP(copy_commitment)
    for (unsigned i = 0; i != set.commitment; ++i) {
      PQ_PIPELINE;
      const Beat beat = heads.read();
      jobs.write(beat);
      notes.write(beat);
    }
    if (Samplers == 0 && item < keys) request_matrix<Samplers>(set, rho, jobs, notes);
  }
  jobs.write(kEndOfHashes);
}

// A stage: sorts the first sponge's output.
template <unsigned Samplers>
void route_digests(Stream<Beat>& notes, Stream<Beat>& hashes, Stream<Beat>& source,
                   Stream<Beat>& digests, Stream<Beat>& draws, uint32_t k, uint32_t keys,
                   uint32_t count) {
  const Set set = set_with(k);
  PQ_LOOP(route_digests)
  for (uint32_t item = 0; item != count; ++item) {
    if (Samplers != 0 && item < keys) route_matrix<Samplers>(set, notes, hashes, source);
    skip_beats(hashes, item < keys ? kDigestBeats : 0);
    const unsigned given = notes.read() != 0 ? kDigestBeats : 0;
    copy_beats(notes, digests, given);
    copy_beats(hashes, digests, kDigestBeats - given);
    copy_beats(notes, draws, set.commitment);
    copy_beats(hashes, draws, kDrawBeats);
    if (Samplers == 0 && item < keys) route_matrix<Samplers>(set, notes, hashes, source);
  }
}

// A stage: a new key's -t1 * 2^d, then c and z. `faults` gets 1 if z is too long, and otherwise 0.
template <unsigned Lanes>
void unpack_operands(Stream<Beat>& packed, Stream<Residues<Lanes>>& challenges, Stream<Beat>& runs,
                     Stream<Residues<Lanes>>& operands, Stream<Beat>& faults, uint32_t k,
                     uint32_t keys, uint32_t count) {
  constexpr unsigned kRows = kN / Lanes;
  const Set set = set_with(k);
  const unsigned z_steps = packing_steps(set.l * kRows, Lanes * set.z_bits);
  write_only_run(runs, keys * set.k + count * (set.l + 1));
  RowUnpacker unpacker;
  PQ_LOOP(unpack_items)
  for (uint32_t item = 0; item != count; ++item) {
    const unsigned c_from = item < keys ? set.k * kRows : 0, z_from = c_from + kRows;
    unsigned too_long = 0, width = item < keys ? Lanes * kT1Bits : 0;  // of the next packed row
    PQ_LOOP(unpack_operands)
    for (unsigned i = 0; i != z_from + z_steps; ++i) {
      PQ_PIPELINE_OF(1, 5);
      const bool is_z = i >= z_from, is_c = i - c_from < kRows;
      const Residues<Lanes> c = read_if(is_c, challenges);
      RowBits bits = 0;
      const bool whole = unpacker.step(packed, width, bits);
      width = i + 1 == z_from ? Lanes * set.z_bits : i + 1 == c_from ? 0 : width;
      auto row = Residues<Lanes>::zero();
      unsigned faulty = 0;
      PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) {
        const uint32_t field = response_field(set, bits, lane);
        const uint32_t t1 = field_of<kT1Bits, kT1Bits>(bits, lane, kT1Bits) << kT0Bits;
        const uint32_t operand = difference(is_z ? set.gamma1 : 0, is_z ? field : t1);
        const uint32_t term = c[lane];
        faulty |= is_too_long(set, field);
        row.put(lane, is_c ? term : operand);
      }
      too_long = once_known(faulty, too_long) | (faulty & unsigned{all_of(is_z, whole)});
      write_if(whole, operands, row);
    }
    faults.write(too_long);
  }
}

// A stage: parts the spectra into the matrix's first column and the vectors.
template <unsigned Lanes>
void part_operands(Stream<Residues<Lanes>>& spectra, Stream<Beat>& orders, Column<Lanes>& t1,
                   Stream<Residues<Lanes>>& vectors, uint32_t k, uint32_t keys, uint32_t count) {
  const Set set = set_with(k);
  PQ_LOOP(part_items)
  for (uint32_t item = 0; item != count; ++item) {
    const unsigned key_rows = item < keys ? set.k * (kN / Lanes) : 0;
    orders.write(order_of(0, item < keys));
    PQ_LOOP(part_operands)
    for (unsigned i = 0; i != key_rows + (set.l + 1) * (kN / Lanes); ++i) {
      PQ_PIPELINE;
      write_to(i < key_rows ? 0 : 1, spectra.read(), t1, vectors);
    }
  }
}

// A stage.
template <unsigned Lanes>
void use_hints(Stream<Residues<Lanes>>& w, Stream<HintWord>& maps, Stream<Beat>& high_parts,
               uint32_t k, uint32_t count) {
  const Set set = set_with(k);
  RowPacker packer;
  unsigned word = 0;
  PQ_LOOP(use_hints)
  for (uint32_t i = 0; i != count * set.k * (kN / Lanes); ++i) {
    PQ_PIPELINE_OF(1, 14);
    const bool starts_word = i % (kHintWordBits / Lanes) == 0;
    const Residues<Lanes> row = w.read();
    const unsigned next = read_if(starts_word, maps);
    word = starts_word ? next : word >> Lanes;
    auto highs = HighParts<Lanes>::zero();
    PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) {
      highs.put(lane, use_hint(set, (word >> lane & 1) != 0, row[lane]));
    }
    pack_high_parts<Lanes>(set, packer, highs, high_parts);
  }
}

// A stage: writes a StatusWord for each item.
inline void judge_claims(Stream<Beat>& claimed, Stream<Beat>& commitments, Stream<Beat>& z_faults,
                         Stream<Beat>& hint_faults, Stream<Beat>& out, uint32_t k, uint32_t count) {
  const Set set = set_with(k);
  PQ_LOOP(judge_claims)
  for (uint32_t item = 0; item != count; ++item) {
    Beat faults = z_faults.read();
    faults |= hint_faults.read();
    PQ_LOOP(compare_commitments)
    for (unsigned i = 0; i != set.commitment; ++i) {
      PQ_PIPELINE;
      faults |= claimed.read() ^ commitments.read();
    }
    write_status(out, faults == 0 ? layout::kOk : layout::kInvalid);
  }
}

// A * z - c * t1 * 2^d.
template <typename Width>
void multiply_responses(Stream<Beat>& source, Stream<Beat>& runs,
                        Stream<Residues<Width::kLanes>>& operands,
                        Stream<Residues<Width::kLanes>>& w, uint32_t k, uint32_t width,
                        uint32_t keys, uint32_t count) {
  PQ_HLS(DATAFLOW);
  constexpr unsigned kLanes = Width::kLanes;
  using Stored = StoredColumns<kLanes, kLargest.l + 1, 1>;
  Stream<Residues<kLanes>, Width::kColumnRows> a0("a0");
  Stream<Residues<kLanes>, Width::kColumnRows> a1("a1");
  Stream<Residues<kLanes>, Width::kColumnRows> a2("a2");
  Stream<Residues<kLanes>, Width::kColumnRows> a3("a3");
  Stream<Residues<kLanes>, Width::kColumnRows> a4("a4");
  Stream<Residues<kLanes>, Width::kColumnRows> a5("a5");
  Stream<Residues<kLanes>, Width::kColumnRows> a6("a6");
  Stream<Residues<kLanes>, 32> spectra("spectra");
  Stream<Beat, 8> orders("orders");
  // Two keys come before the vector that lets the first one's last rows be taken.
  Stream<Residues<kLanes>, 1024 + 64> t1("t1");
  Stream<Residues<kLanes>, 512> vectors("vectors");
  Stream<Beat, 2> w_runs("w_runs");
  Stream<Residues<kLanes>, 32> w_spectra("w_spectra");
  PQ_STAGE(Matrix<kLanes, Width::kSamplers, kLongRun>::expand(source, a0, a1, a2, a3, a4, a5, a6, k,
                                                              keys));
  PQ_STAGE(transform_rows<Ring, kLanes, kForward>(runs, operands, spectra));
  PQ_STAGE(part_operands<kLanes>(spectra, orders, t1, vectors, k, keys, count));
  PQ_STAGE(multiply_alone<kLanes, Stored>(orders, vectors, w_runs, w_spectra, k, width, count, t1,
                                          a0, a1, a2, a3, a4, a5, a6));
  PQ_STAGE(transform_rows<Ring, kLanes, kInverse>(w_runs, w_spectra, w));
  PQ_JOIN();
}

template <typename Width>
void verify_items(Stream<Beat>& in, Stream<Beat>& out, uint32_t k, uint32_t width, uint32_t keys,
                  uint32_t count) {
  PQ_HLS(DATAFLOW);
  constexpr unsigned kLanes = Width::kLanes, kSamplers = Width::kSamplers;
  constexpr unsigned kRate = first_rate(kSamplers);
  Stream<Beat, 64> heads("heads");
  Stream<Beat, 1024> packed("packed");
  Stream<Beat, 512> jobs("jobs");
  Stream<Beat, 64> notes("notes");
  Stream<Beat, 32> hashes("hashes");
  Stream<Beat, 32> source("source");
  Stream<Beat, 64> draws("draws");
  Stream<Residues<kLanes>, kN / kLanes> challenges("challenges");
  Stream<Beat, 2> runs("runs");
  Stream<Residues<kLanes>, 32> operands("operands");
  Stream<Residues<kLanes>, 32> w("w");
  Stream<HintWord, 64> maps("maps");
  Stream<Beat, 64> high_parts("high_parts");
  Stream<Beat, 32> commitment_jobs("commitment_jobs");
  Stream<Beat, 16> commitments("commitments");
  // These bypass the product, and hold their share of eight items.
  Stream<Beat, 8 * kLargest.hint_list> hint_lists("hint_lists");
  Stream<Beat, 8 * kDigestBeats> digests("digests");
  Stream<Beat, 8 * kLargest.commitment> claimed("claimed");
  Stream<Beat, 8> z_faults("z_faults");
  Stream<Beat, 8> hint_faults("hint_faults");
  PQ_STAGE(split_records(in, heads, packed, hint_lists, k, keys, count));
  PQ_STAGE(request_digests<kSamplers>(heads, jobs, notes, k, keys, count));
  PQ_STAGE(hash_chains<kRate>(jobs, hashes));
  PQ_STAGE(route_digests<kSamplers>(notes, hashes, source, digests, draws, k, keys, count));
  PQ_STAGE(shuffle_challenges<kLanes>(draws, claimed, challenges, k, count));
  PQ_STAGE(unpack_operands<kLanes>(packed, challenges, runs, operands, z_faults, k, keys, count));
  PQ_STAGE(multiply_responses<Width>(source, runs, operands, w, k, width, keys, count));
  PQ_STAGE(decode_hints(hint_lists, maps, hint_faults, k, count));
  PQ_STAGE(use_hints<kLanes>(w, maps, high_parts, k, count));
  PQ_STAGE(request_commitments<false>(digests, high_parts, commitment_jobs, k, count));
  PQ_STAGE(hash_jobs<kShake256RateBeats>(commitment_jobs, commitments));
  PQ_STAGE(judge_claims(claimed, commitments, z_faults, hint_faults, out, k, count));
  PQ_JOIN();
}

// A key in the shared block directly precedes the first record, as if that record had brought it.
template <unsigned Cores>
void verify_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  using Width = VerifyWidth<Cores>;
  bool key_per_item = false;
  const Set set = set_with(read_shared(in, key_per_item));
  if (count == 0 && !key_per_item) skip_beats(in, padded_beats(set.public_key));
  // With no sampler, a second matrix would hold up the challenge that the first one waits for.
  const uint32_t most = key_per_item && Width::kSamplers == 0 ? 1 : count;
  PQ_LOOP(verify_parts)
  for (uint32_t left = count; left != 0; left -= most) {
    verify_items<Width>(in, out, set.k, set.l + 1, key_per_item ? most : 1, most);
  }
}

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
