// ML-KEM decapsulation (FIPS 203, algorithm 18), with the hash check.
#pragma once

#include "kernels/scheme/ml_kem/encrypt.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_kem {

// A stage. It sends the public key to `encrypt`, and for each item:
//   u_rows, s_rows  the operands of decryption
//   v_rows          v, and then the key's digest
//   claims          the ciphertext, the secret to give if it is rejected, and the key's verdict
inline void parse_ciphertexts(Stream<Beat>& in, Stream<Beat>& seeds, Stream<Beat>& t_rows,
                              Stream<Beat>& u_rows, Stream<Beat>& s_rows, Stream<Beat>& v_rows,
                              Stream<Beat>& claims, uint32_t count) {
  struct Secret;
  Ram<Beat, layout::kMlKemLargest.vector_bytes() / 8, Secret> s;
  HashBuffer<larger(kMaxKeyBeats, kSeedBeats + kMaxCiphertextBeats)> hash;
  const Mode mode = read_mode(in);
  skip_to_key(in, mode, mode.dk_bytes(), count);
  seeds.write(mode_beat(mode));
  t_rows.write(mode_beat(mode));
  u_rows.write(mode_beat(mode));
  claims.write(mode_beat(mode));
  const unsigned v_at = kSeedBeats + mode.rank * mode.du * (kN / 64);
  Seed digest, z;
  digest.fill(0);
  z.fill(0);
  bool valid = false;
  PQ_LOOP(parse_ciphertexts)
  for (uint32_t item = 0; item < count; ++item) {
    if (brings_key(mode, item)) {
      load_range(in, s, 0, mode.vector_bytes() / 8);
      read_public_key(in, mode, hash, seeds, t_rows, digest);
      valid = true;
      PQ_LOOP(check_digest)
      for (unsigned i = 0; i < kSeedBeats; ++i) {
        PQ_PIPELINE;
        valid = all_of(valid, in.read() == digest.get(i));
      }
      read_beats(in, z);
    }
    hash.put(0, z);
    hash.load(in, kSeedBeats, mode.ciphertext_bytes() / 8);
    skip_beats(in, padding_beats(mode.in_record(mode.dk_bytes()) + mode.ciphertext_bytes()));
    if (mode.du == 10) {
      decode<10>(hash, kSeedBeats, mode.rank, u_rows);
    } else {
      decode<11>(hash, kSeedBeats, mode.rank, u_rows);
    }
    decode<kQBits>(s, 0, mode.rank, s_rows);
    if (mode.dv == 4) {
      decode<4>(hash, v_at, 1, v_rows);
    } else {
      decode<5>(hash, v_at, 1, v_rows);
    }
    write_beats(v_rows, digest);
    hash.send(claims, kSeedBeats, mode.ciphertext_bytes() / 8);
    hash.shake256(layout::kMlKemSeedBytes + mode.ciphertext_bytes(), kSeedBeats);
    hash.send(claims, 0, kSeedBeats);
    claims.write(valid ? 1 : 0);
  }
  Forward::flush(u_rows);
}

// A stage: rounds v - s * u to the message, and follows it with the key's digest.
inline void recover_messages(Stream<Beat>& products, Stream<Beat>& v_rows, Stream<Beat>& messages,
                             uint32_t count) {
  messages.write(products.read());
  PQ_LOOP(recover_messages)
  for (uint32_t item = 0; item < count; ++item) {
    BitPacker<kRowWidth> packer;
    PQ_LOOP(round_rows)
    for (unsigned i = 0; i < kRows; ++i) {
      PQ_PIPELINE_OF(1, 10);
      const Beat v = v_rows.read(), product = products.read();
      Beat row = 0;
      PQ_UNROLLED for (unsigned lane = 0; lane < kRowWidth; ++lane) {
        row |= in_lane(lift(residue_at(v, lane) - residue_at(product, lane), kQ), lane);
      }
      packer.write(messages, encode_row<1>(row));
    }
    copy_beats(v_rows, messages, kSeedBeats);
  }
}

// A stage: gives the shared secret if encrypting again gave the same ciphertext.
inline void choose_secrets(Stream<Beat>& claims, Stream<Beat>& ciphertexts, Stream<Beat>& secrets,
                           Stream<Beat>& out, uint32_t count) {
  const Mode mode = read_mode(claims);
  PQ_LOOP(choose_secrets)
  for (uint32_t item = 0; item < count; ++item) {
    Beat difference = 0;
    PQ_LOOP(compare_ciphertexts)
    for (unsigned i = 0; i < mode.ciphertext_bytes() / 8; ++i) {
      PQ_PIPELINE;
      difference |= claims.read() ^ ciphertexts.read();
    }
    Seed secret;
    PQ_LOOP(choose_secret)
    for (unsigned i = 0; i < kSeedBeats; ++i) {
      PQ_PIPELINE;
      const Beat accepted = secrets.read(), rejected = claims.read();
      secret.set(i, difference == 0 ? accepted : rejected);
    }
    write_result(out, secret, claims.read() != 0);
  }
}

// The four transforms hold back five items between them, which the streams round them must take.
inline void decaps_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 32> seeds("seeds");
  Stream<Beat, 2048> t_rows("t_rows");
  Stream<Beat, 32> u_rows("u_rows");
  Stream<Beat, 1024> s_rows("s_rows");
  Stream<Beat, 512> v_rows("v_rows");
  Stream<Beat, 2048> claims("claims");
  Stream<Beat, 32> masks("masks");
  Stream<Beat, 32> messages("messages");
  Stream<Beat, 32> ciphertexts("ciphertexts");
  Stream<Beat, 32> secrets("secrets");
  PQ_STAGE(parse_ciphertexts(in, seeds, t_rows, u_rows, s_rows, v_rows, claims, count));
  PQ_STAGE(multiply_by_matrix<Single>(u_rows, s_rows, masks, count));
  PQ_STAGE(recover_messages(masks, v_rows, messages, count));
  PQ_STAGE(encrypt(seeds, t_rows, messages, ciphertexts, secrets, count));
  PQ_STAGE(choose_secrets(claims, ciphertexts, secrets, out, count));
  PQ_JOIN();
}

}  // namespace ml_kem
}  // namespace kernel
}  // namespace pqaccel
