// ML-KEM key generation (FIPS 203, algorithms 13 and 16).
#pragma once

#include "kernels/scheme/ml_kem/lanes.hpp"
#include "kernels/scheme/ml_kem/noise.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_kem {

// A stage: G's input is d and the rank.
inline void parse_seeds(Stream<Beat>& in, Stream<Beat>& inputs, Stream<Beat>& z_beats,
                        uint32_t count) {
  const Plan plan = Plan::of(in.read(), kGenerate);
  skip_to_key(in, plan, 0, count);
  write_plan(inputs, plan);
  write_plan(z_beats, plan);
  PQ_LOOP(parse_seeds)
  for (uint32_t item = 0; item != count; ++item) {
    copy_beats(in, inputs, kSeedBeats);
    inputs.write(plan.rank());
    copy_beats(in, z_beats, kSeedBeats);
  }
}

// A stage: rho seeds the matrix, and ends the public key.
inline void share_seeds(Stream<Beat>& rhos, Stream<Beat>& keys, Stream<Beat>& tails,
                        uint32_t count) {
  copy_to_both(rhos, keys, tails, 1 + count * kSeedBeats);
}

// A stage: s goes to the lanes, and both s and e go round them.
inline void deal_spectra(Stream<Residues>& spectra, Stream<Residues>& vectors,
                         Stream<Residues>& bypass, uint32_t count) {
  const unsigned rows = pass_plan(spectra, vectors).rank() * kRows;
  deal_words(spectra, vectors, bypass, count, {2 * rows, rows, 2 * rows, 0});
}

// A stage: the bytes of s, and of t = A s + e. Only `sums` has a plan.
inline void pack_vectors(Stream<Residues>& sums, Stream<Residues>& bypass, Stream<Beat>& packed,
                         uint32_t count) {
  const unsigned vector_rows = read_plan(sums).rank() * kRows;
  const uint32_t rows = count * 2 * vector_rows;
  RowPacker packer;
  unsigned at = 0;
  PQ_LOOP(pack_vectors)
  for (uint32_t i = 0; i != rows; ++i) {
    PQ_PIPELINE_OF(1, 5);
    const bool in_t = at >= vector_rows;
    const Residues sum = read_if(in_t, sums), noise = bypass.read();
    pack_row(packer, Beat(add_rows(row_if(in_t, sum), noise).packed), kRowWidth * kQBits, packed);
    at = next_place(at, 2 * vector_rows);
  }
}

// A stage: `bodies` gets s and the public key, and `jobs` H. Only `tails` has a plan.
inline void join_keys(Stream<Beat>& packed, Stream<Beat>& tails, Stream<Beat>& bodies,
                      Stream<Beat>& jobs, uint32_t count) {
  const Plan plan = read_plan(tails);
  const unsigned vector_beats = plan.rank() * kPolynomialBeats;
  PQ_LOOP(join_keys)
  for (uint32_t item = 0; item != count; ++item) {
    copy_beats(packed, bodies, vector_beats);
    jobs.write(key_digest_job(plan) | kFlushHash);
    copy_to_both(packed, bodies, jobs, vector_beats);
    copy_to_both(tails, bodies, jobs, kSeedBeats);
  }
  jobs.write(kEndOfHashes);
}

// A stage. Only `z_beats` has a plan.
inline void write_keys(Stream<Beat>& bodies, Stream<Beat>& digests, Stream<Beat>& z_beats,
                       Stream<Beat>& out, uint32_t count) {
  const unsigned bytes = read_plan(z_beats).mode().dk_bytes();
  PQ_LOOP(write_keys)
  for (uint32_t item = 0; item != count; ++item) {
    copy_beats(bodies, out, bytes / 8 - 2 * kSeedBeats);
    copy_beats(digests, out, kSeedBeats);
    copy_beats(z_beats, out, kSeedBeats);
    write_zeros(out, padding_beats(bytes));
  }
}

// All that follows the hashes of d.
template <unsigned Lanes>
void make_keys(Stream<Beat>& rhos, Stream<Beat>& noise, Stream<Beat>& z_beats, Stream<Beat>& out,
               uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 32> keys("keys");
  Stream<Beat, 64> tails("tails");
  Stream<Residues, 32> operands("operands");
  Stream<Residues, 32> spectra("spectra");
  Stream<Residues, 512> vectors("vectors");
  Stream<Residues, 1024> bypass("bypass");
  Stream<Residues, 512> sums("sums");
  Stream<Beat, 32> packed("packed");
  Stream<Beat, 512> bodies("bodies");
  Stream<Beat, 256> jobs("jobs");
  Stream<Beat, 32> digests("digests");
  PQ_STAGE(share_seeds(rhos, keys, tails, count));
  PQ_STAGE(sample_operands(noise, operands, count));
  PQ_STAGE(forward_ntt(operands, spectra, count));
  PQ_STAGE(deal_spectra(spectra, vectors, bypass, count));
  PQ_STAGE(multiply_by_key<Lanes>(keys, vectors, sums, count));
  PQ_STAGE(pack_vectors(sums, bypass, packed, count));
  PQ_STAGE(join_keys(packed, tails, bodies, jobs, count));
  PQ_STAGE(hash_jobs<kShake256RateBeats>(jobs, digests));
  PQ_STAGE(write_keys(bodies, digests, z_beats, out, count));
  PQ_JOIN();
}

template <unsigned Lanes>
void keygen_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 32> inputs("inputs");
  Stream<Beat, 64> z_beats("z_beats");
  Stream<Beat, 32> rhos("rhos");
  Stream<Beat, 64> noise("noise");
  PQ_STAGE(parse_seeds(in, inputs, z_beats, count));
  PQ_STAGE(derive_noise(inputs, rhos, noise, count));
  PQ_STAGE(make_keys<Lanes>(rhos, noise, z_beats, out, count));
  PQ_JOIN();
}

}  // namespace ml_kem
}  // namespace kernel
}  // namespace pqaccel
