#include "host/scheme/ml_dsa/form.hpp"

#include "host/base/text.hpp"
#include "host/scheme/sponge.hpp"

namespace pqaccel {
namespace {

constexpr size_t kMaxContextBytes = 255;

std::string wrong_mu(const std::string& found) {
  return join("an external mu has ", kMessageDigestBytes, " bytes, and this message has ", found);
}

std::string long_context(size_t bytes) {
  return join("a context has at most ", kMaxContextBytes, " bytes, not ", bytes);
}

}  // namespace

MlDsaForm::MlDsaForm(const SignatureForm& form)
    : is_mu_(form.external_mu), deterministic_(form.deterministic) {
  if (form.external_mu || form.internal) {
    if (form.context.empty() && form.pre_hash.empty()) return;
    throw InputError(join(is_mu_ ? "an external mu" : "a message of the internal form",
                          " already covers the context and any pre-hash; give neither with it"));
  }
  if (form.context.size() > kMaxContextBytes) throw InputError(long_context(form.context.size()));
  if (!form.pre_hash.empty()) pre_hash_.emplace(form.pre_hash);
  header_ = header_for(form.context);
}

SecretBytes MlDsaForm::header_for(ByteView context) const {
  SecretBytes header = {pre_hash_.has_value(), static_cast<uint8_t>(context.size())};
  append(header, context);
  if (pre_hash_) append(header, pre_hash_->oid());
  return header;
}

bool MlDsaForm::accepts(Item& item) const {
  if (item[Field::kContext].size() > kMaxContextBytes) {
    item.error = long_context(item[Field::kContext].size());
    return false;
  }
  const size_t bytes = item[Field::kMessage].size();
  if (header_.empty() && !item[Field::kContext].empty()) {
    item.error = "an external mu already covers the context; give none with it";
    return false;
  }
  if (!is_mu_ || bytes == kMessageDigestBytes) return true;
  item.error = wrong_mu(join(bytes));
  return false;
}

std::vector<MessageBody> MlDsaForm::bodies(const Items& items,
                                           std::vector<SecretBytes>& storage) const {
  std::vector<MessageBody> result = bodies_of(items);
  for (size_t i = 0; i < items.size(); ++i) {
    MessageBody& body = result[i];
    const SecretBytes& context = (*items[i])[Field::kContext];
    body.header = context.empty() ? header_ : storage.emplace_back(header_for(context));
    if (pre_hash_ && !body.is_digest) {
      body.bytes = storage.emplace_back(pre_hash_->digest(body.bytes));
    }
    body.is_digest = is_mu_ || (body.is_digest && !pre_hash_);
  }
  return result;
}

void MlDsaForm::digest_message(Executor& executor, ByteView key_digest, Input& input,
                               Item& item) const {
  if (is_mu_) {
    item.error = wrong_mu("far more");
  } else if (pre_hash_) {
    item[Field::kMessage] = pre_hash_->digest(input);
  } else {
    SecretBytes prefix = secret_copy(key_digest);
    append(prefix, item[Field::kContext].empty() ? header_ : header_for(item[Field::kContext]));
    item[Field::kMessage] = hash_stream(executor, kShake256, prefix, input, kMessageDigestBytes);
  }
}

}  // namespace pqaccel
