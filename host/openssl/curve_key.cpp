#include "host/openssl/curve_key.hpp"

#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/evp.h>

#include <algorithm>

#include "host/base/text.hpp"
#include "host/format/asn1.hpp"
#include "host/format/hex.hpp"
#include "host/openssl/own_crypto.hpp"

namespace pqaccel::openssl {
namespace {

// These make every X25519 secret zero. OpenSSL finds that out only when it derives one, and then
// libssl blames itself and not the peer.
bool has_small_order(ByteView point) {
  constexpr std::string_view kPoints[] = {
      "0000000000000000000000000000000000000000000000000000000000000000",
      "0100000000000000000000000000000000000000000000000000000000000000",
      "e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800",
      "5f9c95bca3508c24b1d0b1559c83ef5b04445cc4581c8e86d8224eddd09f1157",
      "ecffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
      "edffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
      "eeffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f"};
  Bytes masked(point.begin(), point.end());
  masked.back() &= 0x7f;  // X25519 ignores the top bit
  return std::count(std::begin(kPoints), std::end(kPoints), to_hex(masked)) != 0;
}

// Null unless the point is on the curve. `scalar` may be null.
EVP_PKEY* nist_key(const Curve& curve, ByteView point, const BIGNUM* scalar) {
  SecretBytes native(curve.secret_bytes);
  OSSL_PARAM params[] = {
      OSSL_PARAM_construct_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, const_cast<char*>(curve.group),
                                       0),
      OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PUB_KEY, const_cast<uint8_t*>(point.data()),
                                        point.size()),
      OSSL_PARAM_END, OSSL_PARAM_END};
  if (scalar != nullptr) {
    BN_bn2nativepad(scalar, native.data(), native.size());
    params[2] = OSSL_PARAM_construct_BN(OSSL_PKEY_PARAM_PRIV_KEY, native.data(), native.size());
  }
  const auto context =
      owned(EVP_PKEY_CTX_new_from_name(own_context(), "EC", nullptr), EVP_PKEY_CTX_free);
  require_openssl(context && EVP_PKEY_fromdata_init(context.get()) == 1, "import a curve's key");
  EVP_PKEY* key = nullptr;
  EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_KEYPAIR, params);
  return key;
}

}  // namespace

OSSL_LIB_CTX* own_context() {
  // Never freed: threads keep generators in it, and the program may have shut libcrypto down.
  static OSSL_LIB_CTX* const context = OSSL_LIB_CTX_new();
  require_openssl(context != nullptr, "make a library context");
  return context;
}

CurveKey::CurveKey(const Curve& curve, EVP_PKEY* key, ByteView point)
    : curve_(&curve), key_(key, EVP_PKEY_free), public_bytes_(point.begin(), point.end()) {
  require_openssl(key != nullptr, "make a curve's key");
  if (!point.empty()) return;
  public_bytes_.resize(curve.public_bytes);
  require_openssl(
      EVP_PKEY_get_octet_string_param(key, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, public_bytes_.data(),
                                      public_bytes_.size(), nullptr) == 1,
      "encode a curve's point");
}

CurveKey CurveKey::generate(const Curve& curve) {
  const asn1::ErrorScope errors;
  return {curve, curve.group != nullptr
                     ? EVP_PKEY_Q_keygen(own_context(), nullptr, "EC", curve.group)
                     : EVP_PKEY_Q_keygen(own_context(), nullptr, "X25519")};
}

CurveKey CurveKey::from_public(const Curve& curve, ByteView point) {
  const asn1::ErrorScope errors;
  if (curve.group == nullptr) {
    if (has_small_order(point)) throw InputError("the X25519 point has a small order");
    return {curve,
            EVP_PKEY_new_raw_public_key_ex(own_context(), "X25519", nullptr, point.data(),
                                           point.size()),
            point};
  }
  EVP_PKEY* key =
      point[0] == POINT_CONVERSION_UNCOMPRESSED ? nist_key(curve, point, nullptr) : nullptr;
  if (key == nullptr) throw InputError(join("it is not an uncompressed point of ", curve.group));
  return {curve, key, point};
}

CurveKey CurveKey::from_secret(const Curve& curve, ByteView scalar) {
  const asn1::ErrorScope errors;
  if (curve.group == nullptr) {
    return {curve, EVP_PKEY_new_raw_private_key_ex(own_context(), "X25519", nullptr, scalar.data(),
                                                   scalar.size())};
  }
  // OpenSSL 3.0 does not compute an imported key's point.
  const auto group =
      owned(EC_GROUP_new_by_curve_name_ex(own_context(), nullptr, EC_curve_nist2nid(curve.group)),
            EC_GROUP_free);
  const auto number = owned(BN_bin2bn(scalar.data(), scalar.size(), nullptr), BN_clear_free);
  require_openssl(group && number, "import a curve's key");
  BN_set_flags(number.get(), BN_FLG_CONSTTIME);
  if (BN_is_zero(number.get()) || BN_cmp(number.get(), EC_GROUP_get0_order(group.get())) >= 0) {
    throw InputError(join("the secret scalar is out of range for ", curve.group));
  }
  const auto point = owned(EC_POINT_new(group.get()), EC_POINT_free);
  Bytes encoded(curve.public_bytes);
  require_openssl(
      point && EC_POINT_mul(group.get(), point.get(), number.get(), nullptr, nullptr, nullptr) &&
          EC_POINT_point2oct(group.get(), point.get(), POINT_CONVERSION_UNCOMPRESSED,
                             encoded.data(), encoded.size(), nullptr),
      "compute a curve's point");
  return {curve, nist_key(curve, encoded, number.get()), encoded};
}

SecretBytes CurveKey::secret_bytes() const {
  const asn1::ErrorScope errors;
  SecretBytes bytes(curve_->secret_bytes);
  size_t size = bytes.size();
  if (curve_->group == nullptr) {
    require_openssl(EVP_PKEY_get_raw_private_key(key_.get(), bytes.data(), &size), "export a key");
    return bytes;
  }
  BIGNUM* scalar = nullptr;
  require_openssl(EVP_PKEY_get_bn_param(key_.get(), OSSL_PKEY_PARAM_PRIV_KEY, &scalar),
                  "export a key");
  BN_bn2binpad(owned(scalar, BN_clear_free).get(), bytes.data(), size);
  return bytes;
}

// The peer's point was checked when it came, and the NIST curves have no small subgroup.
SecretBytes CurveKey::agree(const CurveKey& peer) const {
  const asn1::ErrorScope errors;
  const auto context =
      owned(EVP_PKEY_CTX_new_from_pkey(own_context(), key_.get(), nullptr), EVP_PKEY_CTX_free);
  SecretBytes secret(curve_->secret_bytes);
  size_t size = secret.size();
  require_openssl(
      context && EVP_PKEY_derive_init(context.get()) == 1 &&
          EVP_PKEY_derive_set_peer_ex(context.get(), peer.key_.get(), /*validate_peer=*/0) == 1 &&
          EVP_PKEY_derive(context.get(), secret.data(), &size) == 1 && size == secret.size(),
      "derive the curve's secret");
  return secret;
}

}  // namespace pqaccel::openssl
