#include "host/openssl/algorithms.hpp"

#include "host/base/bytes.hpp"
#include "host/base/text.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel::openssl {
namespace {

constexpr Curve kX25519{nullptr, 32, 32, false};
constexpr Curve kP256{"P-256", 65, 32, true}, kP384{"P-384", 97, 48, true};

// `family` is "KEM" or "DSA".
Algorithm standard(const char* family, unsigned level, unsigned tls_code, unsigned category) {
  const std::string name = join("ML-", family, "-", level), plain = join("ML", family, level);
  const SchemeInfo& scheme = scheme_info(name);
  const bool signs = scheme.offers(Op::kSign);
  const std::string short_name = (signs ? "id-" : "id-alg-") + scheme.name;
  const auto [kind, number] = scheme.standard->oid_arcs;
  const std::string oid = join("2.16.840.1.101.3.4.", kind, ".", number);
  return {&scheme,
          nullptr,
          name,
          signs ? lower_case(plain) : plain,
          short_name,
          oid,
          join(name, ":", plain, ":", short_name, ":", oid),
          tls_code,
          signs ? static_cast<unsigned>(8 * scheme.public_key_bytes) : level,
          128 + 64 * ((category - 1) / 2),
          category};
}

Algorithm hybrid(const char* name, const Curve& curve, const Algorithm& kem, unsigned tls_code) {
  return {kem.scheme,        &curve,      name, name, {}, {}, name, tls_code, kem.bits,
          kem.security_bits, kem.category};
}

bool curve_comes_first(const Algorithm& algorithm) {
  return algorithm.curve != nullptr && algorithm.curve->comes_first;
}

}  // namespace

const std::array<Algorithm, kAlgorithmCount>& algorithms() {
  static const auto* const all = [] {
    const Algorithm kem_768 = standard("KEM", 768, 0x0201, 3);
    const Algorithm kem_1024 = standard("KEM", 1024, 0x0202, 5);
    return new std::array<Algorithm, kAlgorithmCount>{
        standard("KEM", 512, 0x0200, 1),
        kem_768,
        kem_1024,
        hybrid("X25519MLKEM768", kX25519, kem_768, 0x11EC),
        hybrid("SecP256r1MLKEM768", kP256, kem_768, 0x11EB),
        hybrid("SecP384r1MLKEM1024", kP384, kem_1024, 0x11ED),
        standard("DSA", 44, 0x0904, 2),
        standard("DSA", 65, 0x0905, 3),
        standard("DSA", 87, 0x0906, 5)};
  }();
  return *all;
}

Halves split(const Algorithm& algorithm, ByteView whole, size_t lattice_bytes, size_t curve_bytes,
             const char* what) {
  if (whole.size() != lattice_bytes + curve_bytes) {
    throw InputError(join("a ", what, " of ", algorithm.name, " has ", lattice_bytes + curve_bytes,
                          " bytes, not ", whole.size()));
  }
  if (curve_comes_first(algorithm)) {
    return {whole.slice(curve_bytes, lattice_bytes), whole.slice(0, curve_bytes)};
  }
  return {whole.slice(0, lattice_bytes), whole.slice(lattice_bytes, curve_bytes)};
}

SecretBytes joined(const Algorithm& algorithm, Halves halves) {
  const bool curve_first = curve_comes_first(algorithm);
  SecretBytes whole = secret_copy(curve_first ? halves.curve : halves.lattice);
  append(whole, curve_first ? halves.lattice : halves.curve);
  return whole;
}

}  // namespace pqaccel::openssl
