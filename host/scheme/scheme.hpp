// What a scheme gives the rest of the host. Adding one is a file here and a row in registry.cpp.
#pragma once

#include <memory>

#include "host/base/lazy.hpp"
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

  // The same with another form of signature, and nothing expanded again; null if there is none.
  virtual std::unique_ptr<Operation> in_form(const SignatureForm& /*form*/) const { return {}; }

  // ML-DSA with one key only: tr, with which μ starts.
  virtual ByteView key_digest() const { return {}; }

 protected:
  // Signature schemes only: sets the item's message to the digest of `input`.
  virtual void digest_message(Executor& executor, Input& input, Item& item) const;
};

class Scheme {
 public:
  virtual ~Scheme() = default;

  const SchemeInfo& info() const { return info_; }
  const std::string& name() const { return info_.name; }
  bool offers(Op op) const { return info_.offers(op); }
  std::string caution() const { return info_.caution(); }

  // The kernel that does `op`, without the interface version. Schemes may share one.
  virtual std::string kernel_for(Op op) const;

  // Throws an InputError that says what is wrong with the key.
  virtual void check_key(Field kind, ByteView bytes) const;

  // The same. Where that takes all the work of preparing the key's one operation, it gives that
  // too.
  virtual std::unique_ptr<Operation> check_and_prepare(Field kind, ByteView bytes) const {
    check_key(kind, bytes);
    return nullptr;
  }

  virtual RawKey public_key_of(Executor& executor, const RawKey& secret_key) const = 0;

  // `op` is offered, and `key` is of the kind that it takes. Without a key, each item brings its
  // own, unchecked. `executor` may be used to expand the key.
  virtual std::unique_ptr<Operation> prepare(Executor& executor, Op op,
                                             const RawKey* key) const = 0;

  // These are for signing or verification in any form. One that the scheme lacks is an InputError.
  std::unique_ptr<Operation> prepare_form(Executor& executor, Op op, const RawKey* key,
                                          const SignatureForm& form) const;
  std::unique_ptr<Operation> in_form(const Operation& plain, const SignatureForm& form) const;

  // prepare() without a key, done once.
  const Operation& keyless(Op op) const;

  // Standard schemes only: the expanded secret key of a seed.
  virtual SecretBytes expanded_key(Executor& executor, ByteView seed) const;

 protected:
  explicit Scheme(SchemeInfo info) : info_(std::move(info)) {}

 private:
  SchemeInfo info_;
  Lazy<Operation> keyless_[kOpCount];
};

using SchemeList = std::vector<std::unique_ptr<const Scheme>>;
const SchemeList& all_schemes();

// In any letter case. An unknown name is an InputError that lists the known ones.
const Scheme& find_scheme(std::string_view name);

// The scheme that encrypts raw blocks in a KEM's ring, under keys of its own, or null.
constexpr const char* kRawSuffix = "-raw";
const Scheme* raw_scheme_of(const Scheme& kem);

RawKey checked_key(const Scheme& scheme, Field kind, ByteView bytes);

// The kernel of one parameter set: ml_kem_768_encaps for ml-kem-768.
std::string kernel_name(std::string_view scheme, Op op);

// A job whose shared block and records are structs of kernels/interface/.
template <typename In, typename Out, typename Shared>
Job make_job(std::string kernel, const Shared& shared, uint64_t work, model::RecordFunction model) {
  return {std::move(kernel), secret_copy(bytes_of(shared)), sizeof(In), sizeof(Out), work,
          std::move(model)};
}

}  // namespace pqaccel
