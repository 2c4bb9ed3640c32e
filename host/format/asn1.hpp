// Ownership and DER for OpenSSL's ASN.1 types.
#pragma once

#include <openssl/asn1.h>
#include <openssl/err.h>

#include <memory>
#include <new>

#include "host/base/bytes.hpp"

namespace pqaccel::asn1 {

struct Free {
  const ASN1_ITEM* item;
  void operator()(void* value) const { ASN1_item_free(static_cast<ASN1_VALUE*>(value), item); }
};

template <typename Type>
using Owned = std::unique_ptr<Type, Free>;

// Building a value fails only for want of memory.
inline void require(bool built) {
  if (!built) throw std::bad_alloc();
}

template <typename Type>
Owned<Type> make(const ASN1_ITEM* item) {
  Owned<Type> value(reinterpret_cast<Type*>(ASN1_item_new(item)), {item});
  require(value != nullptr);
  return value;
}

// Null unless all of `der` is one such item.
template <typename Type>
Owned<Type> decode(const ASN1_ITEM* item, ByteView der) {
  const uint8_t* next = der.data();
  Owned<Type> value(reinterpret_cast<Type*>(ASN1_item_d2i(nullptr, &next, der.size(), item)),
                    {item});
  if (next != der.end()) value.reset();
  return value;
}

inline SecretBytes encode(const ASN1_ITEM* item, const void* value) {
  const auto* plain = static_cast<const ASN1_VALUE*>(value);
  const int size = ASN1_item_i2d(plain, nullptr, item);
  require(size > 0);
  SecretBytes der(size);
  uint8_t* next = der.data();
  ASN1_item_i2d(plain, &next, item);
  return der;
}

inline ByteView view(const ASN1_STRING* string) {
  return {ASN1_STRING_get0_data(string), static_cast<size_t>(ASN1_STRING_length(string))};
}

// Leaves the thread's queue of OpenSSL errors as the program that called us had it.
struct ErrorScope {
  ErrorScope() { ERR_set_mark(); }
  ErrorScope(const ErrorScope&) = delete;
  ErrorScope& operator=(const ErrorScope&) = delete;
  ~ErrorScope() { ERR_pop_to_mark(); }
};

}  // namespace pqaccel::asn1
