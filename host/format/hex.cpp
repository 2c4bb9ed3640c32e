#include "host/format/hex.hpp"

namespace pqaccel {
namespace {

// Both loops are byte arithmetic with masks, which compilers turn into vector code.
uint8_t mask_if(bool condition) { return -static_cast<uint8_t>(condition); }

uint8_t digit_of(uint8_t nibble) { return nibble + '0' + (mask_if(nibble > 9) & ('a' - '9' - 1)); }

uint8_t nibble_of(uint8_t digit, uint8_t& bad) {
  const uint8_t number = digit - '0';
  const uint8_t letter = (digit | 0x20) - 'a';
  const uint8_t is_number = mask_if(number < 10), is_letter = mask_if(letter < 6);
  bad |= ~(is_number | is_letter);
  return (is_number & number) | (is_letter & (letter + 10));
}

void encode(const uint8_t* __restrict bytes, size_t count, uint8_t* __restrict text) {
  for (size_t i = 0; i < count; ++i) {
    text[2 * i] = digit_of(bytes[i] >> 4);
    text[2 * i + 1] = digit_of(bytes[i] & 15);
  }
}

bool decode(const uint8_t* __restrict text, size_t count, uint8_t* __restrict bytes) {
  uint8_t bad = 0;
  for (size_t i = 0; i < count; ++i) {
    const uint8_t high = nibble_of(text[2 * i], bad);
    bytes[i] = high << 4 | nibble_of(text[2 * i + 1], bad);
  }
  return bad == 0;
}

}  // namespace

void append_hex(SecretBytes& text, ByteView bytes) {
  const size_t size = text.size();
  text.resize(size + 2 * bytes.size());
  encode(bytes.data(), bytes.size(), text.data() + size);
}

std::string to_hex(ByteView bytes) {
  SecretBytes text;
  append_hex(text, bytes);
  return std::string(ByteView(text).text());
}

const char* decode_hex(std::string_view text, SecretBytes& bytes) {
  // No valid digit is an x, so this branch tells nothing about valid text.
  if (text.size() >= 2 && (text[1] | 0x20) == 'x' && text[0] == '0') text.remove_prefix(2);
  bytes.resize(text.size() / 2);
  uint8_t bad_last = 0;
  if (text.size() % 2 != 0) nibble_of(text.back(), bad_last);
  if (!decode(ByteView(text).data(), bytes.size(), bytes.data()) || bad_last != 0) {
    return "is not hex (only 0-9 and a-f, with no spaces)";
  }
  return text.size() % 2 != 0 ? "has an odd number of hex digits" : nullptr;
}

}  // namespace pqaccel
