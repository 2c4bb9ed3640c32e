#include "host/api/state.hpp"
#include "host/base/text.hpp"
#include "host/scheme/key_file.hpp"
#include "host/scheme/polymul.hpp"

namespace pqaccel {
namespace {

std::vector<Item> items_with(Field field, const std::vector<Bytes>& values) {
  std::vector<Item> items(values.size());
  for (size_t i = 0; i < values.size(); ++i) assign(items[i][field], values[i]);
  return items;
}

std::vector<Bytes> values_of(Field field, const std::vector<Item>& items) {
  std::vector<Bytes> values;
  values.reserve(items.size());
  for (const Item& item : items) values.emplace_back(item[field].begin(), item[field].end());
  return values;
}

}  // namespace

Key Key::parse(std::string_view file) {
  if (file.size() > kMaxKeyFileBytes) {
    throw InputError("a key file has at most " + size_text(kMaxKeyFileBytes));
  }
  return Key(std::make_shared<State>(State{read_key(file, "the key", Field::kSecretKey)}));
}

const std::string& Key::scheme() const { return state_->scheme->name(); }

bool Key::is_secret() const { return state_->kind == Field::kSecretKey; }

std::string Key::serialize() const { return std::string(ByteView(write_key(*state_)).text()); }

void Accelerator::State::run(const Scheme& scheme, Op op, const RawKey* key,
                             std::vector<Item>& items) {
  start(scheme, op, key).apply_all(items);
  for (const Item& item : items) {
    if (!item.error.empty()) throw InputError(join("item ", item.index + 1, ": ", item.error));
  }
}

Accelerator::Accelerator(Options options) : state_(std::make_unique<State>(std::move(options))) {}
Accelerator::Accelerator(Accelerator&& other) noexcept = default;
Accelerator& Accelerator::operator=(Accelerator&& other) noexcept = default;
Accelerator::~Accelerator() = default;

KeyPair Accelerator::keygen(std::string_view scheme_name) {
  const Scheme& scheme = find_scheme(scheme_name);
  std::vector<Item> items(1);
  state_->run(scheme, Op::kKeygen, nullptr, items);
  const auto key = [&](Field kind) {
    return Key(
        std::make_shared<Key::State>(Key::State{{&scheme, kind, std::move(items[0][kind])}}));
  };
  return {key(Field::kPublicKey), key(Field::kSecretKey)};
}

std::vector<Bytes> Accelerator::sign(const Key& secret_key, const std::vector<Bytes>& messages) {
  std::vector<Item> items = items_with(Field::kMessage, messages);
  state_->run(*secret_key.state_->scheme, Op::kSign, secret_key.state_.get(), items);
  return values_of(Field::kSignature, items);
}

std::vector<bool> Accelerator::verify(const Key& key, const std::vector<Bytes>& messages,
                                      const std::vector<Bytes>& signatures) {
  if (messages.size() != signatures.size()) {
    throw InputError(join(messages.size(), " messages came with ", signatures.size(),
                          " signatures; give one for each"));
  }
  std::vector<Item> items = items_with(Field::kMessage, messages);
  for (size_t i = 0; i < items.size(); ++i) assign(items[i][Field::kSignature], signatures[i]);
  state_->run(*key.state_->scheme, Op::kVerify, key.state_.get(), items);
  std::vector<bool> verdicts(items.size());
  for (size_t i = 0; i < items.size(); ++i) verdicts[i] = items[i].valid;
  return verdicts;
}

std::vector<uint32_t> Accelerator::polymul(const std::vector<int64_t>& a,
                                           const std::vector<int64_t>& b, int64_t modulus,
                                           std::string_view multiplier) {
  const Operands operands(a, b, modulus);
  const Multiplier& chosen = find_multiplier(multiplier, operands);
  return chosen.multiply(state_->backend(chosen.family).executor(0), operands.a, operands.b,
                         operands.q);
}

}  // namespace pqaccel
