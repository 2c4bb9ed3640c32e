#include "host/model/sha3_routines.hpp"
#include "host/model/simd/constant_time.hpp"
#include "host/model/simd/keccak.hpp"

namespace pqaccel::model {
namespace PQACCEL_UNIT {
namespace {

void finish_one(uint64_t (&state)[25], size_t rate, uint8_t suffix, const uint8_t* in,
                size_t in_bytes, uint8_t* out, size_t out_bytes) {
  finish(state, {rate, suffix}, in, in_bytes, out, out_bytes);
}

void shake256_each(const uint8_t* in, size_t in_bytes, uint8_t* out, size_t out_bytes,
                   size_t count) {
  Scratch<Sponges> sponges;
  for (size_t first = 0; first < count; first += kLanes64) {
    const size_t lanes = smaller(kLanes64, count - first);
    HashJob jobs[kLanes64];
    for (size_t lane = 0; lane < lanes; ++lane) {
      jobs[lane] = {in + (first + lane) * in_bytes, in_bytes, out + (first + lane) * out_bytes};
    }
    sponges->hash(kShake256, jobs, lanes, out_bytes);
  }
}

}  // namespace
}  // namespace PQACCEL_UNIT

const Sha3Routines Sha3Routines::PQACCEL_UNIT{PQACCEL_UNIT::absorb_blocks, PQACCEL_UNIT::finish_one,
                                              PQACCEL_UNIT::shake256_each};

}  // namespace pqaccel::model
