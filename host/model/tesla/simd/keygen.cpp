// Ring-TESLA key generation. Each Keccak lane holds one draw of one polynomial.
#include "host/model/simd/cdt.hpp"
#include "host/model/simd/constant_time.hpp"
#include "host/model/simd/packing.hpp"
#include "host/model/tesla/simd/tesla.hpp"

namespace pqaccel::model::PQACCEL_UNIT::tesla {
namespace {

constexpr size_t kSignBytes = kN / 8;

uint32_t count_above(const int16_t* magnitudes, uint32_t threshold) {
  I16 counts{};
  for (size_t i = 0; i < kN; i += kLanes16) {
    counts -= load<I16>(magnitudes + i) > static_cast<int16_t>(threshold);
  }
  return sum_of_lanes(counts);
}

// The sum of the omega largest magnitudes, without sorting: find the omega-th largest bit by bit,
// and add to omega times that whatever stands above it.
uint32_t sum_of_largest(const int16_t* magnitudes, uint32_t omega) {
  uint32_t last = 0;
  for (uint32_t bit = layout::kTeslaCdtEntries / 2; bit != 0; bit /= 2) {
    last |= bit & ~mask_if_below(count_above(magnitudes, (last | bit) - 1), omega);
  }
  U32 excess{};
  for (size_t i = 0; i < kN; i += kLanes32) {
    const I32 difference = I32(load_widened(magnitudes + i) - last);
    excess += U32(difference & ~(difference >> 31));
  }
  return omega * last + sum_of_lanes(excess);
}

void apply_signs(const uint8_t* signs, int16_t* poly) {
  for (size_t i = 0; i < kN; ++i) {
    const uint32_t negative = opaque(0 - (signs[i / 8] >> i % 8 & 1u));
    poly[i] = static_cast<int16_t>((poly[i] ^ negative) - negative);
  }
}

class KeyMaker {
 public:
  // Makes up to kLanes64 keys.
  void run(const TeslaKeygenPlan& plan, const layout::TeslaKeygenInput* in,
           layout::TeslaKeygenOutput* out, size_t count) {
    std::memset(out, 0, count * sizeof *out);
    HashJob jobs[kLanes64];
    for (size_t i = 0; i < count; ++i) {
      inputs_[i].domain = domain(plan, layout::kTeslaTagSeeds);
      std::memcpy(inputs_[i].seed, in[i].seed, sizeof in[i].seed);
      jobs[i] = hash_job(inputs_[i], &seeds_[i]);
      out[i].result.status = layout::kOk;
    }
    sponges_.hash(kShake256, jobs, count, sizeof(Seeds));
    draw_noise(plan, out, count);
    for (size_t i = 0; i < count; ++i) {
      layout::TeslaSigningKey& key = out[i].signing_key;
      std::memcpy(key.mask_key, seeds_[i].mask_key, sizeof key.mask_key);
      make_public_key(plan, key, out[i].public_key);
      const size_t bytes = 2 * kN * plan.q_bits / 8;
      store(streams_[i], domain(plan, layout::kTeslaTagPublicKey));
      std::memcpy(streams_[i] + 8, out[i].public_key, bytes);
      jobs[i] = {streams_[i], 8 + bytes, key.key_digest};
    }
    sponges_.hash(kShake256, jobs, count, sizeof(layout::TeslaSigningKey::key_digest));
    for (size_t i = 0; i < count; ++i) {
      if (out[i].result.status == layout::kOk) continue;
      std::memset(&out[i], 0, offsetof(layout::TeslaKeygenOutput, result));
    }
  }

 private:
  struct Seeds {
    uint8_t noise_seed[32], mask_key[32];
  };

  struct Draw {
    uint32_t item, poly, number;
  };

  void draw_noise(const TeslaKeygenPlan& plan, layout::TeslaKeygenOutput* out, size_t count) {
    Draw pending[3 * kLanes64];
    size_t left = 3 * count;
    for (uint32_t i = 0; i < left; ++i) pending[i] = {i / 3, i % 3, 0};
    while (left > 0) {
      const size_t lanes = smaller(kLanes64, left);
      HashJob jobs[kLanes64];
      for (size_t lane = 0; lane < lanes; ++lane) {
        const Draw& draw = pending[lane];
        inputs_[lane].domain = domain(plan, layout::kTeslaTagNoise, 4 * draw.number + draw.poly);
        std::memcpy(inputs_[lane].seed, seeds_[draw.item].noise_seed, sizeof inputs_[lane].seed);
        jobs[lane] = hash_job(inputs_[lane], streams_[lane]);
      }
      sponges_.hash(kShake256, jobs, lanes, sizeof streams_[0]);
      for (size_t lane = lanes; lane-- > 0;) {
        Draw& draw = pending[lane];
        if (!try_draw(plan, streams_[lane], draw.poly, out[draw.item].signing_key)) {
          if (++draw.number < layout::kTeslaMaxNoiseDraws) continue;
          out[draw.item].result.status = layout::kGaveUp;
        }
        draw = pending[--left];
      }
    }
  }

  static bool try_draw(const TeslaKeygenPlan& plan, const uint8_t* stream, uint32_t which,
                       layout::TeslaSigningKey& key) {
    int16_t* const polys[] = {key.s, key.e1, key.e2};
    int16_t* poly = polys[which];
    scan_cdt(plan.cdt, plan.cdt_entries, stream + kSignBytes, kN, poly);
    const uint32_t bound = which == 0 ? plan.U : plan.L;
    if (reveal(mask_if_below(bound, sum_of_largest(poly, plan.omega)))) return false;
    apply_signs(stream, poly);
    return true;
  }

  void make_public_key(const TeslaPlan& plan, const layout::TeslaSigningKey& key, uint8_t* packed) {
    const U32 q = splat(plan.q);
    for (size_t i = 0; i < kN; i += kLanes32) store(t_[1] + i, load_widened(key.s + i) + q);
    multiply_by_ring(plan, t_[1], t_);
    for (size_t which = 0; which < 2; ++which) {
      const int16_t* error = which == 0 ? key.e1 : key.e2;
      for (size_t i = 0; i < kN; i += kLanes32) {
        const U32 reduced_error = reduce_once(load_widened(error + i) + q, q);
        store(t_[which] + i, reduce_once(load<U32>(t_[which] + i) + reduced_error, q));
      }
      pack_bits(t_[which], kN, plan.q_bits, packed + which * kN * plan.q_bits / 8);
    }
  }

  alignas(64) Poly t_[2];
  uint8_t streams_[kLanes64][kSignBytes + 8 * kN];  // noise, and then the public key's hash input
  Sponges sponges_;
  SeedInput inputs_[kLanes64];
  Seeds seeds_[kLanes64];
};

}  // namespace

void keygen(const TeslaKeygenPlan& plan, const layout::TeslaKeygenInput* in,
            layout::TeslaKeygenOutput* out, size_t count) {
  Scratch<KeyMaker> maker;
  for (size_t first = 0; first < count; first += kLanes64) {
    maker->run(plan, in + first, out + first, smaller(kLanes64, count - first));
  }
}

}  // namespace pqaccel::model::PQACCEL_UNIT::tesla
