#include "host/model/tests/block_routines.hpp"

#include "host/model/simd/cdt.hpp"
#include "host/model/simd/keccak.hpp"
#include "host/model/simd/ntt.hpp"
#include "host/model/simd/packing.hpp"

namespace pqaccel::model {
namespace PQACCEL_UNIT {
namespace {

void hash_prefixes(size_t rate, uint8_t suffix, const uint8_t* in, const size_t* lengths,
                   size_t count, uint8_t* out, size_t out_bytes) {
  HashJob jobs[32];
  for (size_t i = 0; i < count; ++i) jobs[i] = {in, lengths[i], out + i * out_bytes};
  Sponges sponges;
  sponges.hash({rate, suffix}, jobs, count, out_bytes);
}

constexpr BlockRoutines kBlocks{kLanes32,    hash_prefixes, pack_bits,
                                unpack_bits, forward_ntt,   scan_cdt};

}  // namespace
}  // namespace PQACCEL_UNIT

const BlockRoutines BlockRoutines::PQACCEL_UNIT = PQACCEL_UNIT::kBlocks;

}  // namespace pqaccel::model
