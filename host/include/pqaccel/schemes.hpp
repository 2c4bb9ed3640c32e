// The schemes, and their operations.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "pqaccel/bytes.hpp"

namespace pqaccel {

enum class Op { kKeygen, kSign, kVerify, kEncrypt, kDecrypt, kEncaps, kDecaps };
constexpr size_t kOpCount = 7;

// What FIPS 204 lets a signer choose. Other schemes take only the default.
struct SignatureForm {
  Bytes context = {};
  std::string pre_hash = {};  // "SHA2-512", for example; empty for the pure form
  bool external_mu = false;   // the message is the 64-byte value μ, computed elsewhere
  bool deterministic = false;
  bool internal = false;  // the message is M′, with no prefix added; for test vectors

  bool is_default() const {
    return context.empty() && pre_hash.empty() && !external_mu && !deterministic && !internal;
  }
};

constexpr size_t kSharedSecretBytes = 32;

// A scheme that NIST standardised keeps its keys as SPKI and PKCS#8, and its signatures raw. Its
// secret key is a seed (SchemeInfo::secret_key_bytes) or the standard's expanded key.
struct StandardForm {
  std::array<uint8_t, 2> oid_arcs;  // after 2.16.840.1.101.3.4
  size_t expanded_key_bytes;
};

struct SchemeInfo {
  std::string name;
  std::string family;  // the xclbin that holds its kernels
  std::vector<Op> ops;
  size_t public_key_bytes, secret_key_bytes;
  size_t output_bytes;                    // of a signature or a ciphertext
  unsigned classical_bits, quantum_bits;  // core-SVP, against the primal attack
  unsigned claimed_bits;                  // by its authors; 0 if they claim none
  bool research_grade;
  std::vector<std::pair<std::string, double>> parameters;
  std::optional<StandardForm> standard = {};

  bool offers(Op op) const;
  bool takes_context(Op op) const { return standard && (op == Op::kSign || op == Op::kVerify); }

  // What whoever makes or uses a key must be told, if it is research-grade; otherwise empty.
  std::string caution() const;
};

// They last as long as the library. A name may be in any letter case.
std::vector<const SchemeInfo*> scheme_infos();
const SchemeInfo& scheme_info(std::string_view name);

// A raw signature as the contents of its file, and back. `name` is for messages.
Bytes serialize_signature(std::string_view scheme, ByteView signature);
Bytes parse_signature(std::string_view scheme, ByteView file,
                      const std::string& name = "the signature");

}  // namespace pqaccel
