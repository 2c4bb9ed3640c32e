// K-PKE.Decrypt (FIPS 203, algorithm 15).
#pragma once

#include "kernels/scheme/ml_kem/product.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_kem {

// A stage.
inline void unpack_secret_keys(Stream<Beat>& beats, Stream<Residues>& rows, uint32_t count) {
  const Plan plan = pass_plan(beats, rows);
  unpack_rows(beats, rows, plan.keys(count) * plan.rank() * kRows);
}

// A stage. `v_rows` has no plan.
inline void unpack_ciphertexts(Stream<Beat>& ciphertexts, Stream<Residues>& u_rows,
                               Stream<Residues>& v_rows, uint32_t count) {
  const Plan plan = pass_plan(ciphertexts, u_rows);
  const unsigned v_start = plan.rank() * kRows;
  const uint32_t rows = count * (v_start + kRows);
  RowUnpacker unpacker;
  unsigned at = 0;
  PQ_LOOP(unpack_ciphertexts)
  for (uint32_t i = 0; i != rows; ++i) {
    PQ_PIPELINE_OF(1, 10);
    const bool in_v = at >= v_start;
    const unsigned bits = in_v ? plan.dv() : plan.du();
    RowBits unpacked = 0;
    unpacker.step(ciphertexts, kRowWidth * bits, unpacked);
    const Beat codes = Uint<64>(unpacked);
    Residues row = Residues::zero();
    PQ_UNROLLED for (unsigned j = 0; j < kRowWidth; ++j) {
      row.put(j, decompress(low_half(codes >> (bits * j)), bits));
    }
    write_if(!in_v, u_rows, row);
    write_if(in_v, v_rows, row);
    at = next_place(at, v_start + kRows);
  }
}

// A stage: rounds v - s * u to the message.
inline void round_messages(Stream<Residues>& masks, Stream<Residues>& v_rows,
                           Stream<Beat>& messages, uint32_t count) {
  constexpr unsigned kBeatRows = 64 / kRowWidth;
  write_plan(messages, read_plan(masks).doing(kEncrypt));
  Beat beat = 0;
  PQ_LOOP(round_messages)
  for (uint32_t i = 0; i != count * kRows; ++i) {
    PQ_PIPELINE_OF(1, 10);
    const Residues mask = masks.read(), v = v_rows.read();
    beat >>= kRowWidth;
    PQ_UNROLLED for (unsigned j = 0; j < kRowWidth; ++j) {
      beat |= Beat{compress(lift(v[j] - mask[j], kQ), 1)} << (64 - kRowWidth + j);
    }
    write_if(i % kBeatRows == kBeatRows - 1, messages, beat);
  }
}

// `messages` has the plan for encrypting again. One ends only once the next three ciphertexts have
// come.
inline void decrypt(Stream<Beat>& secret_keys, Stream<Beat>& ciphertexts, Stream<Beat>& messages,
                    uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Residues, 32> s_rows("s_rows");
  Stream<Residues, 32> s_factors("s_factors");
  Stream<Residues, 32> u_rows("u_rows");
  Stream<Residues, 512> v_rows("v_rows");
  Stream<Residues, 32> u_spectra("u_spectra");
  Stream<Residues, 32> mask_terms("mask_terms");
  Stream<Residues, 32> mask_spectra("mask_spectra");
  Stream<Residues, 32> masks("masks");
  PQ_STAGE(unpack_secret_keys(secret_keys, s_rows, count));
  PQ_STAGE(repeat_matrices(s_rows, s_factors, count));
  PQ_STAGE(unpack_ciphertexts(ciphertexts, u_rows, v_rows, count));
  PQ_STAGE(forward_ntt(u_rows, u_spectra, count));
  PQ_STAGE(multiply_entries(s_factors, u_spectra, mask_terms, count));
  PQ_STAGE(add_terms(mask_terms, mask_spectra, count));
  PQ_STAGE(inverse_ntt(mask_spectra, masks, count));
  PQ_STAGE(round_messages(masks, v_rows, messages, count));
  PQ_JOIN();
}

}  // namespace ml_kem
}  // namespace kernel
}  // namespace pqaccel
