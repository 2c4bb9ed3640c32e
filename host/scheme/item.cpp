#include "host/scheme/item.hpp"

#include "host/base/text.hpp"
#include "kernels/interface/launch.hpp"

namespace pqaccel {

std::string_view name_of(Field field) {
  constexpr std::string_view kNames[kFieldCount] = {
      "message", "signature", "ciphertext", "shared_secret", "public_key", "secret_key", "context"};
  return kNames[static_cast<size_t>(field)];
}

const std::vector<OpShape>& op_shapes() {
  using F = Field;
  static const std::vector<OpShape> shapes = {
      {Op::kKeygen, "keygen", {}, {F::kPublicKey, F::kSecretKey}, {}, true},
      {Op::kSign, "sign", {F::kMessage}, {F::kSignature}, F::kSecretKey, true},
      {Op::kVerify, "verify", {F::kMessage, F::kSignature}, {}, F::kPublicKey, false},
      {Op::kEncrypt, "encrypt", {F::kMessage}, {F::kCiphertext}, F::kPublicKey, true},
      {Op::kDecrypt, "decrypt", {F::kCiphertext}, {F::kMessage}, F::kSecretKey, false},
      {Op::kEncaps, "encaps", {}, {F::kCiphertext, F::kSharedSecret}, F::kPublicKey, true},
      {Op::kDecaps, "decaps", {F::kCiphertext}, {F::kSharedSecret}, F::kSecretKey, false},
  };
  return shapes;
}

Op op_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const OpShape& shape : op_shapes()) names.push_back(shape.name);
  return static_cast<Op>(choose("operation", name, names));
}

void Item::reset(uint64_t new_index) {
  constexpr size_t kKeptBytes = 16 << 10;
  index = new_index;
  for (SecretBytes& field : fields) {
    if (field.capacity() > kKeptBytes) field = SecretBytes();
    field.clear();
  }
  message_is_digest = valid = false;
  error.clear();
  read_message = nullptr;
  expanded_key = nullptr;
}

Items with_length(const Items& items, Field field, size_t bytes, std::string_view what) {
  return select(items, [&](Item& item) {
    const size_t size = item[field].size();
    if (size != bytes) item.error = join("a ", what, " has ", bytes, " bytes, not ", size);
    return size == bytes;
  });
}

void require_finished(uint32_t status, const std::string& kernel) {
  if (status != layout::kOk) {
    throw DeviceError(join(kernel, " gave up on an item; run pqaccel selftest on this device"));
  }
}

}  // namespace pqaccel
