#include "host/model/simd/packing.hpp"

namespace pqaccel::model::PQACCEL_UNIT {

void pack_bits(const uint32_t* fields, size_t count, unsigned bits, uint8_t* out) {
#if PQACCEL_VECTOR_BYTES > 16
  // Each output word gathers the field that holds its first bit, and the next few.
  U32 first{}, skipped{};
  for (unsigned lane = 0, field = 0; lane < kLanes32; ++lane) {
    while ((field + 1) * bits <= 32 * lane) ++field;
    first[lane] = field;
    skipped[lane] = 32 * lane - field * bits;
  }
  const size_t step = kLanes32 / 8 * bits;
  const uint8_t* end = out + count / 8 * bits;
  for (size_t i = 0; i < count; i += kLanes32, out += step) {
    const U32 source = load<U32>(fields + i);
    U32 words = pick_lanes(source, first) >> skipped;
    for (unsigned next = 1; (next - 1) * bits < 31; ++next) {
      const U32 shift = next * bits - skipped;
      words |= (pick_lanes(source, first + next) << shift % 32) & U32(shift < 32);
    }
    if (static_cast<size_t>(end - out) >= kVectorBytes) {
      store(out, words);
    } else {
      const U32 last = words;
      std::memcpy(out, &last, step);
    }
  }
#else
  uint64_t word = 0;
  unsigned filled = 0;
  for (size_t i = 0; i < count; i += 2) {
    const uint64_t pair = fields[i] | uint64_t{fields[i + 1]} << bits;
    word |= pair << filled;
    filled += 2 * bits;
    if (filled >= 64) {
      store(out, word);
      out += 8;
      filled -= 64;
      word = pair >> (2 * bits - filled);
    }
  }
#endif
}

void unpack_bits(const uint8_t* in, size_t count, unsigned bits, uint32_t* fields) {
  const uint32_t mask = (1u << bits) - 1;
#if PQACCEL_VECTOR_BYTES > 16
  U32 start{};
  for (unsigned lane = 0; lane < kLanes32; ++lane) start[lane] = lane * bits;
  const U32 word = start / 32, shift = start % 32;
  for (size_t i = 0; i < count; i += kLanes32, in += kLanes32 / 8 * bits) {
    const U32 words = load<U32>(in);
    const U32 low = pick_lanes(words, word), high = pick_lanes(words, word + 1);
    store(fields + i, (low >> shift | (high + high) << (31 - shift)) & mask);
  }
#else
  for (size_t i = 0, start = 0; i < count; ++i, start += bits) {
    fields[i] = (load<uint64_t>(in + start / 8) >> start % 8) & mask;
  }
#endif
}

}  // namespace pqaccel::model::PQACCEL_UNIT
