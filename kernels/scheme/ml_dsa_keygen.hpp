// ML-DSA key generation (algorithm 6), one key at a time. Sampling takes nearly all of the time and
// shares one Keccak core with the two hashes; only t = A * s1 + s2 runs as dataflow.
#pragma once

#include "kernels/scheme/ml_dsa_linear.hpp"
#include "kernels/scheme/ml_dsa_samplers.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

template <typename Set>
using PackedSecrets = Ram<Beat, Sizes<Set>::kSmallSecrets, Set>;
template <typename Set>
using PackedT0 = Ram<Beat, packed_beats(Set::kK, kT0Bits), Set>;
template <typename Set>
using PublicKeyHash = HashBuffer<Sizes<Set>::kPublicKey>;

template <typename Set>
void unpack_secrets(const PackedSecrets<Set>& secrets, Stream<Beat>& s1, Stream<Beat>& s2) {
  BitUnpacker<2 * Set::kEtaBits> fields;
unpack_s1:
  for (unsigned i = 0; i < Set::kL * kPairs; ++i) {
    PQ_PIPELINE;
    s1.write(residues_of<Set::kEtaBits>(fields.read(secrets, 0), Set::kEta));
  }
  Forward::flush(s1);
unpack_s2:
  for (unsigned i = 0; i < Set::kK * kPairs; ++i) {
    PQ_PIPELINE;
    s2.write(residues_of<Set::kEtaBits>(fields.read(secrets, 0), Set::kEta));
  }
}

template <typename Set>
void multiply_once(Matrix<Set::kK, Set::kL>& matrix, Stream<Beat>& spectra,
                   Stream<Beat>& products) {
  matrix.multiply(spectra, products);
}

// Adds s2, and applies Power2Round (algorithm 35). t1 goes to its place in the public key.
template <typename Set>
void round_sums(Stream<Beat>& images, Stream<Beat>& s2, PublicKeyHash<Set>& public_key,
                PackedT0<Set>& t0) {
  BitPacker<2 * kT1Bits> high_parts;
  BitPacker<2 * kT0Bits> low_parts;
round_sums:
  for (unsigned i = 0; i < Set::kK * kPairs; ++i) {
    PQ_PIPELINE;
    const Beat image = images.read();
    const Beat noise = s2.read();
    uint32_t highs = 0;
    uint32_t lows = 0;
    PQ_UNROLLED for (unsigned half = 0; half < 2; ++half) {
      const uint32_t t = reduce_once(half_of(image, half) + half_of(noise, half), kQ);
      highs |= (t + kT0Offset - 1) >> kT0Bits << (half * kT1Bits);
      lows |= ((kT0Offset - t) & low_mask(kT0Bits)) << (half * kT0Bits);
    }
    high_parts.write(public_key, kSeedBeats, highs);
    low_parts.write(t0, 0, lows);
  }
}

template <typename Set>
void compute_t(const PackedSecrets<Set>& secrets, Matrix<Set::kK, Set::kL>& matrix,
               PublicKeyHash<Set>& public_key, PackedT0<Set>& t0) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 32> s1("s1");
  Stream<Beat, 32> s2("s2");
  Stream<Beat, 32> spectra("spectra");
  Stream<Beat, 32> products("products");
  Stream<Beat, 32> images("images");
  constexpr uint32_t kNoKeys = 0;
  constexpr uint32_t kOneItem = 1;
  PQ_STAGE(unpack_secrets<Set>(secrets, s1, s2));
  PQ_STAGE(transform_items<Forward, 0, Set::kL>(s1, spectra, kNoKeys, kOneItem));
  PQ_STAGE(multiply_once<Set>(matrix, spectra, products));
  PQ_STAGE(transform_items<Inverse, 0, Set::kK>(products, images, kNoKeys, kOneItem));
  PQ_STAGE(round_sums<Set>(images, s2, public_key, t0));
  PQ_JOIN();
}

template <typename Set>
PQ_INLINE void expand_secrets(PublicKeyHash<Set>& hash, const Digest& seed,
                              PackedSecrets<Set>& secrets) {
  SecretPolynomial<Set> polynomial;
  BitPacker<Set::kEtaBits> fields;
expand_secrets:
  for (unsigned j = 0; j < Set::kL + Set::kK; ++j) {
    polynomial.sample(hash, seed, j);
  pack_secret:
    for (unsigned i = 0; i < kN; ++i) {
      PQ_PIPELINE;
      fields.write(secrets, 0, polynomial.field(i));
    }
  }
}

template <typename Set>
PQ_INLINE void expand_matrix(PublicKeyHash<Set>& hash, const Seed& rho,
                             Matrix<Set::kK, Set::kL>& matrix) {
  MatrixEntry entry;
expand_matrix:
  for (unsigned index = 0; index < Set::kK * Set::kL; ++index) {
    const unsigned row = index % Set::kK;
    entry.sample(hash, rho, row, index / Set::kK);
  store_entry:
    for (unsigned i = 0; i < kPairs; ++i) {
      PQ_PIPELINE;
      matrix.store(index / Set::kK, row * kPairs + i, entry.pair(i));
    }
  }
}

template <typename Set>
void keygen_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  using Size = Sizes<Set>;
  PublicKeyHash<Set> hash;
  Matrix<Set::kK, Set::kL> matrix;
  PackedSecrets<Set> secrets;
  PackedT0<Set> t0;
  skip_beats(in, beats_of<layout::MlDsaShared>());
generate_keys:
  for (uint32_t item = 0; item < count; ++item) {
    hash.load(in, 0, beats_of<layout::MlDsaSeed>());
    hash[kSeedBeats] = Set::kL << 8 | Set::kK;
    hash.shake256(8 * kSeedBeats + 2, 2 * kSeedBeats + kDigestBeats);
    Seed rho;
    Digest noise_seed;
    Seed mask_key;
    hash.take(0, rho);
    hash.take(kSeedBeats, noise_seed);
    hash.take(kSeedBeats + kDigestBeats, mask_key);
    expand_secrets<Set>(hash, noise_seed, secrets);
    expand_matrix<Set>(hash, rho, matrix);
    compute_t<Set>(secrets, matrix, hash, t0);

    hash.put(0, rho);
    hash.send(out, 0, Size::kPublicKey);
    write_zeros(out, padded_beats(Set::kPublicKeyBytes) - Size::kPublicKey);
    hash.shake256(Set::kPublicKeyBytes, kDigestBeats);
    write_beats(out, rho);
    write_beats(out, mask_key);
    hash.send(out, 0, kDigestBeats);
    send_range(secrets, 0, Size::kSmallSecrets, out);
    send_range(t0, 0, packed_beats(Set::kK, kT0Bits), out);
    write_zeros(out, padded_beats(Set::kSecretKeyBytes) - Size::kSecretKey);
  }
}

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
