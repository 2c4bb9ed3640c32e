// Ring-TESLA key generation (docs/ring-tesla.md).
#pragma once

#include "kernels/sampler/cdt.hpp"
#include "kernels/sampler/largest_sum.hpp"
#include "kernels/scheme/tesla/common.hpp"

namespace pqaccel {
namespace kernel {
namespace tesla {

constexpr unsigned kSignBeats = kN / 64;
constexpr unsigned kCdtLevels = log2_ceil(layout::kTeslaCdtEntries);

using NoiseHash = HashBuffer<kSignBeats + kN>;

PQ_INLINE int32_t secret_in(Beat column, unsigned row) {
  return static_cast<int16_t>(column >> (16 * row));
}

// Turns the hash's output into one row of `secrets`, and sums its omega largest magnitudes.
template <typename Set>
PQ_INLINE unsigned sample_noise(const NoiseHash& hash, const Cdt<kCdtLevels>& cdt, unsigned row,
                                SecretRows& secrets) {
  LargestSum<Set::kOmega, kCdtLevels> largest;
  PQ_LOOP(sample_noise)
  for (unsigned i = 0; i < kN; ++i) {
    PQ_PIPELINE;
    const unsigned magnitude = cdt.magnitude(hash[kSignBeats + i]);
    const bool negative = (hash[i / 64] >> (i % 64)) % 2 != 0;
    secrets.set(row, i, negative ? -magnitude : magnitude);
    largest.add(magnitude);
  }
  return largest.sum();
}

// Sends the ring and each s to the multiplier. `keys` gets, for each item, whether all three
// polynomials were found, the mask key, and the columns of s, e1 and e2.
template <typename Set>
void draw_secrets(Stream<Beat>& in, Stream<Beat>& ring, Stream<Beat>& operands, Stream<Beat>& keys,
                  uint32_t count) {
  RingRows ring_rows;
  ring_rows.load(in);
  ring_rows.send_columns(ring);
  Cdt<kCdtLevels> cdt;
  cdt.load(in);
  NoiseHash hash;
  SecretRows secrets;
  PQ_LOOP(draw_secrets)
  for (uint32_t item = 0; item < count; ++item) {
    hash.store(0, domain<Set>(layout::kTeslaTagSeeds));
    hash.load(in, 1, kSeedBeats);
    skip_beats(in, beats_of<layout::TeslaKeygenInput>() - kSeedBeats);
    hash.shake256(8 * (1 + kSeedBeats), 2 * kSeedBeats);
    Seed noise_seed;
    Seed mask_key;
    hash.take(0, noise_seed);
    hash.take(kSeedBeats, mask_key);

    unsigned row = 0;
    unsigned draw = 0;
    PQ_LOOP(draw_noise)
    while (row < 3 && draw < layout::kTeslaMaxNoiseDraws) {
      hash.store(0, domain<Set>(layout::kTeslaTagNoise, 4 * draw + row));
      hash.put(1, noise_seed);
      hash.shake256(8 * (1 + kSeedBeats), kSignBeats + kN);
      const unsigned bound = row == 0 ? +Set::kU : +Set::kL;
      const bool accepted = sample_noise<Set>(hash, cdt, row, secrets) <= bound;
      row += accepted ? 1 : 0;
      draw = accepted ? 0 : draw + 1;
    }

    const bool found = row == 3;
    keys.write(found ? 1 : 0);
    write_beats(keys, mask_key);
    BitPacker<32> pairs;
    PQ_LOOP(send_secrets)
    for (unsigned i = 0; i < kN; ++i) {
      PQ_PIPELINE;
      const Beat column = found ? secrets.column(i) : 0;
      keys.write(column);
      pairs.write(operands, lift(secret_in(column, 0), Set::kQ));
    }
  }
}

// Adds the errors to the products, hashes the public key, and writes a TeslaKeygenOutput. Without
// secrets the products are zero, and so is all that is made of them.
template <typename Set>
void assemble_keys(Stream<Beat>& keys, Stream<Beat>& products, Stream<Beat>& out, uint32_t count) {
  constexpr unsigned kRowBeats = kN * Set::kQBits / 64;
  constexpr unsigned kFieldBeats = 2 * kN * layout::kTeslaMaxModulusBits / 64;
  HashBuffer<1 + 2 * kRowBeats> hash;
  Ram<Uint<48>, kN, SecretRows> secrets;
  Ram<Uint<Set::kQBits>, kN, RingRows> t2;
  PQ_LOOP(assemble_keys)
  for (uint32_t item = 0; item < count; ++item) {
    const bool found = keys.read() != 0;
    Seed mask_key;
    read_beats(keys, mask_key);
    BitPacker<Set::kQBits> packer;
    PQ_LOOP(add_errors)
    for (unsigned i = 0; i < kN; ++i) {
      PQ_PIPELINE;
      const Beat column = keys.read();
      const Beat product = products.read();
      secrets.store(i, column);
      t2.store(i, reduce_once(high_half(product) + lift(secret_in(column, 2), Set::kQ), Set::kQ));
      packer.write(hash, 1,
                   reduce_once(low_half(product) + lift(secret_in(column, 1), Set::kQ), Set::kQ));
    }
    PQ_LOOP(pack_t2)
    for (unsigned i = 0; i < kN; ++i) {
      PQ_PIPELINE;
      packer.write(hash, 1, t2[i]);
    }
    hash.send(out, 1, 2 * kRowBeats);
    write_zeros(out, kFieldBeats - 2 * kRowBeats);

    if (found) {
      hash.store(0, domain<Set>(layout::kTeslaTagPublicKey));
      hash.shake256(8 * (1 + 2 * kRowBeats), kSeedBeats);
      hash.send(out, 0, kSeedBeats);
      write_beats(out, mask_key);
    } else {
      write_zeros(out, 2 * kSeedBeats);
    }
    BitPacker<16> secret_packer;
    PQ_LOOP(write_secrets)
    for (unsigned i = 0; i < 3 * kN; ++i) {
      PQ_PIPELINE;
      secret_packer.write(out, static_cast<uint16_t>(secret_in(secrets[i % kN], i / kN)));
    }
    write_status(out, found ? layout::kOk : layout::kGaveUp);
  }
}

template <typename Set, unsigned Lanes>
void keygen_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 32> ring("ring");
  Stream<Beat, kN / 2> operands("operands");
  // Holds one key's secrets while the multiplier works on them, and the next key's.
  Stream<Beat, 3 * kN> keys("keys");
  Stream<Beat, kN> products("products");
  PQ_STAGE(draw_secrets<Set>(in, ring, operands, keys, count));
  PQ_STAGE(multiply_by_ring<Set, Lanes>(ring, operands, products, count));
  PQ_STAGE(assemble_keys<Set>(keys, products, out, count));
  PQ_JOIN();
}

}  // namespace tesla
}  // namespace kernel
}  // namespace pqaccel
