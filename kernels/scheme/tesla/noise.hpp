// Steps 1 to 3 of key generation: s, e1 and e2 from a seed, on one sponge or on one for each.
#pragma once

#include "kernels/sampler/cdt.hpp"
#include "kernels/sampler/largest_sum.hpp"
#include "kernels/scheme/tesla/common.hpp"

namespace pqaccel {
namespace kernel {
namespace tesla {

constexpr unsigned kSignBeats = kN / 64;
constexpr unsigned kNoiseBeats = kSignBeats + kN;
constexpr unsigned kSecretBeats = kN * 16 / 64;
constexpr unsigned kCdtLevels = log2_ceil(layout::kTeslaCdtEntries);

// The beat after the output is a spare.
using NoiseMemory = Ram<Beat, kNoiseBeats + 1, Cdt<kCdtLevels>, 1>;
using SecretMemory = Ram<Beat, kSecretBeats, Cdt<kCdtLevels>, 2>;

struct NoisePort {
  Beat first;
  unsigned written;

  PQ_INLINE Beat read(bool /*wanted*/, unsigned index, const Seed& seed,
                      NoiseMemory& /*noise*/) const {
    return index == 0 ? first : seed.get((index - 1) % kSeedBeats);
  }
  PQ_INLINE void write(bool valid, unsigned /*index*/, unsigned /*tag*/, Beat beat,
                       const Seed& /*seed*/, NoiseMemory& noise) {
    noise.store(valid ? written : kNoiseBeats, beat);
    written += valid ? 1 : 0;
  }
};

// Fills the first `beats` of `noise` with the hash of a domain and a seed.
PQ_INLINE void expand_seed(Beat first, const Seed& seed, unsigned beats, NoiseMemory& noise) {
  Sponge<kShake256RateBeats> sponge;
  NoisePort port{first, 0};
  HashBlocks blocks;
  blocks.start(hash_job(kShake256, kSeededBytes, beats));
  PQ_LOOP(expand_seed)
  while (!blocks.ended() || sponge.holds_output()) sponge.turn(blocks.next(), port, seed, noise);
}

// Turns the hash's output into a polynomial, and sums its omega largest magnitudes.
template <typename Set>
PQ_INLINE unsigned sample_secret(const NoiseMemory& noise, const Cdt<kCdtLevels>& cdt,
                                 SecretMemory& secret) {
  LargestSum<Set::kOmega, kCdtLevels> largest;
  BitPacker<16> packer;
  Ram<Beat, kSignBeats, Cdt<kCdtLevels>, 3> signs;
  PQ_LOOP(copy_signs)
  for (unsigned i = 0; i != kSignBeats; ++i) {
    PQ_PIPELINE;
    signs.store(i, noise[i]);
  }
  PQ_LOOP(sample_secret)
  for (unsigned i = 0; i != kN; ++i) {
    PQ_PIPELINE_OF(1, 5 + 3 * kCdtLevels);
    const unsigned magnitude = cdt.magnitude(noise[kSignBeats + i]);
    const bool negative = (signs[i / 64] >> (i % 64)) % 2 != 0;
    packer.write(secret, 0, (negative ? -magnitude : magnitude) & 0xffff);
    largest.add(magnitude);
  }
  return largest.sum();
}

// A stage, and a link in a chain that adds polynomials `first` to `end` - 1 to each item. An item
// is its seed, its mask key, its polynomials so far, and then, if there are any, whether all were
// found. Before the items comes the CDT, which all links but the last pass on.
template <typename Set>
void draw_secrets(Stream<Beat>& in, Stream<Beat>& out, uint32_t first, uint32_t end,
                  uint32_t count) {
  Cdt<kCdtLevels> cdt;
  PQ_LOOP(load_cdt)
  for (unsigned i = 0; i != layout::kTeslaCdtEntries; ++i) {
    PQ_PIPELINE;
    const Beat entry = in.read();
    cdt.store_if(true, i, entry);
    write_if(end != 3, out, entry);
  }
  NoiseMemory noise;
  SecretMemory secret;
  PQ_LOOP(draw_secrets)
  for (uint32_t item = 0; item != count; ++item) {
    Seed seed;
    read_beats(in, seed);
    skip_beats(in, kSeedBeats);
    write_beats(out, seed);
    // The first hash expands the seed, and each later one is a draw. One call serves them all.
    bool seeded = false, found = true;
    uint32_t row = first, draw = 0;
    PQ_LOOP(draw_polynomials)
    while (row != end) {
      const Beat noise_domain = domain<Set>(layout::kTeslaTagNoise, 4 * draw + row);
      expand_seed(seeded ? noise_domain : domain<Set>(layout::kTeslaTagSeeds), seed,
                  seeded ? kNoiseBeats : 2 * kSeedBeats, noise);
      if (!seeded) {
        PQ_LOOP(take_seeds)
        for (unsigned i = 0; i != 2 * kSeedBeats; ++i) {
          PQ_PIPELINE;
          const Beat beat = noise[i], kept = seed.get(i % kSeedBeats);
          seed.set(i % kSeedBeats, i < kSeedBeats ? beat : kept);
          write_if(i >= kSeedBeats, out, beat);
        }
        copy_beats(in, out, first * kSecretBeats);
        found = first == 0 || in.read() != 0;
        seeded = true;
        continue;
      }
      const bool small = sample_secret<Set>(noise, cdt, secret) <= (row == 0 ? +Set::kU : +Set::kL);
      if (all_of(found, !small, ++draw != layout::kTeslaMaxNoiseDraws)) continue;
      found = all_of(found, small);
      send_range(secret, 0, kSecretBeats, out);
      draw = 0;
      ++row;
    }
    out.write(found ? 1 : 0);
  }
}

// The chain: one link, or with `Lanes` of 3 or more, three.
template <typename Set, unsigned Lanes, bool Single = (Lanes < 3)>
struct Noise {
  static void draw(Stream<Beat>& seeds, Stream<Beat>& drawn, uint32_t count) {
    PQ_HLS(DATAFLOW);
    PQ_STAGE(draw_secrets<Set>(seeds, drawn, 0, 3, count));
    PQ_JOIN();
  }
};

template <typename Set, unsigned Lanes>
struct Noise<Set, Lanes, false> {
  static void draw(Stream<Beat>& seeds, Stream<Beat>& drawn, uint32_t count) {
    PQ_HLS(DATAFLOW);
    Stream<Beat, 512> with_s("with_s");
    Stream<Beat, 512> with_e1("with_e1");
    PQ_STAGE(draw_secrets<Set>(seeds, with_s, 0, 1, count));
    PQ_STAGE(draw_secrets<Set>(with_s, with_e1, 1, 2, count));
    PQ_STAGE(draw_secrets<Set>(with_e1, drawn, 2, 3, count));
    PQ_JOIN();
  }
};

}  // namespace tesla
}  // namespace kernel
}  // namespace pqaccel
