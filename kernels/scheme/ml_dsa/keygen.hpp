// ML-DSA key generation (algorithm 6), as one pipeline.
#pragma once

#include "kernels/scheme/ml_dsa/linear.hpp"
#include "kernels/scheme/ml_dsa/matrix.hpp"

namespace pqaccel {
namespace kernel {
namespace ml_dsa {

// The widths, by their Keccak cores. One draws the secrets, one hashes the public keys, and the
// rest sample A.
template <unsigned Cores>
struct KeygenWidth {
  static_assert(Cores == 2 || Cores == 4 || Cores == 6,
                "key generation has 2, 4 or 6 Keccak cores");
  static constexpr unsigned kLanes = Cores == 2 ? 2 : 4;
  static constexpr unsigned kSamplers = Cores - 2;
  static constexpr unsigned kRows = kN / kLanes;
  static constexpr unsigned kKeys = kSamplers == 0 ? 1 : 8;  // that a bypass has room for
};

constexpr unsigned kNoiseBeats = divide_up(layout::kMlDsaMaxSecretBytes, 8);
constexpr unsigned kNibbleBeats = packed_beats(1, 4);

template <unsigned Lanes>
using SmallFields = Row<4, Lanes>;  // eta - s

// A stage: the jobs that expand each seed into rho, rho' and K, and those into s1, s2 and A.
template <unsigned Samplers>
void request_noise(Stream<Beat>& in, Stream<Beat>& jobs, uint32_t k, uint32_t count) {
  const Set set = set_with(k);
  PQ_LOOP(request_keys)
  for (uint32_t item = 0; item != count; ++item) {
    jobs.write(hash_job(kShake256, 8 * kSeedBeats + 2, kKeySeedBeats) | kKeepHash);
    copy_beats(in, jobs, kSeedBeats);
    skip_beats(in, beats_of<layout::MlDsaSeed>() - kSeedBeats);
    jobs.write(set.l << 8 | set.k);
    PQ_LOOP(request_noise)
    for (unsigned j = 0; j != set.l + set.k; ++j) {
      PQ_SERIAL(1);
      jobs.write(hash_job(kShake256, 8 * kDigestBeats + 2, kNoiseBeats) |
                 recalling(kDigestBeats, 0, kSeedBeats));
      jobs.write(j);
    }
    PQ_LOOP(request_rows)
    for (unsigned row = 0; row != (Samplers == 0 ? set.k : 0); ++row) {
      PQ_LOOP(request_entries)
      for (unsigned column = 0; column != set.l; ++column) {
        PQ_SERIAL(1);
        jobs.write(kEntryJob | recalling(kSeedBeats));
        jobs.write(row << 8 | column);
      }
    }
  }
  jobs.write(kEndOfHashes);
}

// A stage: sorts the first sponge's output. `seeds` gets rho and K.
template <unsigned Samplers>
void route_noise(Stream<Beat>& hashes, Stream<Beat>& seeds, Stream<Beat>& source,
                 Stream<Beat>& noise, uint32_t k, uint32_t count) {
  const Set set = set_with(k);
  PQ_LOOP(route_noise)
  for (uint32_t item = 0; item != count; ++item) {
    PQ_LOOP(route_seeds)
    for (unsigned i = 0; i != kKeySeedBeats; ++i) {
      PQ_PIPELINE;
      const Beat beat = hashes.read();
      write_if(i - kSeedBeats >= kDigestBeats, seeds, beat);
      write_if(all_of(Samplers != 0, i < kSeedBeats), source, beat);
    }
    copy_beats(hashes, noise, (set.l + set.k) * kNoiseBeats);
    if (Samplers == 0) copy_beats(hashes, source, set.k * set.l * kEntryBeats);
  }
}

// The fields that a beat of noise gives, from the lowest up, and above the beat their number.
using Sifted = Uint<64 + 5>;

// A stage: the fields eta - s of RejBoundedPoly (algorithm 31). Neither its time nor the next
// stage's depends on the half-bytes.
inline void sift_noise(Stream<Beat>& noise, Stream<Sifted>& sifted, uint32_t k, uint32_t count) {
  const Set set = set_with(k);
  const bool has_five_values = set.eta == 2;
  PQ_LOOP(sift_noise)
  for (uint32_t i = 0; i != count * (set.l + set.k) * kNoiseBeats; ++i) {
    PQ_PIPELINE_OF(1, 8);
    const Beat candidates = noise.read();
    Beat fields = 0;
    unsigned found = 0;
    PQ_UNROLLED for (unsigned lane = 0; lane < 16; ++lane) {
      const uint32_t value = candidates >> (60 - 4 * lane) & 15;
      const uint32_t field = has_five_values ? reduce_once(reduce_once(value, 10), 5) : value;
      const bool accepts = value < (has_five_values ? 15 : 9);
      fields = accepts ? fields << 4 | field : fields;
      found += accepts ? 1 : 0;
    }
    sifted.write(Sifted(Sifted(Uint<5>(found)) << 64 | Sifted(Uint<64>(fields))));
  }
}

// A stage: each polynomial's first kN fields, 16 to a beat.
inline void gather_nibbles(Stream<Sifted>& sifted, Stream<Beat>& nibbles, uint32_t k,
                           uint32_t count) {
  const Set set = set_with(k);
  Ram<Beat, kNibbleBeats + 1, RowPacker> kept;  // the last takes what is left over
  PQ_LOOP(gather_polynomials)
  for (uint32_t j = 0; j != count * (set.l + set.k); ++j) {
    Beat partial = 0;
    unsigned total = 0;
    PQ_LOOP(gather_nibbles)
    for (unsigned i = 0; i != kNoiseBeats; ++i) {
      PQ_PIPELINE_OF(1, 4);
      const Sifted given = sifted.read();
      const Beat fields = Uint<64>(given);
      const unsigned found = Uint<5>(given >> 64), before = once_known(found, total);
      const unsigned offset = 4 * (before % 16);
      const Beat beat = once_known(found, partial) | fields << offset;
      kept.store(smaller(before / 16, kNibbleBeats), beat);
      total = before + found;
      partial = (total ^ before) >= 16 ? fields >> 1 >> (63 - offset) : beat;
    }
    send_range(kept, 0, kNibbleBeats, nibbles);
  }
}

// A stage: s1 as residues, s2 as fields, and both as the secret key has them.
template <unsigned Lanes>
void spread_secrets(Stream<Beat>& nibbles, Stream<Beat>& orders, Stream<Beat>& runs,
                    Stream<Residues<Lanes>>& s1, Stream<SmallFields<Lanes>>& s2,
                    Stream<Beat>& secrets, uint32_t k, uint32_t count) {
  constexpr unsigned kRows = kN / Lanes;
  const Set set = set_with(k);
  const unsigned rows = (set.l + set.k) * kRows;
  write_only_run(runs, count * set.l);
  RowPacker packer;
  Beat held = 0;
  unsigned at = 0;
  PQ_LOOP(spread_secrets)
  for (uint32_t i = 0; i != count * rows; ++i) {
    PQ_PIPELINE_OF(1, 4);
    const bool starts_beat = at % (16 / Lanes) == 0;
    const Beat next = read_if(starts_beat, nibbles);
    held = starts_beat ? next : held >> (4 * Lanes);
    auto fields = SmallFields<Lanes>::zero();
    auto residues = Residues<Lanes>::zero();
    PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) {
      const uint32_t field = held >> (4 * lane) & 15;
      fields.put(lane, field);
      residues.put(lane, difference(set.eta, field));
    }
    write_if(at == 0, orders, order_of(0, true));
    write_if(at < set.l * kRows, s1, residues);
    write_if(at >= set.l * kRows, s2, fields);
    pack_row(packer, packed<MlDsa44::kEtaBits>(fields, set.eta_bits), Lanes * set.eta_bits,
             secrets);
    at = next_below(at, rows);
  }
}

// A stage: adds s2, and applies Power2Round (algorithm 35).
template <unsigned Lanes>
void round_sums(Stream<Residues<Lanes>>& images, Stream<SmallFields<Lanes>>& s2, Stream<Beat>& t1,
                Stream<Beat>& t0, uint32_t k, uint32_t count) {
  const Set set = set_with(k);
  RowPacker high_packer, low_packer;
  PQ_LOOP(round_sums)
  for (uint32_t i = 0; i != count * set.k * (kN / Lanes); ++i) {
    PQ_PIPELINE_OF(1, 6);
    const Residues<Lanes> image = images.read();
    const SmallFields<Lanes> noise = s2.read();
    auto highs = Row<kT1Bits, Lanes>::zero();
    auto lows = Row<kT0Bits, Lanes>::zero();
    PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) {
      const uint32_t t = reduce_once(difference(image[lane] + set.eta, noise[lane]), kQ);
      highs.put(lane, (t + kT0Offset - 1) >> kT0Bits);
      lows.put(lane, kT0Offset - t);
    }
    pack_row(high_packer, RowBits(highs.packed), Lanes * kT1Bits, t1);
    pack_row(low_packer, RowBits(lows.packed), Lanes * kT0Bits, t0);
  }
}

// A stage: the job for tr. `heads` gets the padded public key, rho and K.
inline void request_key_digests(Stream<Beat>& seeds, Stream<Beat>& t1, Stream<Beat>& jobs,
                                Stream<Beat>& heads, uint32_t k, uint32_t count) {
  const Set set = set_with(k);
  Ram<Beat, 2 * kSeedBeats, Set> held;
  PQ_LOOP(request_key_digests)
  for (uint32_t item = 0; item != count; ++item) {
    load_range(seeds, held, 0, 2 * kSeedBeats);
    jobs.write(hash_job(kShake256, 8 * set.public_key, kDigestBeats) | kFlushHash);
    PQ_LOOP(send_public_key)
    for (unsigned i = 0; i != set.public_key; ++i) {
      PQ_PIPELINE;
      const Beat high_parts = read_if(i >= kSeedBeats, t1), rho = held[i % kSeedBeats];
      const Beat beat = i < kSeedBeats ? rho : high_parts;
      jobs.write(beat);
      heads.write(beat);
    }
    write_zeros(heads, padded_beats(set.public_key) - set.public_key);
    send_range(held, 0, 2 * kSeedBeats, heads);
  }
  jobs.write(kEndOfHashes);
}

// A stage.
inline void write_keys(Stream<Beat>& heads, Stream<Beat>& key_digests, Stream<Beat>& secrets,
                       Stream<Beat>& t0, Stream<Beat>& out, uint32_t k, uint32_t count) {
  const Set set = set_with(k);
  PQ_LOOP(write_keys)
  for (uint32_t item = 0; item != count; ++item) {
    copy_beats(heads, out, padded_beats(set.public_key) + 2 * kSeedBeats);
    copy_beats(key_digests, out, kDigestBeats);
    copy_beats(secrets, out, set.small_secrets);
    copy_beats(t0, out, packed_beats(set.k, kT0Bits));
    write_zeros(out, padded_beats(set.secret_key) - set.secret_key);
  }
}

// A * s1.
template <typename Width>
void multiply_s1(Stream<Beat>& orders, Stream<Beat>& source, Stream<Beat>& runs,
                 Stream<Residues<Width::kLanes>>& s1, Stream<Residues<Width::kLanes>>& images,
                 uint32_t k, uint32_t l, uint32_t count) {
  PQ_HLS(DATAFLOW);
  constexpr unsigned kLanes = Width::kLanes;
  Stream<Residues<kLanes>, 512> a0("a0");
  Stream<Residues<kLanes>, 512> a1("a1");
  Stream<Residues<kLanes>, 512> a2("a2");
  Stream<Residues<kLanes>, 512> a3("a3");
  Stream<Residues<kLanes>, 512> a4("a4");
  Stream<Residues<kLanes>, 512> a5("a5");
  Stream<Residues<kLanes>, 512> a6("a6");
  Stream<Residues<kLanes>, 512> spectra("spectra");
  Stream<Beat, 2> image_runs("image_runs");
  Stream<Residues<kLanes>, 32> products("products");
  PQ_STAGE(Matrix<kLanes, Width::kSamplers, kLongRun>::expand(source, a0, a1, a2, a3, a4, a5, a6, k,
                                                              count));
  PQ_STAGE(transform_rows<Ring, kLanes, kForward>(runs, s1, spectra));
  PQ_STAGE(multiply_alone<kLanes, NoColumns<kLanes>>(orders, spectra, image_runs, products, k, l,
                                                     count, a0, a1, a2, a3, a4, a5, a6));
  PQ_STAGE(transform_rows<Ring, kLanes, kInverse>(image_runs, products, images));
  PQ_JOIN();
}

template <typename Width>
void generate_keys(Stream<Beat>& in, Stream<Beat>& out, uint32_t k, uint32_t l, uint32_t count) {
  PQ_HLS(DATAFLOW);
  constexpr unsigned kLanes = Width::kLanes, kSamplers = Width::kSamplers;
  constexpr unsigned kRate = first_rate(kSamplers);
  Stream<Beat, 32> jobs("jobs");
  Stream<Beat, 32> hashes("hashes");
  Stream<Beat, 32> source("source");
  Stream<Beat, 64> noise("noise");
  Stream<Sifted, 32> sifted("sifted");
  Stream<Beat, 64> nibbles("nibbles");
  Stream<Beat, 8> orders("orders");
  Stream<Beat, 2> runs("runs");
  Stream<Residues<kLanes>, 32> s1("s1");
  Stream<Residues<kLanes>, 32> images("images");
  Stream<Beat, 32> t1("t1");
  Stream<Beat, 512> digest_jobs("digest_jobs");
  Stream<Beat, 16> key_digests("key_digests");
  Stream<Beat, 512> heads("heads");
  Stream<Beat, kSamplers == 0 ? 512 : 1024> t0("t0");
  Stream<Beat, Width::kKeys * 2 * kSeedBeats> seeds("seeds");
  Stream<SmallFields<kLanes>, Width::kKeys * kLargest.k * Width::kRows> s2("s2");
  Stream<Beat, Width::kKeys * 256> secrets("secrets");
  PQ_STAGE(request_noise<kSamplers>(in, jobs, k, count));
  PQ_STAGE(hash_chains<kRate>(jobs, hashes));
  PQ_STAGE(route_noise<kSamplers>(hashes, seeds, source, noise, k, count));
  PQ_STAGE(sift_noise(noise, sifted, k, count));
  PQ_STAGE(gather_nibbles(sifted, nibbles, k, count));
  PQ_STAGE(spread_secrets<kLanes>(nibbles, orders, runs, s1, s2, secrets, k, count));
  PQ_STAGE(multiply_s1<Width>(orders, source, runs, s1, images, k, l, count));
  PQ_STAGE(round_sums<kLanes>(images, s2, t1, t0, k, count));
  PQ_STAGE(request_key_digests(seeds, t1, digest_jobs, heads, k, count));
  PQ_STAGE(hash_jobs<kShake256RateBeats>(digest_jobs, key_digests));
  PQ_STAGE(write_keys(heads, key_digests, secrets, t0, out, k, count));
  PQ_JOIN();
}

template <unsigned Cores>
void keygen_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  using Width = KeygenWidth<Cores>;
  bool ignored = false;
  const Set set = set_with(read_shared(in, ignored));
  // With no sampler, a matrix would hold up the next key's s1, which its product waits for.
  const uint32_t most = Width::kSamplers == 0 ? 1 : count;
  PQ_LOOP(generate_parts)
  for (uint32_t left = count; left != 0; left -= most) {
    generate_keys<Width>(in, out, set.k, set.l, most);
  }
}

}  // namespace ml_dsa
}  // namespace kernel
}  // namespace pqaccel
