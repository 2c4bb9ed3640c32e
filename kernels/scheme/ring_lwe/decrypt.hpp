// Ring-LWE decryption (docs/ring-lwe.md): unmask_blocks → inverse NTT → decode_blocks.
#pragma once

#include "kernels/scheme/ring_lwe/common.hpp"

namespace pqaccel {
namespace kernel {
namespace ring_lwe {

// Half `half` of two adjacent fields, modulo q. Clears `in_range` if it was not below q.
template <typename Set>
PQ_INLINE uint32_t checked_field(uint64_t pair, unsigned half, bool& in_range) {
  const uint32_t field = pair >> (Set::kQBits * half) & low_mask(Set::kQBits);
  in_range = all_of(in_range, field < Set::kQ);
  return reduce_once(field, Set::kQ);
}

// Reads a RingLweSecretKey and then blocks. Writes the rows of each c1 * r2 + c2, and a status.
template <typename Set, unsigned Blocks>
void unmask_blocks(Stream<Beat>& in, Stream<Beat>& spectra, Stream<Beat>& statuses,
                   uint32_t count) {
  Banks<Uint<Set::kQBits>, 2, kRows<Set>, Set, 0> factors;
  Banks<Uint<Set::kQBits>, 2, kRows<Set>, Set, 1> products;
  PQ_LOOP(load_secret_key)
  for (unsigned i = 0; i < kRows<Set>; ++i) {
    PQ_PIPELINE_OF(1, 12);
    const Beat row = in.read();
    PQ_UNROLLED for (unsigned half = 0; half < 2; ++half) {
      factors.store(half, i, Ring<Set>::factor_of(half_of(row, half)));
    }
  }
  skip_beats(in, beats_of<layout::RingLweSecretKey>() - kRows<Set>);
  PQ_LOOP(unmask_blocks)
  for (uint64_t block = 0; block < uint64_t{count} * Blocks; ++block) {
    BitUnpacker<2 * Set::kQBits> pairs;
    bool in_range = true;
    PQ_LOOP(multiply_c1)
    for (unsigned i = 0; i < kRows<Set>; ++i) {
      PQ_PIPELINE_OF(1, 14);
      const uint64_t pair = pairs.read(in);
      PQ_UNROLLED for (unsigned half = 0; half < 2; ++half) {
        products.store(
            half, i,
            Ring<Set>::multiply(checked_field<Set>(pair, half, in_range), factors.at(half, i)));
      }
    }
    PQ_LOOP(add_c2)
    for (unsigned i = 0; i < kRows<Set>; ++i) {
      PQ_PIPELINE;
      const uint64_t pair = pairs.read(in);
      Beat row = 0;
      PQ_UNROLLED for (unsigned half = 0; half < 2; ++half) {
        const uint32_t product = products.at(half, i);
        const uint32_t sum = product + checked_field<Set>(pair, half, in_range);
        row |= Beat{reduce_once(sum, Set::kQ)} << (32 * half);
      }
      spectra.write(row);
    }
    statuses.write(in_range ? layout::kOk : layout::kInvalid);
  }
  InverseNtt<Ring<Set>>::flush(spectra);
}

// Writes a RingLweDecrypted.
template <typename Set>
void decode_blocks(Stream<Beat>& rows, Stream<Beat>& statuses, Stream<Beat>& out, uint32_t count) {
  PQ_LOOP(decode_blocks)
  for (uint32_t item = 0; item < count; ++item) {
    const Beat status = statuses.read();
    BitPacker<2> packer;
    PQ_LOOP(decode_rows)
    for (unsigned i = 0; i < kRows<Set>; ++i) {
      PQ_PIPELINE;
      const Beat row = rows.read();
      Beat bits = 0;
      PQ_UNROLLED for (unsigned half = 0; half < 2; ++half) {
        bits |= Beat{4 * half_of(row, half) - Set::kQ < 2 * Set::kQ} << half;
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
  Stream<Beat, 32> spectra("spectra");
  Stream<Beat, 32> rows("rows");
  Stream<Beat, 8> statuses("statuses");
  PQ_STAGE(unmask_blocks<Set, 1>(in, spectra, statuses, count));
  PQ_STAGE(transform_polynomials<InverseNtt<Ring<Set>>>(spectra, rows, count));
  PQ_STAGE(decode_blocks<Set>(rows, statuses, out, count));
  PQ_JOIN();
}

}  // namespace ring_lwe
}  // namespace kernel
}  // namespace pqaccel
