// The schemes' operations on vectors.
#include "host/api/state.hpp"
#include "host/base/text.hpp"
#include "host/sampler/keystream.hpp"
#include "host/sampler/sampler.hpp"
#include "host/scheme/polymul/polymul.hpp"
#include "host/scheme/pre_hash.hpp"

namespace pqaccel {
namespace {

using Column = std::vector<Bytes>;

// An operation with one input and one output.
template <typename Result = Bytes>
std::vector<Result> mapped(Accelerator& accelerator, Op op, Keys keys, const Column& inputs,
                           const SignatureForm& form = {}, const Column& contexts = {}) {
  const OpShape& shape = shape_of(op);
  std::vector<Result> results;
  results.reserve(inputs.size());
  const auto fill = [&](Item& item) {
    assign(item[shape.inputs[0]], inputs[item.index]);
    if (!contexts.empty()) assign(item[Field::kContext], contexts[item.index]);
  };
  accelerator.run_each({op, keys, {}, inputs.size(), form}, std::cref(fill), [&](Item& item) {
    const ByteView output = item[shape.outputs[0]];
    results.emplace_back(output.begin(), output.end());
  });
  return results;
}

void require_one_each(const Column& messages, const Column& others, const char* what) {
  if (messages.size() == others.size()) return;
  throw InputError(
      join(messages.size(), " messages came with ", others.size(), what, "; give one for each"));
}

void check_contexts(const Column& messages, const SignatureForm& form, const Column& contexts) {
  if (contexts.empty()) return;
  require_one_each(messages, contexts, " contexts");
  if (!form.context.empty()) throw InputError("give one context, or one for each item, not both");
}

template <typename Rows>
std::vector<std::string_view> names_in(const Rows& rows) {
  std::vector<std::string_view> names;
  for (const auto& row : rows) names.push_back(row.name);
  return names;
}

}  // namespace

std::vector<std::string_view> choices_of(std::string_view option) {
  const std::vector<std::string_view> choices[] = {backend_names(),   api_names(),
                                                   pre_hash_names(),  names_in(all_samplers()),
                                                   generator_names(), names_in(all_multipliers())};
  return choices[choose("option", option,
                        {"backend", "api", "pre-hash", "sampler", "prng", "multiplier"})];
}

Accelerator::Accelerator(Options options) {
  // These are made at first use, and a child forked in the midst of that would wait for ever.
  const ForkShield shield;
  all_schemes();
  all_samplers();
  all_multipliers();
  op_shapes();
  generator_names();
  check_options(options);
  state_ = std::make_unique<State>(std::move(options));
}
Accelerator::Accelerator(Accelerator&& other) noexcept = default;
Accelerator& Accelerator::operator=(Accelerator&& other) noexcept = default;
Accelerator::~Accelerator() = default;

KeyPair Accelerator::keygen(std::string_view scheme) { return std::move(keygen(scheme, 1)[0]); }

std::vector<KeyPair> Accelerator::keygen(std::string_view scheme, size_t count) {
  const SchemeInfo& info = scheme_info(scheme);
  std::vector<KeyPair> pairs;
  pairs.reserve(count);
  SecretBytes expanded;  // a lone key is about to be used
  run_each(
      {Op::kKeygen, {}, scheme, count},
      [&](Item& item) { item.expanded_key = count == 1 ? &expanded : nullptr; },
      [&](Item& item) { pairs.push_back(take_pair(info, item)); });
  return pairs;
}

Column Accelerator::sign_in(Keys key, const Column& messages, const SignatureForm& form,
                            const Column& contexts) {
  check_contexts(messages, form, contexts);
  return mapped(*this, Op::kSign, key, messages, form, contexts);
}

std::vector<bool> Accelerator::verify_in(Keys key, const Column& messages, const Column& signatures,
                                         const SignatureForm& form, const Column& contexts) {
  require_one_each(messages, signatures, " signatures");
  check_contexts(messages, form, contexts);
  const auto fill = [&](Item& item) {
    assign(item[Field::kMessage], messages[item.index]);
    assign(item[Field::kSignature], signatures[item.index]);
    if (!contexts.empty()) assign(item[Field::kContext], contexts[item.index]);
  };
  std::vector<bool> verdicts;
  run_each({Op::kVerify, key, {}, messages.size(), form}, std::cref(fill),
           [&](Item& item) { verdicts.push_back(item.valid); });
  return verdicts;
}

Encapsulations Accelerator::encaps(Keys key, size_t count) {
  Encapsulations results;
  results.ciphertexts.reserve(count);
  results.shared_secrets.reserve(count);
  const auto collect = [&](Item& item) {
    const ByteView ciphertext = item[Field::kCiphertext], secret = item[Field::kSharedSecret];
    results.ciphertexts.emplace_back(ciphertext.begin(), ciphertext.end());
    results.shared_secrets.emplace_back(secret.begin(), secret.end());
  };
  run_each(
      {Op::kEncaps, key, {}, count}, [](Item&) {}, collect);
  return results;
}

Column Accelerator::decaps(Keys secret_key, const Column& ciphertexts) {
  return mapped(*this, Op::kDecaps, secret_key, ciphertexts);
}

Column Accelerator::encrypt(Keys key, const Column& messages) {
  return mapped(*this, Op::kEncrypt, key, messages);
}

std::vector<SecretBytes> Accelerator::decrypt(Keys secret_key, const Column& ciphertexts) {
  return mapped<SecretBytes>(*this, Op::kDecrypt, secret_key, ciphertexts);
}

}  // namespace pqaccel
