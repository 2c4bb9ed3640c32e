// Ring-LWE's noise and raw blocks. Each Keccak lane draws one polynomial.
#include "host/model/ring_lwe/simd/ring_lwe.hpp"

#include "host/model/simd/cdt_search.hpp"
#include "host/model/simd/ntt.hpp"
#include "host/model/simd/word_halves.hpp"

namespace pqaccel::model {
namespace PQACCEL_UNIT::ring_lwe {
namespace {

// From the even ones of 2 * kLanes32 values in x and the odd ones in y, to their order.
template <size_t distance = kLanes32 / 2>
PQACCEL_INLINE void zip(U32& x, U32& y) {
  if constexpr (distance > 1) zip<distance / 2>(x, y);
  exchange<distance>(x, y);
}

// All ones in the lanes whose bit is set, of kLanes32 bits from bit `first` on.
PQACCEL_INLINE U32 spread_bits(const uint8_t* bits, size_t first) {
  U32 own_bit{};
  PQACCEL_UNROLL
  for (size_t lane = 0; lane < kLanes32; ++lane) own_bit[lane] = 1u << lane;
  const uint32_t word = load<uint16_t>(bits + first / 16 * 2) >> first % 16;
  return U32((splat(word) & own_bit) == own_bit);
}

void encrypt(const RingLwePlan& plan, const layout::RingLweMessage* in, uint8_t* out,
             size_t count) {
  Scratch<Encryptor> encryptor;
  for (size_t first = 0; first < count; first += kGroup) {
    const size_t size = smaller(kGroup, count - first);
    Block blocks[kGroup];
    for (size_t i = 0; i < size; ++i) {
      const auto* coins_and_message = reinterpret_cast<const uint8_t*>(&in[first + i]);
      blocks[i] = {{layout::kRingLweTagBlockNoise, 0, coins_and_message, kSeedBytes + plan.n / 8,
                    out + (first + i) * 2 * packed_bytes(plan)},
                   in[first + i].bytes};
    }
    encryptor->encrypt(plan, blocks, size);
  }
}

void decrypt(const RingLwePlan& plan, const uint8_t* in, layout::RingLweDecrypted* out,
             size_t count) {
  Scratch<Decryptor> decryptor;
  std::memset(out, 0, count * sizeof *out);
  for (size_t item = 0; item < count; ++item, in += 2 * packed_bytes(plan)) {
    const uint32_t invalid = decryptor->unmask(plan, in);
    for (size_t i = 0; i < plan.n; i += kLanes32) {
      const U32 quadruple = load<U32>(decryptor->w + i) << 2;
      store(decryptor->w + i, (~(quadruple - plan.q) & (quadruple - 3 * plan.q) & ~invalid) >> 31);
    }
    pack_bits(decryptor->w, plan.n, 1, out[item].bytes);
    out[item].result.status = select<uint32_t>(invalid, layout::kInvalid, layout::kOk);
  }
}

}  // namespace

void to_spectrum(const RingLwePlan& plan, uint32_t* poly) {
  forward_ntt(plan.ntt, poly, poly);
  for (size_t i = 0; i < plan.n; i += 2 * kLanes32) {
    U32 x = load<U32>(poly + i), y = load<U32>(poly + i + kLanes32);
    zip(x, y);
    store(poly + i, x);
    store(poly + i + kLanes32, y);
  }
}

void Hasher::hash(const RingLwePlan& plan, const Hash* hashes, size_t count, size_t out_bytes) {
  for (size_t first = 0; first < count; first += kLanes64) {
    const size_t lanes = smaller(kLanes64, count - first);
    HashJob jobs[kLanes64];
    for (size_t lane = 0; lane < lanes; ++lane) {
      const Hash& one = hashes[first + lane];
      store(inputs_[lane], layout::ring_lwe_domain(one.tag, one.index, plan.q));
      std::memcpy(inputs_[lane] + 8, one.data, one.data_bytes);
      jobs[lane] = {inputs_[lane], 8 + one.data_bytes, static_cast<uint8_t*>(one.out)};
    }
    sponges.hash(kShake256, jobs, lanes, out_bytes);
  }
}

void Hasher::draw_noise(const RingLwePlan& plan, const Hash* hashes, size_t count) {
  const size_t sign_bytes = plan.n / 8;
  for (size_t first = 0; first < count; first += kLanes64) {
    const size_t lanes = smaller(kLanes64, count - first);
    Hash to_streams[kLanes64];
    for (size_t lane = 0; lane < lanes; ++lane) {
      to_streams[lane] = hashes[first + lane];
      to_streams[lane].out = streams_[lane];
    }
    hash(plan, to_streams, lanes, sign_bytes + 8 * plan.n);
    for (size_t lane = 0; lane < lanes; ++lane) {
      auto* poly = static_cast<uint32_t*>(hashes[first + lane].out);
      const auto* uniforms = reinterpret_cast<const uint64_t*>(streams_[lane] + sign_bytes);
      search_cdt<1>(plan.cdt, &uniforms, plan.n, poly);
      for (size_t i = 0; i < plan.n; i += kLanes32) {
        const U32 negative = spread_bits(streams_[lane], i);
        store(poly + i, (load<U32>(poly + i) ^ negative) - negative + plan.q);
      }
    }
  }
}

void Encryptor::encrypt(const RingLwePlan& plan, const Block* blocks, size_t count) {
  Hash draws[3 * kGroup] = {};
  for (size_t i = 0; i < 3 * count; ++i) {
    draws[i] = blocks[i / 3].noise;
    draws[i].index += i % 3;
    draws[i].out = noise_[i / 3][i % 3];
  }
  hasher.draw_noise(plan, draws, 3 * count);
  for (size_t block = 0; block < count; ++block) {
    auto& [e1, e2, e3] = noise_[block];
    for (size_t i = 0; i < plan.n; i += kLanes32) {
      store(e3 + i, load<U32>(e3 + i) + (spread_bits(blocks[block].message, i) & (plan.q / 2)));
    }
    for (Poly& poly : noise_[block]) to_spectrum(plan, poly);
    for (size_t i = 0; i < plan.n; i += kLanes32) {
      const U32 mask = load<U32>(e1 + i);
      store(e2 + i, residue(plan, load<U32>(plan.a + i) * mask + load<U32>(e2 + i)));
      store(e3 + i, residue(plan, load<U32>(plan.p + i) * mask + load<U32>(e3 + i)));
    }
    auto* ciphertext = static_cast<uint8_t*>(blocks[block].noise.out);
    pack_bits(e2, plan.n, plan.q_bits, ciphertext);
    pack_bits(e3, plan.n, plan.q_bits, ciphertext + packed_bytes(plan));
  }
}

uint32_t Decryptor::unmask(const RingLwePlan& plan, const uint8_t* ciphertext) {
  std::memcpy(padded_, ciphertext, 2 * packed_bytes(plan));
  std::memset(padded_ + 2 * packed_bytes(plan), 0, kUnpackSlack);
  unpack_bits(padded_, 2 * plan.n, plan.q_bits, coefficients_);
  U32 headroom{};
  const auto spectrum_at = [&](size_t i) {
    const U32 c1 = load<U32>(coefficients_ + i), c2 = load<U32>(coefficients_ + plan.n + i);
    headroom |= (plan.q - 1 - c1) | (plan.q - 1 - c2);
    return multiply(c1 * load<U32>(plan.r2 + i) + c2, plan.n_inverse, splat(plan.q));
  };
  for (size_t i = 0; i < plan.n; i += 2 * kLanes32) {
    const U64 x = U64(spectrum_at(i)), y = U64(spectrum_at(i + kLanes32));
    store(w + i, word_halves<0>(x, y));
    store(w + i + kLanes32, word_halves<1>(x, y));
  }
  inverse_ntt(plan.ntt, w);
  return mask_if_any_negative(headroom);
}

}  // namespace PQACCEL_UNIT::ring_lwe

const RingLweRoutines RingLweRoutines::PQACCEL_UNIT{PQACCEL_UNIT::ring_lwe::expand_public_key,
                                                    PQACCEL_UNIT::ring_lwe::keygen,
                                                    PQACCEL_UNIT::ring_lwe::encrypt,
                                                    PQACCEL_UNIT::ring_lwe::decrypt,
                                                    PQACCEL_UNIT::ring_lwe::encaps,
                                                    PQACCEL_UNIT::ring_lwe::decaps};

}  // namespace pqaccel::model
