// ML-KEM encapsulation (FIPS 203, algorithm 17), with the modulus check.
#pragma once

#include "kernels/scheme/ml_kem/encrypt.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_kem {

// A stage: feeds `encrypt`, and tells `verdicts` whether each item's key passed its check.
inline void parse_messages(Stream<Beat>& in, Stream<Beat>& seeds, Stream<Beat>& t_rows,
                           Stream<Beat>& messages, Stream<Beat>& verdicts, uint32_t count) {
  HashBuffer<kMaxKeyBeats> hash;
  const Mode mode = read_mode(in);
  skip_to_key(in, mode, mode.ek_bytes(), count);
  seeds.write(mode_beat(mode));
  t_rows.write(mode_beat(mode));
  messages.write(mode_beat(mode));
  verdicts.write(mode_beat(mode));
  Seed digest;
  digest.fill(0);
  bool valid = false;
  PQ_LOOP(parse_messages)
  for (uint32_t item = 0; item < count; ++item) {
    if (brings_key(mode, item)) valid = read_public_key(in, mode, hash, seeds, t_rows, digest);
    copy_beats(in, messages, kSeedBeats);
    write_beats(messages, digest);
    verdicts.write(valid ? 1 : 0);
    skip_beats(in, padding_beats(mode.in_record(mode.ek_bytes()) + layout::kMlKemSeedBytes));
  }
}

inline void write_encapsulations(Stream<Beat>& verdicts, Stream<Beat>& ciphertexts,
                                 Stream<Beat>& secrets, Stream<Beat>& out, uint32_t count) {
  const Mode mode = read_mode(verdicts);
  PQ_LOOP(write_encapsulations)
  for (uint32_t item = 0; item < count; ++item) {
    const bool valid = verdicts.read() != 0;
    PQ_LOOP(write_ciphertext)
    for (unsigned i = 0; i < mode.ciphertext_bytes() / 8; ++i) {
      PQ_PIPELINE;
      const Beat beat = ciphertexts.read();
      out.write(valid ? beat : 0);
    }
    write_zeros(out, padding_beats(mode.ciphertext_bytes()));
    Seed secret;
    read_beats(secrets, secret);
    write_result(out, secret, valid);
  }
}

inline void encaps_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 32> seeds("seeds");
  Stream<Beat, 1024> t_rows("t_rows");
  Stream<Beat, 32> messages("messages");
  Stream<Beat, 32> verdicts("verdicts");
  Stream<Beat, 32> ciphertexts("ciphertexts");
  Stream<Beat, 32> secrets("secrets");
  PQ_STAGE(parse_messages(in, seeds, t_rows, messages, verdicts, count));
  PQ_STAGE(encrypt(seeds, t_rows, messages, ciphertexts, secrets, count));
  PQ_STAGE(write_encapsulations(verdicts, ciphertexts, secrets, out, count));
  PQ_JOIN();
}

}  // namespace ml_kem
}  // namespace kernel
}  // namespace pqaccel
