#pragma once

#include "host/scheme/scheme.hpp"

namespace pqaccel {

// A key with what the CPU has expanded from it. Several threads may use it at once.
class KeptKey : public RawKey {
 public:
  // `expanded` is what a secret key's seed gives, if that is known already.
  explicit KeptKey(RawKey key, SecretBytes expanded = {})
      : RawKey(std::move(key)), expanded_(std::move(expanded)) {}

  ~KeptKey() { take_checked(); }

  // Scheme::check_key, whose work the key's first use may take over. Call it once, before any use.
  void check();

  // Of a secret key. It is `known`, or else computed.
  const std::shared_ptr<const KeptKey>& public_half(
      std::shared_ptr<const KeptKey> known = {}) const;

  // `op` is offered, and takes this key or its public half.
  const Operation& operation(Op op) const;

 private:
  std::unique_ptr<Operation> take_checked() const;

  SecretBytes expanded_;
  mutable std::atomic<Operation*> checked_{nullptr};
  Lazy<std::shared_ptr<const KeptKey>> public_half_;
  Lazy<Operation> operations_[kOpCount];
};

// Throws an InputError unless the scheme has the operation, the key serves it and the form suits
// it.
void require_possible(const Scheme& scheme, Op op, const RawKey* key, const SignatureForm& form);

}  // namespace pqaccel
