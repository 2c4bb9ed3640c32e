#include "host/format/bare_bytes.hpp"

#include "host/format/base64.hpp"
#include "host/format/hex.hpp"
#include "host/io/line_reader.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel {

bool looks_random(ByteView file) {
  size_t high = 0, control = 0;
  for (const uint32_t byte : file) {
    high += byte >> 7;
    control += ((byte - 0x20) & (0x0d - byte)) >> 31;  // 18 values in 256
  }
  return high >= file.size() / 8 && control >= file.size() / 128;
}

std::optional<SecretBytes> decode_bare_text(ByteView file) {
  MemoryInput input(file, "the text");
  LineReader lines(input, SIZE_MAX);
  SecretBytes digits, bytes;
  try {
    for (std::string_view line; lines.next(line);) {
      for (const char letter : line) {
        if (letter != ' ' && letter != '\t') digits.push_back(letter);
      }
    }
  } catch (const InputError&) {
    return std::nullopt;  // it is not text
  }
  if (digits.empty()) return std::nullopt;
  if (decode_hex(ByteView(digits).text(), bytes) == nullptr) return bytes;
  while (digits.size() % 4 != 0) digits.push_back('=');
  if (decode_base64(digits, bytes)) return bytes;
  return std::nullopt;
}

}  // namespace pqaccel
