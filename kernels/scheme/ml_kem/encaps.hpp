// ML-KEM encapsulation (FIPS 203, algorithm 17), with the modulus check.
#pragma once

#include "kernels/scheme/ml_kem/encrypt.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_kem {

// Sends a public key to both streams. Returns whether every value of t is below q.
PQ_INLINE bool check_public_key(Stream<Beat>& in, Plan plan, Stream<Beat>& keys,
                                Stream<Beat>& jobs) {
  const unsigned t_beats = plan.rank() * kPolynomialBeats;
  Registers<Beat, 3> group;  // three beats hold whole values
  group.fill(0);
  unsigned phase = 0;
  bool valid = true;
  PQ_LOOP(check_public_key)
  for (unsigned i = 0; i != t_beats + kSeedBeats; ++i) {
    PQ_PIPELINE_OF(1, 4);
    const Beat beat = in.read();
    keys.write(beat);
    jobs.write(beat);
    group.set(phase, beat);
    bool reduced = true;
    PQ_UNROLLED for (unsigned at = 0; at < 192; at += kQBits) {
      const Beat value = beat_across(group[at / 64], group[(at / 64 + 1) % 3], at % 64);
      reduced = all_of(reduced, MatrixRule::accepts(value));
    }
    valid = all_of(valid, !all_of(phase == 2, i < t_beats, !reduced));
    phase = next_place(phase, 3);
  }
  return valid;
}

// A stage. `verdicts` has no plan, and tells whether each item's key passed its check.
inline void parse_messages(Stream<Beat>& in, Stream<Beat>& keys, Stream<Beat>& jobs,
                           Stream<Beat>& messages, Stream<Beat>& verdicts, uint32_t count) {
  const Plan plan = Plan::of(in.read(), kEncrypt);
  const unsigned key_bytes = plan.mode().ek_bytes();
  const unsigned padding = padding_beats(plan.mode().in_record(key_bytes) + kSeedBytes);
  skip_to_key(in, plan, key_bytes, count);
  write_plan(keys, plan);
  write_plan(messages, plan);
  bool valid = false;
  PQ_LOOP(parse_messages)
  for (uint32_t item = 0; item != count; ++item) {
    if (plan.brings_key(item)) {
      jobs.write(key_digest_job(plan) | (plan.key_per_item() ? 0 : kFlushHash));
      valid = check_public_key(in, plan, keys, jobs);
    }
    copy_beats(in, messages, kSeedBeats);
    verdicts.write(valid ? 1 : 0);
    skip_beats(in, padding);
  }
  jobs.write(kEndOfHashes);
}

// A stage. Only `secrets` has a plan.
inline void write_encapsulations(Stream<Beat>& verdicts, Stream<Beat>& ciphertexts,
                                 Stream<Beat>& secrets, Stream<Beat>& out, uint32_t count) {
  const unsigned bytes = read_plan(secrets).mode().ciphertext_bytes();
  PQ_LOOP(write_encapsulations)
  for (uint32_t item = 0; item != count; ++item) {
    const bool valid = verdicts.read() != 0;
    PQ_LOOP(write_ciphertext)
    for (unsigned i = 0; i != layout::padded_bytes(bytes) / 8; ++i) {
      PQ_PIPELINE;
      const Beat beat = read_if(i < bytes / 8, ciphertexts);
      out.write(all_of(valid, i < bytes / 8) ? beat : 0);
    }
    PQ_LOOP(write_secret)
    for (unsigned i = 0; i != beats_of<layout::MlKemResult>(); ++i) {
      PQ_PIPELINE;
      out.write(result_beat(i, read_if(i < kSeedBeats, secrets), valid));
    }
  }
}

// A key meets its vector some four items after it is read, and waits for it in `keys`.
template <unsigned Lanes>
void encaps_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 1024> keys("keys");
  Stream<Beat, 64> jobs("jobs");
  Stream<Beat, 32> digests("digests");
  Stream<Beat, 32> messages("messages");
  Stream<Beat, 32> verdicts("verdicts");
  Stream<Beat, 32> ciphertexts("ciphertexts");
  Stream<Beat, 64> secrets("secrets");
  PQ_STAGE(parse_messages(in, keys, jobs, messages, verdicts, count));
  PQ_STAGE(hash_jobs<kShake256RateBeats>(jobs, digests));
  PQ_STAGE(encrypt<Lanes>(keys, digests, messages, ciphertexts, secrets, count));
  PQ_STAGE(write_encapsulations(verdicts, ciphertexts, secrets, out, count));
  PQ_JOIN();
}

}  // namespace ml_kem
}  // namespace kernel
}  // namespace pqaccel
