// SPKI and PKCS#8 in DER. OpenSSL's own decoders undo PEM and encryption first.
#include <openssl/core_names.h>
#include <openssl/core_object.h>

#include "host/format/key_info.hpp"
#include "host/format/pem.hpp"
#include "host/openssl/key_object.hpp"
#include "host/openssl/params.hpp"

namespace pqaccel::openssl {
namespace {

struct Decoding {
  Provider* provider;
  size_t index;
  bool secret;
};

// One SEQUENCE of under 64 KiB, and nothing after it. The longest key has under 8 KiB.
bool read_sequence(const Core& core, OSSL_CORE_BIO* in, SecretBytes& der) {
  if (!core.read(in, 2, der) || der[0] != 0x30) return false;
  if (der[1] < 0x80) return core.read(in, der[1], der);
  const size_t length_bytes = der[1] - 0x80;
  if (length_bytes < 1 || length_bytes > 2 || !core.read(in, length_bytes, der)) return false;
  return core.read(in, length_bytes == 1 ? der[2] : der[2] << 8 | der[3], der);
}

// Nothing if it is another decoder's to read. A damaged key of this algorithm is an InputError.
std::optional<Key> key_in(const Decoding& self, const SecretBytes& der) {
  const Algorithm& algorithm = algorithms()[self.index];
  std::optional<KeyInfo> info;
  try {
    info = read_key_info(der);
  } catch (const InputError&) {
    return std::nullopt;
  }
  if (!info || info->algorithm != algorithm.oid || info->secret_key.has_value() != self.secret) {
    return std::nullopt;
  }
  if (info->has_parameters) throw InputError("the key's algorithm must have no parameters");
  if (!self.secret) return Key::from_raw(algorithm.scheme->name, *info->public_key);
  return Key::parse_with(write_pem({"PRIVATE KEY", {}, der}), {});  // bare DER could pass for raw
}

// Success without a key lets the next decoder try.
int decode_key(void* context, OSSL_CORE_BIO* in, int /*selection*/, OSSL_CALLBACK* callback,
               void* argument, OSSL_PASSPHRASE_CALLBACK* /*ask*/, void* /*ask_argument*/) {
  return with<Decoding>(context, [&](const Decoding& self) {
    SecretBytes der;
    if (!read_sequence(self.provider->core, in, der)) return 1;
    const KeyObject key{self.provider, self.index, key_in(self, der)};
    if (!key.lattice) return 1;
    int type = OSSL_OBJECT_PKEY;
    const OSSL_PARAM params[] = {OSSL_PARAM_construct_int(OSSL_OBJECT_PARAM_TYPE, &type),
                                 text_param(OSSL_OBJECT_PARAM_DATA_TYPE, key.algorithm().name),
                                 bytes_param(OSSL_OBJECT_PARAM_REFERENCE, bytes_of(key)),
                                 OSSL_PARAM_END};
    return callback(params, argument);
  });
}

// For another provider's key manager.
int export_decoded(void* /*context*/, const void* reference, size_t size, OSSL_CALLBACK* callback,
                   void* argument) {
  if (size != sizeof(KeyObject)) return 0;
  return with<KeyObject>(reference, [&](const KeyObject& key) {
    return key.export_to(OSSL_KEYMGMT_SELECT_ALL, callback, argument);
  });
}

template <bool kSecret>
struct Decoders {
  template <size_t kIndex>
  struct Of {
    static const OSSL_DISPATCH* functions() {
      static const OSSL_DISPATCH all[] = {
          entry<OSSL_FUNC_decoder_newctx_fn>(OSSL_FUNC_DECODER_NEWCTX,
                                             new_context<Decoding, kIndex, kSecret>),
          entry<OSSL_FUNC_decoder_freectx_fn>(OSSL_FUNC_DECODER_FREECTX, free_context<Decoding>),
          entry<OSSL_FUNC_decoder_does_selection_fn>(OSSL_FUNC_DECODER_DOES_SELECTION,
                                                     suits_selection<kSecret>),
          entry<OSSL_FUNC_decoder_decode_fn>(OSSL_FUNC_DECODER_DECODE, decode_key),
          entry<OSSL_FUNC_decoder_export_object_fn>(OSSL_FUNC_DECODER_EXPORT_OBJECT,
                                                    export_decoded),
          {}};
      return all;
    }
  };
};

}  // namespace

void add_decoders(size_t algorithm, std::vector<OSSL_ALGORITHM>& list) {
  const char* names = algorithms()[algorithm].all_names.c_str();
  list.push_back({names, "provider=pqaccel,input=der,structure=PrivateKeyInfo",
                  functions_at<Decoders<true>::Of>(algorithm), nullptr});
  list.push_back({names, "provider=pqaccel,input=der,structure=SubjectPublicKeyInfo",
                  functions_at<Decoders<false>::Of>(algorithm), nullptr});
}

}  // namespace pqaccel::openssl
