#include "host/format/json_text.hpp"

#include "host/format/hex.hpp"

namespace pqaccel {

std::string json_string(std::string_view text) {
  std::string json = "\"";
  for (const char character : text) {
    if (static_cast<uint8_t>(character) < ' ') {
      json += "\\u00" + to_hex(bytes_of(character));
    } else {
      if (character == '"' || character == '\\') json += '\\';
      json += character;
    }
  }
  return json + '"';
}

}  // namespace pqaccel
