// Ring-TESLA key generation (docs/ring-tesla.md).
#pragma once

#include "kernels/scheme/tesla/multipliers.hpp"
#include "kernels/scheme/tesla/noise.hpp"

namespace pqaccel {
namespace kernel {
namespace tesla {

template <typename Set>
constexpr unsigned public_key_beats() {
  return 2 * kN * Set::kQBits / 64;
}

// Two 16-bit secrets as residues.
template <typename Set>
PQ_INLINE Pair<Set> lifted(uint32_t secrets) {
  return pair_of<Set>(lift(static_cast<int16_t>(secrets), Set::kQ),
                      lift(static_cast<int16_t>(secrets >> 16), Set::kQ));
}

// A stage.
inline void parse_seeds(Stream<Beat>& in, Stream<Beat>& ring, Stream<Beat>& seeds, uint32_t count) {
  copy_beats(in, ring, kRingBeats);
  copy_beats(in, seeds, layout::kTeslaCdtEntries + count * beats_of<layout::TeslaKeygenInput>());
}

// A stage. `secrets` gets the mask key and all three polynomials, as the record holds them.
template <typename Set>
void deal_secrets(Stream<Beat>& ring, Stream<Beat>& drawn, Stream<Pair<Set>>& operands,
                  Stream<Beat>& errors, Stream<Beat>& secrets, Stream<Beat>& verdicts,
                  uint32_t count) {
  forward_ring<Set>(ring, operands);
  PQ_LOOP(deal_secrets)
  for (uint32_t item = 0; item != count; ++item) {
    skip_beats(drawn, kSeedBeats);
    copy_beats(drawn, secrets, kSeedBeats);
    Beat last = 0;
    PQ_LOOP(send_s)
    for (unsigned i = 0; i != kPairs; ++i) {
      PQ_PIPELINE;
      const Beat beat = read_if(i % 2 == 0, drawn);
      write_if(i % 2 == 0, secrets, beat);
      operands.write(lifted<Set>(i % 2 == 0 ? low_half(beat) : high_half(last)));
      last = beat;
    }
    PQ_LOOP(send_errors)
    for (unsigned i = 0; i != 2 * kSecretBeats; ++i) {
      PQ_PIPELINE;
      const Beat beat = drawn.read();
      secrets.write(beat);
      errors.write(beat);
    }
    verdicts.write(drawn.read());
  }
}

// A stage. Packs t1 and then t2.
template <typename Set>
void add_errors(Stream<Pair<Set>>& first, Stream<Pair<Set>>& second, Stream<Beat>& errors,
                Stream<Beat>& packed, uint32_t count) {
  BitUnpacker<32> unpacker;
  BitPacker<2 * Set::kQBits> packer;
  PQ_LOOP(add_errors)
  for (uint32_t i = 0; i != count * kN; ++i) {
    PQ_PIPELINE_OF(1, 6);
    const bool in_t1 = i % kN < kPairs;
    const Pair<Set> v1 = read_if(in_t1, first), v2 = read_if(!in_t1, second);
    const Pair<Set> v{in_t1 ? v1.packed : v2.packed}, e = lifted<Set>(unpacker.read(errors));
    const Pair<Set> t =
        pair_of<Set>(reduce_once(v[0] + e[0], Set::kQ), reduce_once(v[1] + e[1], Set::kQ));
    packer.write(packed, t.packed);
  }
}

// A stage.
template <typename Set>
void request_key_digests(Stream<Beat>& packed, Stream<Beat>& jobs, Stream<Beat>& public_keys,
                         uint32_t count) {
  PQ_LOOP(request_key_digests)
  for (uint32_t item = 0; item != count; ++item) {
    jobs.write(hash_job(kShake256, 8 * (1 + public_key_beats<Set>()), kSeedBeats) | kFlushHash);
    jobs.write(domain<Set>(layout::kTeslaTagPublicKey));
    PQ_LOOP(fork_public_key)
    for (unsigned i = 0; i != public_key_beats<Set>(); ++i) {
      PQ_PIPELINE;
      const Beat beat = packed.read();
      jobs.write(beat);
      public_keys.write(beat);
    }
  }
  jobs.write(kEndOfHashes);
}

// A stage. Where the noise was not found, it drops all that was made in its place.
template <typename Set>
void write_keys(Stream<Beat>& verdicts, Stream<Beat>& public_keys, Stream<Beat>& digests,
                Stream<Beat>& secrets, Stream<Beat>& out, uint32_t count) {
  constexpr unsigned kDigestAt = 2 * kN * layout::kTeslaMaxModulusBits / 64;
  PQ_LOOP(write_keys)
  for (uint32_t item = 0; item != count; ++item) {
    const bool found = verdicts.read() != 0;
    PQ_LOOP(write_key_pair)
    for (unsigned i = 0; i != kDigestAt + beats_of<layout::TeslaSigningKey>(); ++i) {
      PQ_PIPELINE;
      const bool in_key = i < public_key_beats<Set>(), in_digest = i - kDigestAt < kSeedBeats;
      const bool in_secrets = i >= kDigestAt + kSeedBeats;
      const Beat key = read_if(in_key, public_keys), digest = read_if(in_digest, digests);
      const Beat secret = read_if(in_secrets, secrets);
      const Beat beat = (in_key ? key : 0) | (in_digest ? digest : 0) | (in_secrets ? secret : 0);
      out.write(found ? beat : 0);
    }
    write_status(out, found ? layout::kOk : layout::kGaveUp);
  }
}

template <typename Set, typename Multiplier, unsigned NoiseLanes>
void keygen_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 8> ring("ring");
  Stream<Beat, 32> seeds("seeds");
  Stream<Beat, 512> drawn("drawn");
  Stream<Pair<Set>, 32> operands("operands");
  // t1 is packed before t2, whose product comes at the same time.
  Stream<Pair<Set>, 2 * kPairs> first("first");
  Stream<Pair<Set>, 2 * kPairs> second("second");
  Stream<Beat, 32> packed("packed");
  Stream<Beat, 32> jobs("jobs");
  Stream<Beat, 512> public_keys("public_keys");
  Stream<Beat, 8> digests("digests");
  // These bypass the multiplier, and so hold what belongs to eight keys or more.
  Stream<Beat, 2048> errors("errors");
  Stream<Beat, 4096> secrets("secrets");
  Stream<Beat, 16> verdicts("verdicts");
  PQ_STAGE(parse_seeds(in, ring, seeds, count));
  PQ_STAGE(Noise<Set, NoiseLanes>::draw(seeds, drawn, count));
  PQ_STAGE(deal_secrets<Set>(ring, drawn, operands, errors, secrets, verdicts, count));
  PQ_STAGE(Multiplier::multiply(operands, first, second, count));
  PQ_STAGE(add_errors<Set>(first, second, errors, packed, count));
  PQ_STAGE(request_key_digests<Set>(packed, jobs, public_keys, count));
  PQ_STAGE(hash_jobs<kShake256RateBeats>(jobs, digests));
  PQ_STAGE(write_keys<Set>(verdicts, public_keys, digests, secrets, out, count));
  PQ_JOIN();
}

}  // namespace tesla
}  // namespace kernel
}  // namespace pqaccel
