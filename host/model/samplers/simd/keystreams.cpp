#include "host/model/samplers/simd/keystreams.hpp"

#include "host/model/samplers/keystream_routines.hpp"
#include "host/model/simd/keccak.hpp"
#include "kernels/interface/launch.hpp"

namespace pqaccel::model {
namespace PQACCEL_UNIT {
namespace {

void shake_lanes(const uint8_t* key, const KeystreamJob* jobs, size_t count, size_t length) {
  struct Work {
    Sponges sponges;
    uint8_t messages[kLanes64][48];
  };
  const Scratch<Work> work;
  HashJob hashes[kLanes64];
  for (size_t lane = 0; lane < count; ++lane) {
    uint8_t* message = work->messages[lane];
    std::memcpy(message, key, 32);
    std::memcpy(message + 32, jobs[lane].iv, 16);
    hashes[lane] = {message, 48, reinterpret_cast<uint8_t*>(jobs[lane].out)};
  }
  work->sponges.hash(kShake256, hashes, count, 8 * length);
}

// Each of Trivium's registers is a sequence of bits, of which the last two words are kept.
struct TriviumLanes {
  U64 last[3], before[3];

  // The 64 bits of sequence `which` that start `delay` bits back.
  template <int which, int delay>
  PQACCEL_INLINE U64 back() const {
    return last[which] << (delay - 64) | before[which] >> (128 - delay);
  }

  PQACCEL_INLINE U64 next() {
    const U64 linear[3] = {back<0, 66>() ^ back<0, 93>(), back<1, 69>() ^ back<1, 84>(),
                           back<2, 66>() ^ back<2, 111>()};
    const U64 fed[3] = {xor3(linear[2], back<2, 109>() & back<2, 110>(), back<0, 69>()),
                        xor3(linear[0], back<0, 91>() & back<0, 92>(), back<1, 78>()),
                        xor3(linear[1], back<1, 82>() & back<1, 83>(), back<2, 87>())};
    PQACCEL_UNROLL
    for (size_t i = 0; i < 3; ++i) {
      before[i] = last[i];
      last[i] = fed[i];
    }
    return xor3(linear[0], linear[1], linear[2]);
  }
};

void trivium_lanes(const uint8_t* key, const KeystreamJob* jobs, size_t count, size_t length) {
  U64 iv_start{}, iv_end{};
  for (size_t lane = 0; lane < count; ++lane) {
    iv_start[lane] = jobs[lane].iv[0];
    iv_end[lane] = load<uint64_t>(reinterpret_cast<const uint8_t*>(jobs[lane].iv) + 2);
  }
  TriviumLanes state{{U64{} + load<uint64_t>(key + 2), iv_end, U64{}},
                     {(U64{} + load<uint64_t>(key)) << 48, iv_start << 48, U64{} + 0xe0000}};
  for (size_t blank = 0; blank < 1152; blank += 64) state.next();
  for (size_t done = 0; done < length; done += kLanes64) {
    U64 tile[kLanes64];
    PQACCEL_UNROLL
    for (U64& words : tile) words = state.next();
    transpose(tile);
    if (count == kLanes64 && done + kLanes64 <= length) {
      PQACCEL_UNROLL
      for (size_t lane = 0; lane < kLanes64; ++lane) store(jobs[lane].out + done, tile[lane]);
      continue;
    }
    PQACCEL_UNROLL
    for (size_t lane = 0; lane < kLanes64; ++lane) {
      const U64 words = tile[lane];
      if (lane >= count) break;
      std::memcpy(jobs[lane].out + done, &words, 8 * smaller(kLanes64, length - done));
    }
  }
}

void keystream(const layout::KeystreamShared& shared, const layout::KeystreamInput* in,
               uint64_t* out, size_t count) {
  const size_t length = shared.bytes / 8;
  for (size_t i = 0; i < count; ++i) {
    const KeystreamJob job{{load<uint64_t>(in[i].iv), load<uint64_t>(in[i].iv + 8)},
                           out + i * length};
    fill_keystreams(in[i].generator, in[i].key, &job, 1, length);
  }
}

}  // namespace

void fill_keystreams(uint32_t generator, const uint8_t* key, const KeystreamJob* jobs, size_t count,
                     size_t length) {
  if (generator == layout::kAesPrng) return aes_ctr(key, jobs, count, length);
  const auto fill_lanes = generator == layout::kTriviumPrng ? trivium_lanes : shake_lanes;
  for (size_t first = 0; first < count; first += kLanes64) {
    fill_lanes(key, jobs + first, smaller(kLanes64, count - first), length);
  }
}

Rounds::Rounds(const layout::SamplerHeader& header, const void* records, size_t count)
    : header_(header),
      records_(static_cast<const uint8_t*>(records)),
      total_(count * header.rounds * header.width),
      batch_(header.generator == layout::kAesPrng ? 1 : kLanes64),
      slots_(header.width + batch_ - 1),
      ring_(slots_) {}

void Rounds::make_batch() {
  const size_t block_planes = size_t{header_.rounds} * header_.width;
  const size_t record_bytes =
      sizeof(layout::SamplerInput) + size_t{header_.payload_words} * layout::kWordBytes;
  const size_t count = smaller(batch_, total_ - made_);
  KeystreamJob jobs[kLanes64];
  for (size_t i = 0; i < count; ++i, ++made_) {
    jobs[i] = {
        {load<uint64_t>(records_ + made_ / block_planes * record_bytes), made_ % block_planes},
        slot(made_)};
  }
  fill_keystreams(header_.generator, header_.key, jobs, count, header_.length);
}

const uint64_t* const* Rounds::next() {
  for (size_t k = 0; k < header_.width; ++k) {
    if (used_ == made_) make_batch();
    planes_[k] = slot(used_++);
  }
  return planes_;
}

}  // namespace PQACCEL_UNIT

const KeystreamRoutines KeystreamRoutines::PQACCEL_UNIT{PQACCEL_UNIT::keystream};

}  // namespace pqaccel::model
