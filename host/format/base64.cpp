#include "host/format/base64.hpp"

#include <algorithm>

namespace pqaccel {
namespace {

// The alphabet, as runs of characters whose values are consecutive.
struct Run {
  int first_character, first_value, length;
};
constexpr Run kRuns[] = {{'A', 0, 26}, {'a', 26, 26}, {'0', 52, 10}, {'+', 62, 1}, {'/', 63, 1}};

// All ones if 0 <= offset < length.
int mask_within(int offset, int length) { return (~offset & (offset - length)) >> 31; }

uint8_t character_of(int value) {
  int character = 0;
  for (const Run& run : kRuns) {
    const int offset = value - run.first_value;
    character |= mask_within(offset, run.length) & (run.first_character + offset);
  }
  return character;
}

// -1 outside the alphabet.
int value_of(int character) {
  int value = -1;
  for (const Run& run : kRuns) {
    const int offset = character - run.first_character;
    value += mask_within(offset, run.length) & (run.first_value + offset + 1);
  }
  return value;
}

}  // namespace

void append_base64(SecretBytes& text, ByteView bytes) {
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const size_t count = std::min<size_t>(3, bytes.size() - at);
    uint32_t group = 0;
    for (size_t i = 0; i < count; ++i) group |= bytes[at + i] << (16 - 8 * i);
    for (size_t i = 0; i < 4; ++i) {
      text.push_back(i <= count ? character_of(group >> (18 - 6 * i) & 63) : '=');
    }
  }
}

bool decode_base64(ByteView text, SecretBytes& bytes) {
  bytes.clear();
  if (text.size() % 4 != 0) return false;
  size_t length = text.size();
  while (length != 0 && length + 2 > text.size() && text[length - 1] == '=') --length;
  int bad = 0;
  uint32_t bits = 0, held = 0;
  for (const uint8_t character : text.slice(0, length)) {
    const int value = value_of(character);
    bad |= value >> 31;
    bits = bits << 6 | (value & 63);
    held += 6;
    if (held >= 8) {
      held -= 8;
      bytes.push_back(bits >> held);
    }
  }
  return (bad | (bits & ((1U << held) - 1))) == 0;
}

}  // namespace pqaccel
