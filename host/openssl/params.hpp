// OSSL_PARAM lists and output buffers. A value of the wrong type or size is an InputError.
#pragma once

#include <openssl/params.h>

#include <optional>

#include "host/base/bytes.hpp"
#include "host/base/text.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel::openssl {

inline void require_param(bool fits, const char* name) {
  if (!fits) throw InputError(join("the parameter ", name, " has the wrong type or size"));
}

inline std::optional<ByteView> bytes_in(const OSSL_PARAM* params, const char* name) {
  const OSSL_PARAM* param = OSSL_PARAM_locate_const(params, name);
  if (param == nullptr) return std::nullopt;
  require_param(param->data_type == OSSL_PARAM_OCTET_STRING &&
                    (param->data != nullptr || param->data_size == 0),
                name);
  return ByteView(param->data, param->data_size);
}

// These two leave `value` alone if the parameter is absent.
inline void read_bytes(const OSSL_PARAM* params, const char* name, size_t size,
                       SecretBytes& value) {
  const std::optional<ByteView> given = bytes_in(params, name);
  if (!given) return;
  if (given->size() != size) {
    throw InputError(join("the parameter ", name, " needs ", size, " bytes, not ", given->size()));
  }
  assign(value, *given);
}

inline void read_flag(const OSSL_PARAM* params, const char* name, bool& value) {
  const OSSL_PARAM* param = OSSL_PARAM_locate_const(params, name);
  if (param == nullptr) return;
  int number = 0;
  require_param(OSSL_PARAM_get_int(param, &number), name);
  value = number != 0;
}

// `make` runs only if the parameter is asked for.
template <typename Make>
void answer_bytes(OSSL_PARAM* params, const char* name, Make&& make) {
  OSSL_PARAM* param = OSSL_PARAM_locate(params, name);
  if (param == nullptr) return;
  const auto bytes = make();
  require_param(OSSL_PARAM_set_octet_string(param, bytes.data(), bytes.size()), name);
}

inline void answer_number(OSSL_PARAM* params, const char* name, uint64_t value) {
  OSSL_PARAM* param = OSSL_PARAM_locate(params, name);
  require_param(param == nullptr || OSSL_PARAM_set_uint64(param, value), name);
}

// These two point at their values, for a list that is only read.
inline OSSL_PARAM bytes_param(const char* name, ByteView bytes) {
  return OSSL_PARAM_construct_octet_string(name, const_cast<uint8_t*>(bytes.data()), bytes.size());
}

inline OSSL_PARAM text_param(const char* name, const std::string& text) {
  return OSSL_PARAM_construct_utf8_string(name, const_cast<char*>(text.c_str()), text.size());
}

// For a list of the parameters that exist.
constexpr OSSL_PARAM known(const char* name, unsigned type = OSSL_PARAM_OCTET_STRING) {
  return {name, type, nullptr, type == OSSL_PARAM_INTEGER ? sizeof(int) : 0, OSSL_PARAM_UNMODIFIED};
}

inline void require_room(size_t room, size_t bytes, const char* what) {
  if (room < bytes) throw InputError(join(what, " needs ", bytes, " bytes of room, not ", room));
}

// `size` may be null.
inline void give(ByteView bytes, uint8_t* out, size_t* size) {
  std::memcpy(out, bytes.data(), bytes.size());
  if (size != nullptr) *size = bytes.size();
}

}  // namespace pqaccel::openssl
