// What encapsulation and decapsulation share: G, and then K-PKE.Encrypt (FIPS 203, algorithm 14).
#pragma once

#include "kernels/scheme/ml_kem/matrix.hpp"
#include "kernels/scheme/ml_kem/noise.hpp"
#include "kernels/scheme/ml_kem/product.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_kem {

// A stage. From a message and its key's digest come the shared secret, and in `noise` the bytes of
// y and e1, the message, and the bytes of e2.
inline void derive_noise(Stream<Beat>& messages, Stream<Beat>& noise, Stream<Beat>& secrets,
                         uint32_t count) {
  NoiseHash hash;
  const Mode mode = read_mode(messages);
  noise.write(mode_beat(mode));
  PQ_LOOP(derive_noise)
  for (uint32_t item = 0; item < count; ++item) {
    Seed message, seed;
    hash.load(messages, 0, 2 * kSeedBeats);
    hash.take(0, message);
    hash_g(hash, 2 * layout::kMlKemSeedBytes);
    hash.send(secrets, 0, kSeedBeats);
    hash.take(kSeedBeats, seed);
    PQ_LOOP(draw_polynomials)
    for (unsigned nonce = 0; nonce <= 2U * mode.rank; ++nonce) {
      if (nonce == 2U * mode.rank) write_beats(noise, message);
      draw_noise(hash, seed, nonce, nonce < mode.rank ? mode.eta1 : layout::kMlKemEta2, noise);
    }
  }
}

// A stage. `errors` gets e1, and then e2 plus the message.
inline void sample_noise(Stream<Beat>& noise, Stream<Beat>& y_rows, Stream<Beat>& errors,
                         uint32_t count) {
  NoiseSampler sampler;
  const Mode mode = read_mode(noise);
  y_rows.write(mode_beat(mode));
  PQ_LOOP(sample_items)
  for (uint32_t item = 0; item < count; ++item) {
    sampler.sample_secrets(noise, mode, mode.rank, y_rows);
    Seed message;
    message.fill(0);
    PQ_LOOP(sample_errors)
    for (unsigned i = 0; i <= mode.rank; ++i) {
      if (i == mode.rank) read_beats(noise, message);
      sampler.sample<layout::kMlKemEta2>(noise, message, errors);
    }
  }
  Forward::flush(y_rows);
}

// A stage: adds the errors, and compresses u and v.
inline void pack_ciphertexts(Stream<Beat>& products, Stream<Beat>& errors,
                             Stream<Beat>& ciphertexts, uint32_t count) {
  struct Ciphertext;
  Ram<Beat, kMaxCiphertextBeats, Ciphertext> beats;
  const Mode mode = read_mode(products);
  const unsigned v_at = mode.rank * mode.du * (kN / 64);
  PQ_LOOP(pack_ciphertexts)
  for (uint32_t item = 0; item < count; ++item) {
    if (mode.du == 10) {
      encode_sums<10>(products, errors, mode.rank, beats, 0);
    } else {
      encode_sums<11>(products, errors, mode.rank, beats, 0);
    }
    if (mode.dv == 4) {
      encode_sums<4>(products, errors, 1, beats, v_at);
    } else {
      encode_sums<5>(products, errors, 1, beats, v_at);
    }
    send_range(beats, 0, mode.ciphertext_bytes() / 8, ciphertexts);
  }
}

// `seeds` and `t_rows` bring the keys, and `messages` each item's message and key digest. All three
// start with the mode. An item's ciphertext ends only once the next two messages have come.
inline void encrypt(Stream<Beat>& seeds, Stream<Beat>& t_rows, Stream<Beat>& messages,
                    Stream<Beat>& ciphertexts, Stream<Beat>& secrets, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 512> matrix("matrix");
  Stream<Beat, 32> key_rows("key_rows");
  Stream<Beat, 32> noise("noise");
  Stream<Beat, 32> y_rows("y_rows");
  Stream<Beat, 1024> errors("errors");
  Stream<Beat, 512> products("products");
  PQ_STAGE(sample_matrix<true>(seeds, matrix, count));
  PQ_STAGE(replay_key(t_rows, matrix, key_rows, count));
  PQ_STAGE(derive_noise(messages, noise, secrets, count));
  PQ_STAGE(sample_noise(noise, y_rows, errors, count));
  PQ_STAGE(multiply_by_matrix<VectorAndSingle>(y_rows, key_rows, products, count));
  PQ_STAGE(pack_ciphertexts(products, errors, ciphertexts, count));
  PQ_JOIN();
}

}  // namespace ml_kem
}  // namespace kernel
}  // namespace pqaccel
