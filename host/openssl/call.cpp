#include "host/openssl/call.hpp"

#include "host/base/bytes.hpp"
#include "pqaccel/batch.hpp"
#include "pqaccel/single.hpp"

namespace pqaccel::openssl {
namespace {

SignatureForm form_of(Op op) {
  SignatureForm form;
  form.external_mu = op == Op::kSign || op == Op::kVerify;
  return form;
}

}  // namespace

bool Call::can_join(const Call& other) const {
  return op == other.op && &key.info() == &other.key.info() &&
         (op != Op::kSign || key == other.key);
}

void run_alone(Call& call) {
  if (call.op == Op::kVerify) {
    call.valid = single::verify(call.key, call.mu, call.sent, form_of(call.op));
    return;
  }
  call.sent.resize(call.key.info().output_bytes);
  if (call.op == Op::kSign) return single::sign(call.key, call.mu, call.sent, form_of(call.op));
  call.secret.resize(kSharedSecretBytes);
  if (call.op == Op::kEncaps) return single::encaps(call.key, call.sent, call.secret);
  single::decaps(call.key, call.sent, call.secret);
}

void run_together(Accelerator& accelerator, const std::vector<Call*>& calls) {
  const Call& first = *calls.front();
  const Op op = first.op;
  const bool is_kem = op == Op::kEncaps || op == Op::kDecaps;
  const bool sends = op == Op::kSign || op == Op::kEncaps;
  const Field sent = is_kem ? Field::kCiphertext : Field::kSignature;
  std::vector<Key> keys;
  for (const Call* call : calls) keys.push_back(call->key);
  accelerator.run_each(
      {op, op == Op::kSign ? Keys(first.key) : Keys(keys), {}, calls.size(), form_of(op)},
      [&](Item& item) {
        const Call& call = *calls[item.index];
        if (!is_kem) assign(item[Field::kMessage], call.mu);
        if (!sends) assign(item[sent], call.sent);
      },
      [&](Item& item) {
        Call& call = *calls[item.index];
        if (sends) assign(call.sent, item[sent]);
        if (is_kem) assign(call.secret, item[Field::kSharedSecret]);
        call.valid = item.valid;
      });
}

}  // namespace pqaccel::openssl
