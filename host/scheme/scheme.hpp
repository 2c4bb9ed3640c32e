// What a scheme gives the rest of the host. Adding one is a file here and a row in registry.cpp.
#pragma once

#include <memory>

#include "host/io/input.hpp"
#include "host/scheme/item.hpp"

namespace pqaccel {

class Scheme;

// A key as its scheme encodes it, already accepted by Scheme::check_key.
struct RawKey {
  const Scheme* scheme;
  Field kind;  // kPublicKey or kSecretKey
  SecretBytes bytes;
};

// One operation of one scheme, with its key prepared. Several threads may use it at once.
class Operation {
 public:
  virtual ~Operation() = default;

  // The job that does most of the work, which sizes the batches.
  virtual const Job& main_job() const = 0;

  // Fills each item's results or its error. The items come with coins and without errors.
  virtual void apply(Executor& executor, const Items& items) const = 0;

  // Reads a message of any length into the item in constant memory: a long one as its digest.
  void read_message(Executor& executor, Input& input, Item& item) const;

 protected:
  // Signature schemes only: sets the item's message to the digest of `input`.
  virtual void digest_message(Executor& executor, Input& input, Item& item) const;
};

// What FIPS 204 lets a signer choose. Other schemes take only the default.
struct SignatureForm {
  enum class Input {
    kMessage,
    kMu,        // the message is the 64-byte value μ, computed elsewhere
    kInternal,  // the message is M′, with no prefix added; for test vectors
  };

  Input input = Input::kMessage;
  Bytes context;
  std::string pre_hash;  // "SHA2-512", for example; empty for the pure form
  bool deterministic = false;

  bool is_default() const {
    return input == Input::kMessage && context.empty() && pre_hash.empty() && !deterministic;
  }
};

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
};

class Scheme {
 public:
  virtual ~Scheme() = default;

  const SchemeInfo& info() const { return info_; }
  const std::string& name() const { return info_.name; }
  bool offers(Op op) const;

  // What whoever makes or uses a key must be told about a research-grade scheme; empty for the
  // others.
  std::string caution() const;

  // The kernel that does `op`, without the interface version. Schemes may share one.
  virtual std::string kernel_for(Op op) const;

  // Throws an InputError that says what is wrong with the key.
  virtual void check_key(Field kind, ByteView bytes) const;

  virtual RawKey public_key_of(Executor& executor, const RawKey& secret_key) const = 0;

  // `op` is offered, and `key` is of the kind that it takes. Without a key, each item brings its
  // own, unchecked. `executor` may be used to expand the key.
  virtual std::unique_ptr<Operation> prepare(Executor& executor, Op op,
                                             const RawKey* key) const = 0;

  // prepare() for signing or verification in any form. One that the scheme lacks is an InputError.
  virtual std::unique_ptr<Operation> prepare_form(Executor& executor, Op op, const RawKey* key,
                                                  const SignatureForm& form) const;

  // Standard schemes only: the expanded secret key of a seed.
  virtual SecretBytes expanded_key(Executor& executor, ByteView seed) const;

 protected:
  explicit Scheme(SchemeInfo info) : info_(std::move(info)) {}

 private:
  SchemeInfo info_;
};

using SchemeList = std::vector<std::unique_ptr<const Scheme>>;
const SchemeList& all_schemes();

// In any letter case. An unknown name is an InputError that lists the known ones.
const Scheme& find_scheme(std::string_view name);

// The scheme that encrypts raw blocks in a KEM's ring, under keys of its own, or null.
constexpr const char* kRawSuffix = "-raw";
const Scheme* raw_scheme_of(const Scheme& kem);

RawKey checked_key(const Scheme& scheme, Field kind, ByteView bytes);

// A job whose shared block and records are structs of kernels/interface/.
template <typename In, typename Out, typename Shared>
Job make_job(std::string kernel, const Shared& shared, uint64_t work, model::RecordFunction model) {
  return {std::move(kernel), secret_copy(bytes_of(shared)), sizeof(In), sizeof(Out), work,
          std::move(model)};
}

}  // namespace pqaccel
