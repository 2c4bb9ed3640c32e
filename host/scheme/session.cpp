#include "host/scheme/session.hpp"

#include "host/base/text.hpp"
#include "host/model/sha3.hpp"
#include "host/run/pipeline.hpp"
#include "host/scheme/open_backend.hpp"

namespace pqaccel {
namespace {

void require_offered(const Scheme& scheme, Op op) {
  if (scheme.offers(op)) return;
  if (const Scheme* raw = raw_scheme_of(scheme); raw != nullptr && raw->offers(op)) {
    throw InputError(join(
        scheme.name(), " cannot ", shape_of(op).name, " raw blocks, since they would give away a ",
        "key that opens files; use keys of ", raw->name(), ". To open blocks that you stored, ",
        "convert their key once: pqaccel convert --key OLD.key --scheme ", raw->name(),
        " -o NEW.key"));
  }
  std::vector<std::string_view> offered;
  for (const Op other : scheme.info().ops) offered.push_back(shape_of(other).name);
  throw InputError(join(scheme.name(), " cannot ", shape_of(op).name, "; it offers ",
                        list_of(offered, "and"), " (see pqaccel params)"));
}

}  // namespace

// Item i's coins are SHAKE256(coin key, i), as docs/formats.md promises.
void Task::give_coins(const Items& items) const {
  const timeline::Span span("coins", {"items", items.size()});
  constexpr size_t kInputBytes = sizeof(Seed) + sizeof(uint64_t);
  SecretBytes inputs(items.size() * kInputBytes), coins(items.size() * sizeof(Coins));
  for (size_t i = 0; i < items.size(); ++i) {
    const uint64_t number = first_number_ + items[i]->index;
    uint8_t* input = &inputs[i * kInputBytes];
    std::copy(coin_key_.begin(), coin_key_.end(), input);
    // A seed can be used again, with other keys in the same places; a fresh one cannot.
    if (seeded_ && shape_->key && !has_key_) {
      model::shake256({coin_key_, (*items[i])[*shape_->key]}, input, sizeof(Seed));
    }
    std::memcpy(input + sizeof(Seed), &number, sizeof number);
  }
  model::shake256_each(inputs.data(), kInputBytes, coins.data(), sizeof(Coins), items.size());
  for (size_t i = 0; i < items.size(); ++i) {
    std::copy_n(&coins[i * sizeof(Coins)], sizeof(Coins), items[i]->coins.data());
  }
  const uint64_t end = first_number_ + items.back()->index + 1;
  for (uint64_t used = *numbers_used_; used < end;) numbers_used_->compare_exchange_weak(used, end);
}

void Task::apply(Executor& executor, const Items& items) const {
  const Items good = select(items, [](const Item& item) { return item.error.empty(); });
  if (good.empty()) return;
  if (shape_->needs_coins) give_coins(good);
  operation_->apply(executor, good);
}

void Task::apply_all(std::vector<Item>& items) const {
  try {
    run_ranges(*backend_, operation_->main_job(), items.size(),
               [&](Executor& executor, size_t first, size_t count) {
                 Items range;
                 for (size_t i = first; i < first + count; ++i) {
                   items[i].index = i;
                   range.push_back(&items[i]);
                 }
                 apply(executor, range);
               });
  } catch (const Mismatch& mismatch) {
    throw DeviceError(join("item ", mismatch.item + 1, ": ", mismatch.what()));
  }
}

Session::~Session() { set_seed(nullptr); }

void Session::set_seed(const Seed* seed) {
  if (options_.seed) wipe(options_.seed->data(), sizeof(Seed));
  options_.seed.reset();
  if (seed != nullptr) options_.seed.emplace(*seed);
  seeded_in_ = process_mark();
}

Backend& Session::backend(std::string_view family) {
  if (!backend_ || family != family_) {
    backend_.reset();
    backend_ = open_backend(options_, family);
    family_ = family;
  }
  return *backend_;
}

void Session::fill_seed(Seed& seed) const {
  if (options_.seed && seeded_in_ == process_mark()) {
    seed = *options_.seed;
  } else {
    fill_from_os(seed.data(), seed.size());
  }
}

Task Session::start(const Scheme& scheme, Op op, const RawKey* key, const SignatureForm& form) {
  require_offered(scheme, op);
  const OpShape& shape = shape_of(op);
  if (key != nullptr && shape.key == Field::kSecretKey && key->kind != Field::kSecretKey) {
    throw InputError(join("this is a public key, and ", shape.name, " needs the secret key"));
  }

  if (!form.is_default() && op != Op::kSign && op != Op::kVerify) {
    throw InputError("a context or another form of signature is only for sign and verify");
  }

  Task task;
  task.scheme_ = &scheme;
  task.shape_ = &shape;
  task.has_key_ = key != nullptr;
  task.seeded_ = options_.seed.has_value();
  task.backend_ = &backend(scheme.info().family);
  task.first_number_ = numbers_used_;
  task.numbers_used_ = &numbers_used_;

  Executor& executor = task.backend_->executor(0);
  std::optional<ForkShield> shield;  // a device may take long, and is refused to a child anyway
  if (executor.runs_model()) shield.emplace();
  std::optional<RawKey> public_half;
  if (key != nullptr && key->kind != shape.key) {
    key = &public_half.emplace(scheme.public_key_of(executor, *key));
  }
  task.operation_ = scheme.prepare_form(executor, op, key, form);

  if (shape.needs_coins) {
    Wiped<Seed> seed;
    fill_seed(seed);
    model::shake256({join("pqaccel coins 1\n", scheme.name(), "\n", shape.name, "\n"), seed,
                     key != nullptr ? ByteView(key->bytes) : ByteView()},
                    task.coin_key_.data(), task.coin_key_.size());
  }
  return task;
}

}  // namespace pqaccel
