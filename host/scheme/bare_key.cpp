#include "host/scheme/bare_key.hpp"

#include "host/base/text.hpp"

namespace pqaccel {
namespace {

// The scheme that has a key of this length, or null.
const Scheme* scheme_by_length(size_t bytes, const Scheme* named) {
  for (const auto& scheme : all_schemes()) {
    const SchemeInfo& info = scheme->info();
    if (named != nullptr ? named != scheme.get() : !info.standard) continue;
    if (bytes == info.public_key_bytes || (named != nullptr && bytes == info.secret_key_bytes) ||
        (info.standard && bytes == info.standard->expanded_key_bytes)) {
      return scheme.get();
    }
  }
  return nullptr;
}

}  // namespace

bool is_bare_key(ByteView bytes, const Scheme* scheme) {
  if (scheme_by_length(bytes.size(), scheme) == nullptr) return false;
  const size_t length = bytes.size() - 4;
  const uint8_t der[] = {0x30, 0x82, static_cast<uint8_t>(length >> 8),
                         static_cast<uint8_t>(length)};
  return !equal(bytes.slice(0, sizeof der), der);
}

RawKey read_bare_key(ByteView bytes, const Scheme* scheme) {
  const Scheme* found = scheme_by_length(bytes.size(), scheme);
  if (found == nullptr) throw no_bare_key(bytes.size(), scheme);
  const bool is_public = bytes.size() == found->info().public_key_bytes;
  return checked_key(*found, is_public ? Field::kPublicKey : Field::kSecretKey, bytes);
}

InputError no_bare_key(size_t bytes, const Scheme* scheme) {
  const std::string start = join("it holds no key (no BEGIN line, and its ", bytes, " bytes are ");
  if (scheme != nullptr) return InputError{join(start, "no raw key of ", scheme->name(), ")")};
  return InputError{join(start, "no raw key of ML-KEM or ML-DSA); for a seed or another scheme's ",
                         "raw key, give --scheme, or in Python use Key.from_raw")};
}

}  // namespace pqaccel
