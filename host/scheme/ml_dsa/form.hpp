// A SignatureForm as FIPS 204 defines it: M' is a header and then the message or its pre-hash.
#pragma once

#include "host/scheme/pre_hash.hpp"
#include "host/scheme/record_messages.hpp"
#include "host/scheme/scheme.hpp"

namespace pqaccel {

class MlDsaForm {
 public:
  // Throws an InputError for choices that do not go together.
  explicit MlDsaForm(const SignatureForm& form);

  ByteView header() const { return header_; }
  bool is_deterministic() const { return deterministic_; }

  // Whether the item's message and context suit the form. If not, it sets the item's error.
  bool accepts(Item& item) const;

  // M' for each item. Pre-hashes, and the headers of items' own contexts, are kept in `storage`.
  std::vector<MessageBody> bodies(const Items& items, std::vector<SecretBytes>& storage) const;

  // Sets the item's message to mu, or to the pre-hash in that form, where it is the only digest.
  void digest_message(Executor& executor, ByteView key_digest, Input& input, Item& item) const;

 private:
  SecretBytes header_for(ByteView context) const;

  bool is_mu_, deterministic_;
  std::optional<PreHash> pre_hash_;
  SecretBytes header_;
};

}  // namespace pqaccel
