// ML-DSA key generation (algorithm 6), one key at a time. Sampling takes most of the time and
// shares one Keccak core with the two hashes; only t = A * s1 + s2 runs as dataflow.
#pragma once

#include "kernels/scheme/ml_dsa/linear.hpp"
#include "kernels/scheme/ml_dsa/samplers.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

using PackedSecrets = Ram<Beat, kLargest.small_secrets, Set>;
using PackedT0 = Ram<Beat, packed_beats(kLargest.k, kT0Bits), Set>;
using PublicKeyHash = HashBuffer<kLargest.public_key>;

inline void unpack_secrets(const PackedSecrets& secrets, Stream<Beat>& s1, Stream<Beat>& s2,
                           uint32_t k) {
  const Set set = set_with(k);
  SecretUnpacker fields(set.eta_bits);
  begin_run(s1, set.l, 1);
  PQ_LOOP(unpack_s1)
  for (unsigned i = 0; i < set.l * kPairs; ++i) {
    PQ_PIPELINE;
    s1.write(residues_of(fields.read(secrets, 0), set.eta));
  }
  end_run(s1);
  PQ_LOOP(unpack_s2)
  for (unsigned i = 0; i < set.k * kPairs; ++i) {
    PQ_PIPELINE;
    s2.write(residues_of(fields.read(secrets, 0), set.eta));
  }
}

inline void multiply_s1(MatrixA& matrix, Stream<Beat>& spectra, Stream<Beat>& products,
                        uint32_t k) {
  const Set set = set_with(k);
  matrix.multiply_alone(set.k, set.l, spectra, products);
}

// Adds s2, and applies Power2Round (algorithm 35). t1 goes to its place in the public key.
inline void round_sums(Stream<Beat>& images, Stream<Beat>& s2, PublicKeyHash& public_key,
                       PackedT0& t0, uint32_t k) {
  const Set set = set_with(k);
  PairPacker<kT1Bits> high_parts;
  PairPacker<kT0Bits> low_parts;
  PQ_LOOP(round_sums)
  for (unsigned i = 0; i < set.k * kPairs; ++i) {
    PQ_PIPELINE;
    const Beat image = images.read();
    const Beat noise = s2.read();
    const uint32_t first = reduce_once(half_of(image, 0) + half_of(noise, 0), kQ);
    const uint32_t second = reduce_once(half_of(image, 1) + half_of(noise, 1), kQ);
    const Beat raised = join_halves(first + kT0Offset - 1, second + kT0Offset - 1);
    high_parts.write(public_key, kSeedBeats, raised >> kT0Bits);
    low_parts.write(t0, 0, join_halves(kT0Offset - first, kT0Offset - second));
  }
}

inline void compute_t(const PackedSecrets& secrets, MatrixA& matrix, PublicKeyHash& public_key,
                      PackedT0& t0, uint32_t k) {
  PQ_HLS(DATAFLOW);
  constexpr uint32_t kOneItem = 1;
  Stream<Beat, 32> s1("s1");
  Stream<Beat, 32> s2("s2");
  Stream<Beat, 32> spectra("spectra");
  Stream<Beat, 32> products("products");
  Stream<Beat, 32> images("images");
  PQ_STAGE(unpack_secrets(secrets, s1, s2, k));
  PQ_STAGE(transform_runs<Forward>(s1, spectra, kOneItem));
  PQ_STAGE(multiply_s1(matrix, spectra, products, k));
  PQ_STAGE(transform_runs<Inverse>(products, images, kOneItem));
  PQ_STAGE(round_sums(images, s2, public_key, t0, k));
  PQ_JOIN();
}

PQ_INLINE void expand_secrets(const Set& set, PublicKeyHash& hash, const Digest& seed,
                              PackedSecrets& secrets) {
  SampledPolynomial<4> polynomial;
  SecretPacker fields(set.eta_bits);
  PQ_LOOP(expand_secrets)
  for (unsigned j = 0; j < set.l + set.k; ++j) {
    polynomial.sample_secret(set, hash, seed, j);
    PQ_LOOP(pack_secret)
    for (unsigned i = 0; i < kPairs; ++i) {
      PQ_PIPELINE;
      fields.write(secrets, 0, polynomial.pair(i));
    }
  }
}

PQ_INLINE void expand_matrix(const Set& set, PublicKeyHash& hash, const Seed& rho,
                             MatrixA& matrix) {
  SampledPolynomial<kQBits> entry;
  PQ_LOOP(expand_rows)
  for (unsigned row = 0; row < set.k; ++row) {
    PQ_LOOP(expand_row)
    for (unsigned column = 0; column < set.l; ++column) {
      entry.sample_entry(hash, rho, row, column);
      PQ_LOOP(store_entry)
      for (unsigned i = 0; i < kPairs; ++i) {
        PQ_PIPELINE;
        matrix.store(column, row * kPairs + i, entry.pair(i));
      }
    }
  }
}

inline void keygen_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  bool ignored = false;
  const Set set = set_with(read_shared(in, ignored));
  PublicKeyHash hash;
  MatrixA matrix;
  PackedSecrets secrets;
  PackedT0 t0;
  PQ_LOOP(generate_keys)
  for (uint32_t item = 0; item < count; ++item) {
    hash.load(in, 0, beats_of<layout::MlDsaSeed>());
    hash.store(kSeedBeats, set.l << 8 | set.k);
    hash.shake256(8 * kSeedBeats + 2, 2 * kSeedBeats + kDigestBeats);
    Seed rho;
    Digest noise_seed;
    Seed mask_key;
    hash.take(0, rho);
    hash.take(kSeedBeats, noise_seed);
    hash.take(kSeedBeats + kDigestBeats, mask_key);
    expand_secrets(set, hash, noise_seed, secrets);
    expand_matrix(set, hash, rho, matrix);
    compute_t(secrets, matrix, hash, t0, set.k);

    hash.put(0, rho);
    hash.send(out, 0, set.public_key);
    write_zeros(out, padded_beats(set.public_key) - set.public_key);
    hash.shake256(8 * set.public_key, kDigestBeats);
    write_beats(out, rho);
    write_beats(out, mask_key);
    hash.send(out, 0, kDigestBeats);
    send_range(secrets, 0, set.small_secrets, out);
    send_range(t0, 0, packed_beats(set.k, kT0Bits), out);
    write_zeros(out, padded_beats(set.secret_key) - set.secret_key);
  }
}

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
