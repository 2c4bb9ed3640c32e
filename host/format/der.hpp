// As much of ASN.1's DER as keys need: one-byte tags, and lengths below 2^16.
#pragma once

#include <initializer_list>

#include "host/base/bytes.hpp"

namespace pqaccel {

enum class DerTag : uint8_t {
  kInteger = 0x02,
  kBitString = 0x03,
  kOctetString = 0x04,
  kObjectId = 0x06,
  kSequence = 0x30,
  kImplicit0 = 0x80,
};

// One element that holds the parts, joined.
SecretBytes der_element(DerTag tag, std::initializer_list<ByteView> parts);

// Reads elements one after another. Anything unexpected is an InputError.
class DerReader {
 public:
  explicit DerReader(ByteView bytes) : rest_(bytes) {}

  bool next_is(DerTag tag) const { return !rest_.empty() && rest_[0] == static_cast<uint8_t>(tag); }

  // The next element's contents.
  ByteView read(DerTag tag);

  // The same, for an element that nothing may follow.
  ByteView read_last(DerTag tag);

 private:
  ByteView take(size_t count);

  ByteView rest_;
};

}  // namespace pqaccel
