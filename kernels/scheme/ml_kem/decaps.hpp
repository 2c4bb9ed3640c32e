// ML-KEM decapsulation (FIPS 203, algorithm 18), with the hash check.
#pragma once

#include "kernels/scheme/ml_kem/decrypt.hpp"
#include "kernels/scheme/ml_kem/encrypt.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_kem {

// A stage. For each key, `jobs` gets H, and `digests` and `claims` the digest that the key states.
// For each item, `jobs` gets J, and `claims` the ciphertext. Those three have no plan.
inline void parse_ciphertexts(Stream<Beat>& in, Stream<Beat>& secret_keys, Stream<Beat>& keys,
                              Stream<Beat>& digests, Stream<Beat>& ciphertexts, Stream<Beat>& jobs,
                              Stream<Beat>& claims, uint32_t count) {
  const Plan plan = Plan::of(in.read(), kDecrypt);
  const unsigned key_bytes = plan.mode().dk_bytes(), bytes = plan.mode().ciphertext_bytes();
  const unsigned vector_beats = plan.rank() * kPolynomialBeats;
  const unsigned padding = padding_beats(plan.mode().in_record(key_bytes) + bytes);
  skip_to_key(in, plan, key_bytes, count);
  write_plan(secret_keys, plan);
  write_plan(ciphertexts, plan);
  write_plan(keys, plan.doing(kEncrypt));
  Seed z;
  z.fill(0);
  PQ_LOOP(parse_ciphertexts)
  for (uint32_t item = 0; item != count; ++item) {
    if (plan.brings_key(item)) {
      jobs.write(key_digest_job(plan));
      const unsigned digest_start = 2 * vector_beats + kSeedBeats;
      PQ_LOOP(parse_key)
      for (unsigned i = 0; i != digest_start + 2 * kSeedBeats; ++i) {
        PQ_PIPELINE;
        const Beat beat = in.read();
        const bool in_ek = all_of(i >= vector_beats, i < digest_start);
        const bool in_digest = all_of(i >= digest_start, i < digest_start + kSeedBeats);
        write_if(i < vector_beats, secret_keys, beat);
        write_if(in_ek, keys, beat);
        write_if(in_ek, jobs, beat);
        write_if(in_digest, digests, beat);
        write_if(in_digest, claims, beat);
        z.set(i % kSeedBeats, beat);
      }
    }
    jobs.write(hash_job(kShake256, kSeedBytes + bytes, kSeedBeats));
    write_beats(jobs, z);
    PQ_LOOP(parse_ciphertext)
    for (unsigned i = 0; i != bytes / 8 + padding; ++i) {
      PQ_PIPELINE;
      const Beat beat = in.read();
      write_if(i < bytes / 8, ciphertexts, beat);
      write_if(i < bytes / 8, jobs, beat);
      write_if(i < bytes / 8, claims, beat);
    }
  }
  jobs.write(kEndOfHashes);
}

PQ_INLINE bool same_beats(Stream<Beat>& left, Stream<Beat>& right, unsigned beats) {
  Beat difference = 0;
  PQ_LOOP(compare_beats)
  for (unsigned i = 0; i != beats; ++i) {
    PQ_PIPELINE;
    difference |= left.read() ^ right.read();
  }
  return difference == 0;
}

// A stage: gives the shared secret if encrypting again gave the same ciphertext, and otherwise J's.
// Only `secrets` has a plan.
inline void choose_secrets(Stream<Beat>& claims, Stream<Beat>& hashes, Stream<Beat>& remade,
                           Stream<Beat>& secrets, Stream<Beat>& out, uint32_t count) {
  const Plan plan = read_plan(secrets);
  const unsigned beats = plan.mode().ciphertext_bytes() / 8;
  bool valid = false;
  PQ_LOOP(choose_secrets)
  for (uint32_t item = 0; item != count; ++item) {
    if (plan.brings_key(item)) valid = same_beats(claims, hashes, kSeedBeats);
    const bool accepted = same_beats(claims, remade, beats);
    PQ_LOOP(choose_secret)
    for (unsigned i = 0; i != beats_of<layout::MlKemResult>(); ++i) {
      PQ_PIPELINE;
      const Beat secret = read_if(i < kSeedBeats, secrets);
      const Beat rejection = read_if(i < kSeedBeats, hashes);
      out.write(result_beat(i, accepted ? secret : rejection, valid));
    }
  }
}

// About ten items are under way at once, which the streams that go round the others must take.
template <unsigned Lanes>
void decaps_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 512> secret_keys("secret_keys");
  Stream<Beat, 2048> keys("keys");
  Stream<Beat, 64> digests("digests");
  Stream<Beat, 512> ciphertexts("ciphertexts");
  Stream<Beat, 512> jobs("jobs");
  Stream<Beat, 2048> claims("claims");
  Stream<Beat, 128> hashes("hashes");
  Stream<Beat, 32> messages("messages");
  Stream<Beat, 32> remade("remade");
  Stream<Beat, 64> secrets("secrets");
  PQ_STAGE(parse_ciphertexts(in, secret_keys, keys, digests, ciphertexts, jobs, claims, count));
  PQ_STAGE(hash_jobs<kShake256RateBeats>(jobs, hashes));
  PQ_STAGE(decrypt(secret_keys, ciphertexts, messages, count));
  PQ_STAGE(encrypt<Lanes>(keys, digests, messages, remade, secrets, count));
  PQ_STAGE(choose_secrets(claims, hashes, remade, secrets, out, count));
  PQ_JOIN();
}

}  // namespace ml_kem
}  // namespace kernel
}  // namespace pqaccel
