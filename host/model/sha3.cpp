#include "host/model/sha3.hpp"

#include <algorithm>
#include <cstring>
#include <string>

#include "host/model/checkable.hpp"
#include "host/model/cpu.hpp"
#include "host/model/secret.hpp"
#include "host/model/sha3_routines.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel::model {
namespace {

constexpr size_t kShake256Rate = 136;

void check(const layout::Sha3Input& input, size_t chunk_bytes) {
  const uint32_t rate = input.rate_bytes;
  if (rate < 72 || rate > 168 || rate % 8 != 0) {
    throw InputError("a SHA-3 rate is a multiple of 8 from 72 to 168, not " + std::to_string(rate));
  }
  if (input.length > chunk_bytes ||
      (input.suffix == layout::kMoreFollows && input.length % rate != 0)) {
    throw InputError(
        "a SHA-3 chunk must fit its record, and be whole blocks unless it is the last");
  }
}

}  // namespace

RecordFunction sha3(const layout::Sha3Shared& shared) {
  return checkable([shared] {
    return
        [shared, &unit = routines<Sha3Routines>()](const uint8_t* in, uint8_t* out, size_t count) {
          for (size_t item = 0; item < count; ++item) {
            const auto& input = *reinterpret_cast<const layout::Sha3Input*>(in);
            check(input, shared.chunk_bytes);
            const uint8_t* chunk = in + sizeof input;
            uint8_t* digest = out + sizeof(layout::Sha3Output);
            std::memset(out, 0, sizeof(layout::Sha3Output) + shared.output_bytes);
            auto& state = reinterpret_cast<layout::Sha3Output*>(out)->state.lanes;
            std::memcpy(state, input.state.lanes, sizeof state);
            if (input.suffix == layout::kMoreFollows) {
              unit.absorb_blocks(state, input.rate_bytes, chunk, input.length / input.rate_bytes);
            } else {
              unit.finish(state, input.rate_bytes, static_cast<uint8_t>(input.suffix), chunk,
                          input.length, digest, shared.output_bytes);
              std::memset(state, 0, sizeof state);
            }
            in = chunk + shared.chunk_bytes;
            out = digest + shared.output_bytes;
          }
          wipe_stack();
        };
  });
}

void shake256(std::initializer_list<ByteView> parts, uint8_t* out, size_t out_bytes) {
  struct Sponge {
    uint64_t state[25];
    uint8_t block[kShake256Rate];
  };
  const auto& unit = routines<Sha3Routines>();
  Wiped<Sponge> sponge;
  size_t held = 0;
  for (const ByteView part : parts) {
    for (size_t at = 0; at < part.size();) {
      const size_t blocks = held == 0 ? (part.size() - at) / kShake256Rate : 0;
      unit.absorb_blocks(sponge.state, kShake256Rate, part.data() + at, blocks);
      at += blocks * kShake256Rate;
      const size_t taken = std::min(kShake256Rate - held, part.size() - at);
      std::memcpy(sponge.block + held, part.data() + at, taken);
      at += taken;
      held += taken;
      if (held == kShake256Rate) {
        unit.absorb_blocks(sponge.state, kShake256Rate, sponge.block, 1);
        held = 0;
      }
    }
  }
  unit.finish(sponge.state, kShake256Rate, layout::kShakeSuffix, sponge.block, held, out,
              out_bytes);
  wipe_stack();
}

void shake256_each(const uint8_t* in, size_t in_bytes, uint8_t* out, size_t out_bytes,
                   size_t count) {
  routines<Sha3Routines>().shake256_each(in, in_bytes, out, out_bytes, count);
  wipe_stack();
}

}  // namespace pqaccel::model
