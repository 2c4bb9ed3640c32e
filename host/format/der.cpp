#include "host/format/der.hpp"

#include "pqaccel/error.hpp"

namespace pqaccel {
namespace {

InputError bad_der(const std::string& cause) {
  return InputError{"the key is damaged (" + cause + "); restore it from a copy"};
}

}  // namespace

SecretBytes der_element(DerTag tag, std::initializer_list<ByteView> parts) {
  size_t length = 0;
  for (const ByteView part : parts) length += part.size();
  SecretBytes element{static_cast<uint8_t>(tag)};
  if (length >= 0x80) element.push_back(length >= 0x100 ? 0x82 : 0x81);
  if (length >= 0x100) element.push_back(length >> 8);
  element.push_back(length & 0xff);
  for (const ByteView part : parts) append(element, part);
  return element;
}

ByteView DerReader::take(size_t count) {
  if (count > rest_.size()) throw bad_der("it is cut short");
  const ByteView taken = rest_.slice(0, count);
  rest_ = rest_.slice(count, rest_.size() - count);
  return taken;
}

ByteView DerReader::read(DerTag tag) {
  if (take(1)[0] != static_cast<uint8_t>(tag)) throw bad_der("it is not SPKI or PKCS#8");
  const uint8_t first = take(1)[0];
  if (first < 0x80) return take(first);
  size_t length = 0;
  if (first <= 0x82) {
    for (const uint8_t byte : take(first - 0x80)) length = length << 8 | byte;
  }
  if (length < (first == 0x81 ? 0x80U : 0x100U)) throw bad_der("a length is not in DER");
  return take(length);
}

ByteView DerReader::read_last(DerTag tag) {
  const ByteView contents = read(tag);
  if (!rest_.empty()) throw bad_der("other bytes follow it");
  return contents;
}

}  // namespace pqaccel
