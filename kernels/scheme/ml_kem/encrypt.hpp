// What encapsulation and decapsulation share: G, and then K-PKE.Encrypt (FIPS 203, algorithm 14).
#pragma once

#include "kernels/scheme/ml_kem/lanes.hpp"
#include "kernels/scheme/ml_kem/noise.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_kem {

// A stage: G's input is the message and its key's digest. `plaintexts` gets the message alone.
inline void join_digests(Stream<Beat>& messages, Stream<Beat>& digests, Stream<Beat>& inputs,
                         Stream<Beat>& plaintexts, uint32_t count) {
  const Plan plan = pass_plan(messages, inputs);
  Seed digest;
  digest.fill(0);
  PQ_LOOP(join_digests)
  for (uint32_t item = 0; item != count; ++item) {
    copy_to_both(messages, inputs, plaintexts, kSeedBeats);
    if (plan.brings_key(item)) read_beats(digests, digest);
    write_beats(inputs, digest);
  }
}

// A stage. The errors wait as bytes, in a third of the room that their rows would take.
inline void deal_noise(Stream<Beat>& noise, Stream<Beat>& y_noise, Stream<Beat>& errors,
                       uint32_t count) {
  const Plan plan = pass_plan(noise, y_noise);
  const unsigned split = plan.rank() * noise_beats(plan.eta1());
  const unsigned end = split + plan.height() * noise_beats(layout::kMlKemEta2);
  deal_words(noise, y_noise, errors, count, {end, split, end, split});
}

// A stage: adds the errors and the message, and compresses u and v. Only `products` has a plan.
inline void pack_ciphertexts(Stream<Residues>& products, Stream<Beat>& errors,
                             Stream<Beat>& plaintexts, Stream<Beat>& ciphertexts, uint32_t count) {
  const Plan plan = read_plan(products);
  const unsigned u_rows = plan.rank() * kRows;
  const uint32_t rows = count * (u_rows + kRows);
  BitUnpacker<2 * layout::kMlKemEta2 * kRowWidth> coins;
  RowPacker packer;
  Beat message = 0;
  unsigned at = 0;
  PQ_LOOP(pack_ciphertexts)
  for (uint32_t i = 0; i != rows; ++i) {
    PQ_PIPELINE_OF(1, 16);
    const bool in_v = at >= u_rows, takes = all_of(in_v, at % (64 / kRowWidth) == 0);
    const Residues product = products.read();
    const Residues error = noise_row<layout::kMlKemEta2>(coins.read(errors));
    const Beat fresh = read_if(takes, plaintexts);
    message = takes ? fresh : message >> kRowWidth;  // zero again when v ends
    const Residues noisy = add_rows(product, error);
    const unsigned bits = in_v ? plan.dv() : plan.du();
    Beat codes = 0;
    PQ_UNROLLED for (unsigned j = 0; j < kRowWidth; ++j) {
      codes |= Beat{compress(add_message_bit(noisy[j], message >> j), bits)} << (bits * j);
    }
    pack_row(packer, codes, kRowWidth * bits, ciphertexts);
    at = next_place(at, u_rows + kRows);
  }
}

// `keys` brings each public key, and `digests` its digest. `digests` and `ciphertexts` have no
// plan. An item's ciphertext ends only once the next three messages have come.
template <unsigned Lanes>
void encrypt(Stream<Beat>& keys, Stream<Beat>& digests, Stream<Beat>& messages,
             Stream<Beat>& ciphertexts, Stream<Beat>& secrets, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 32> inputs("inputs");
  Stream<Beat, 64> plaintexts("plaintexts");
  Stream<Beat, 32> noise("noise");
  Stream<Beat, 64> y_noise("y_noise");
  Stream<Beat, 512> errors("errors");
  Stream<Residues, 32> y_rows("y_rows");
  Stream<Residues, 512> spectra("spectra");
  Stream<Residues, 32> sums("sums");
  Stream<Residues, 32> products("products");
  PQ_STAGE(join_digests(messages, digests, inputs, plaintexts, count));
  PQ_STAGE(derive_noise(inputs, secrets, noise, count));
  PQ_STAGE(deal_noise(noise, y_noise, errors, count));
  PQ_STAGE(sample_operands(y_noise, y_rows, count));
  PQ_STAGE(forward_ntt(y_rows, spectra, count));
  PQ_STAGE(multiply_by_key<Lanes>(keys, spectra, sums, count));
  PQ_STAGE(inverse_ntt(sums, products, count));
  PQ_STAGE(pack_ciphertexts(products, errors, plaintexts, ciphertexts, count));
  PQ_JOIN();
}

}  // namespace ml_kem
}  // namespace kernel
}  // namespace pqaccel
