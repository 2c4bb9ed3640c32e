// ML-KEM key generation (FIPS 203, algorithms 13 and 16).
#pragma once

#include "kernels/scheme/ml_kem/matrix.hpp"
#include "kernels/scheme/ml_kem/noise.hpp"
#include "kernels/scheme/ml_kem/product.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_kem {

// A stage. `noise` gets the bytes of s and e, and `tails` the matrix's seed and z.
inline void expand_seeds(Stream<Beat>& in, Stream<Beat>& seeds, Stream<Beat>& noise,
                         Stream<Beat>& tails, uint32_t count) {
  NoiseHash hash;
  Mode mode = read_mode(in);
  mode.key_per_item = 1;
  skip_to_key(in, mode, 0, count);
  seeds.write(mode_beat(mode));
  noise.write(mode_beat(mode));
  PQ_LOOP(expand_seeds)
  for (uint32_t item = 0; item < count; ++item) {
    hash.load(in, 0, kSeedBeats);
    hash.store(kSeedBeats, mode.rank);
    hash_g(hash, layout::kMlKemSeedBytes + 1);
    hash.send(seeds, 0, kSeedBeats);
    hash.send(tails, 0, kSeedBeats);
    copy_beats(in, tails, kSeedBeats);
    Seed seed;
    hash.take(kSeedBeats, seed);
    PQ_LOOP(draw_secrets)
    for (unsigned nonce = 0; nonce < TwoVectors::in(mode); ++nonce) {
      draw_noise(hash, seed, nonce, mode.eta1, noise);
    }
  }
}

inline void sample_secrets(Stream<Beat>& noise, Stream<Beat>& rows, uint32_t count) {
  NoiseSampler sampler;
  const Mode mode = read_mode(noise);
  rows.write(mode_beat(mode));
  PQ_LOOP(sample_keys)
  for (uint32_t item = 0; item < count; ++item) {
    sampler.sample_secrets(noise, mode, TwoVectors::in(mode), rows);
  }
  Forward::flush(rows);
}

// A stage: s goes to the multiplier, and both s and e go round it.
inline void split_spectra(Stream<Beat>& spectra, Stream<Beat>& s_rows, Stream<Beat>& bypass,
                          uint32_t count) {
  const Mode mode = read_mode(spectra);
  s_rows.write(mode_beat(mode));
  PQ_LOOP(split_spectra)
  for (uint32_t item = 0; item < count; ++item) {
    PQ_LOOP(copy_secret)
    for (unsigned i = 0; i < mode.rank * kRows; ++i) {
      PQ_PIPELINE;
      const Beat row = spectra.read();
      s_rows.write(row);
      bypass.write(row);
    }
    copy_beats(spectra, bypass, mode.rank * kRows);
  }
}

inline void write_keys(Stream<Beat>& products, Stream<Beat>& bypass, Stream<Beat>& tails,
                       Stream<Beat>& out, uint32_t count) {
  HashBuffer<kMaxKeyBeats> hash;
  const Mode mode = read_mode(products);
  PQ_LOOP(write_keys)
  for (uint32_t item = 0; item < count; ++item) {
    BitPacker<kRowWidth * kQBits> packer;
    PQ_LOOP(write_secret_vector)
    for (unsigned i = 0; i < mode.rank * kRows; ++i) {
      PQ_PIPELINE_OF(1, 10);
      packer.write(out, encode_row<kQBits>(bypass.read()));
    }
    encode_sums<kQBits>(products, bypass, mode.rank, hash, 0);
    hash.load(tails, mode.vector_bytes() / 8, kSeedBeats);
    hash.send(out, 0, mode.ek_bytes() / 8);
    hash_h(hash, mode.ek_bytes());
    hash.send(out, 0, kSeedBeats);
    copy_beats(tails, out, kSeedBeats);
    write_zeros(out, padding_beats(mode.dk_bytes()));
  }
}

inline void keygen_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 32> seeds("seeds");
  Stream<Beat, 32> noise("noise");
  Stream<Beat, 32> tails("tails");
  Stream<Beat, 512> matrix("matrix");
  Stream<Beat, 32> rows("rows");
  Stream<Beat, 32> spectra("spectra");
  Stream<Beat, kMaxRank * kRows> s_rows("s_rows");
  Stream<Beat, 1024> bypass("bypass");
  Stream<Beat, 32> terms("terms");
  Stream<Beat, 512> products("products");
  PQ_STAGE(expand_seeds(in, seeds, noise, tails, count));
  PQ_STAGE(sample_matrix<false>(seeds, matrix, count));
  PQ_STAGE(sample_secrets(noise, rows, count));
  PQ_STAGE(transform<Forward, TwoVectors>(rows, spectra, count));
  PQ_STAGE(split_spectra(spectra, s_rows, bypass, count));
  PQ_STAGE(multiply_entries<Vector>(s_rows, matrix, terms, count));
  PQ_STAGE(add_terms<Vector, false>(terms, products, count));
  PQ_STAGE(write_keys(products, bypass, tails, out, count));
  PQ_JOIN();
}

}  // namespace ml_kem
}  // namespace kernel
}  // namespace pqaccel
