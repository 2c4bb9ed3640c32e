#include "host/cli/signature_form.hpp"

#include "host/base/text.hpp"
#include "host/format/hex.hpp"

namespace pqaccel::cli {

void SignatureFormOptions::declare(Arguments& arguments, bool signs) {
  arguments.option("--context", "TEXT", context_, "ML-DSA: the context string, up to 255 bytes");
  arguments.option("--context-hex", "HEX", context_hex_, "ML-DSA: the same, in hex");
  arguments.option("--pre-hash", "NAME", pre_hash_,
                   "ML-DSA: HashML-DSA, with SHA2-512 for example");
  arguments.flag("--external-mu", external_mu_, "ML-DSA: each message is the 64-byte value mu");
  if (signs) arguments.flag("--deterministic", deterministic_, "ML-DSA: sign without randomness");
}

SignatureForm SignatureFormOptions::form() const {
  if (context_ && context_hex_) throw InputError("give --context or --context-hex, not both");
  if (external_mu_ && (context_ || context_hex_ || pre_hash_)) {
    throw InputError("mu already includes any context and pre-hash; give --external-mu alone");
  }
  if (pre_hash_ == "") throw InputError("--pre-hash needs a name, such as SHA2-512");
  SecretBytes context = secret_copy(context_.value_or(""));
  if (const char* problem = context_hex_ ? decode_hex(*context_hex_, context) : nullptr) {
    throw InputError(join("--context-hex ", problem));
  }
  return {Bytes(context.begin(), context.end()), pre_hash_.value_or(""), external_mu_,
          deterministic_};
}

const char* SignatureFormOptions::context_option() const {
  if (context_) return "--context";
  if (context_hex_) return "--context-hex";
  return external_mu_ ? "--external-mu" : nullptr;
}

}  // namespace pqaccel::cli
