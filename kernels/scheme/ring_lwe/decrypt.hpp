// Ring-LWE decryption (docs/lwe.md): unmask_blocks → inverse NTT → decode_blocks.
#pragma once

#include "kernels/scheme/ring_lwe/common.hpp"

namespace pqaccel {
namespace kernel {
namespace ring_lwe {

// Reads a RingLweSecretKey and then blocks. Writes the rows of each c1 * r2 + c2, and a status.
// Raw blocks are one run of the NTT. An item of several is its own, so that it waits for no other.
template <typename Set, unsigned Blocks>
void unmask_blocks(Stream<Beat>& in, Stream<Beat>& runs, Stream<Pair<Set>>& spectra,
                   Stream<Beat>& statuses, uint32_t count) {
  Ram<Pair<Set>, kRows<Set>, Set, 0> factors;
  Ram<Pair<Set>, kRows<Set>, Set, 1> c1;
  PQ_LOOP(load_secret_key)
  for (unsigned i = 0; i != kRows<Set>; ++i) {
    PQ_PIPELINE_OF(1, kProductDepth + 2);
    const Beat beat = in.read();
    auto row = Pair<Set>::zero();
    row.put(0, Ring<Set>::factor_of(low_half(beat)));
    row.put(1, Ring<Set>::factor_of(high_half(beat)));
    factors.store(i, row);
  }
  skip_beats(in, beats_of<layout::RingLweSecretKey>() - kRows<Set>);
  PQ_LOOP(unmask_blocks)
  for (uint32_t block = 0; block != count * Blocks; ++block) {
    if (Blocks == 1 ? block == 0 : block % Blocks == 0) runs.write(Blocks == 1 ? count : Blocks);
    BitUnpacker<2 * Set::kQBits> pairs;
    PQ_LOOP(store_c1)
    for (unsigned i = 0; i != kRows<Set>; ++i) {
      PQ_PIPELINE;
      c1.store(i, Pair<Set>{pairs.read(in)});
    }
    unsigned out_of_range = 0;
    PQ_LOOP(unmask_rows)
    for (unsigned i = 0; i != kRows<Set>; ++i) {
      PQ_PIPELINE_OF(1, kProductDepth + kPlumbingDepth);
      const Pair<Set> first = c1[i], second{pairs.read(in)}, factor = factors[i];
      auto row = Pair<Set>::zero();
      unsigned faulty = 0;
      PQ_UNROLLED for (unsigned lane = 0; lane < 2; ++lane) {
        const uint32_t product =
            Ring<Set>::multiply(reduce_once(first[lane], Set::kQ), factor[lane]);
        row.put(lane, reduce_once(product + reduce_once(second[lane], Set::kQ), Set::kQ));
        faulty |= unsigned{!all_of(first[lane] < Set::kQ, second[lane] < Set::kQ)};
      }
      out_of_range |= faulty;
      spectra.write(row);
    }
    statuses.write(out_of_range == 0 ? layout::kOk : layout::kInvalid);
  }
  runs.write(0);
}

// Writes a RingLweDecrypted.
template <typename Set>
void decode_blocks(Stream<Pair<Set>>& rows, Stream<Beat>& statuses, Stream<Beat>& out,
                   uint32_t count) {
  PQ_LOOP(decode_blocks)
  for (uint32_t item = 0; item != count; ++item) {
    const Beat status = statuses.read();
    BitPacker<2> packer;
    PQ_LOOP(decode_rows)
    for (unsigned i = 0; i != kRows<Set>; ++i) {
      PQ_PIPELINE_OF(1, 4);
      const Pair<Set> row = rows.read();
      Beat bits = 0;
      PQ_UNROLLED for (unsigned lane = 0; lane < 2; ++lane) {
        bits |= Beat{4 * row[lane] - Set::kQ < 2 * Set::kQ} << lane;
      }
      packer.write(out, status == layout::kOk ? bits : 0);
    }
    write_zeros(out, layout::kRingLweMaxN / 64 - kBitBeats<Set>);
    write_status(out, status);
  }
}

template <typename Set>
void decrypt_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 4> runs("runs");
  Stream<Pair<Set>, 32> spectra("spectra");
  Stream<Pair<Set>, 32> rows("rows");
  Stream<Beat, 8> statuses("statuses");
  PQ_STAGE(unmask_blocks<Set, 1>(in, runs, spectra, statuses, count));
  PQ_STAGE(transform_rows<Ring<Set>, 2, NttDirection::kInverse>(runs, spectra, rows));
  PQ_STAGE(decode_blocks<Set>(rows, statuses, out, count));
  PQ_JOIN();
}

}  // namespace ring_lwe
}  // namespace kernel
}  // namespace pqaccel
