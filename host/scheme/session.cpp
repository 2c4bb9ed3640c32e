#include "host/scheme/session.hpp"

#include "host/base/text.hpp"
#include "host/model/sha3.hpp"
#include "host/run/pipeline.hpp"
#include "host/scheme/open_backend.hpp"

namespace pqaccel {

// Item i's coins are SHAKE256(coin key, i), as docs/formats.md promises.
void Task::give_coins(const Items& items) const {
  const timeline::Span span("coins", {"items", items.size()});
  if (!seeded_ && items.size() == 1) return fill_from_os(items[0]->coins.data(), sizeof(Coins));
  Wiped<Seed> coin_key = coin_key_;
  if (!seeded_) fill_from_os(coin_key.data(), coin_key.size());
  constexpr size_t kInputBytes = sizeof(Seed) + sizeof(uint64_t);
  SecretBytes inputs(items.size() * kInputBytes), coins(items.size() * sizeof(Coins));
  for (size_t i = 0; i < items.size(); ++i) {
    const uint64_t number = first_number_ + items[i]->index;
    uint8_t* input = &inputs[i * kInputBytes];
    std::copy(coin_key.begin(), coin_key.end(), input);
    // A seed can be used again, with other keys in the same places; a fresh one cannot.
    if (seeded_ && shape_->key && !has_key_) {
      model::shake256({coin_key, (*items[i])[*shape_->key]}, input, sizeof(Seed));
    }
    std::memcpy(input + sizeof(Seed), &number, sizeof number);
  }
  model::shake256_each(inputs.data(), kInputBytes, coins.data(), sizeof(Coins), items.size());
  for (size_t i = 0; i < items.size(); ++i) {
    std::copy_n(&coins[i * sizeof(Coins)], sizeof(Coins), items[i]->coins.data());
  }
}

void Task::apply(Executor& executor, const Items& items) const {
  const Items good = select(items, [](const Item& item) { return item.error.empty(); });
  if (good.empty()) return;
  if (shape_->needs_coins) give_coins(good);
  operation_->apply(executor, good);
}

void Task::apply_all(std::vector<Item>& items) const {
  Task numbered = *this;
  numbered.first_number_ = session_->take_numbers(shape_->op, items.size());
  try {
    run_ranges(*backend_, operation_->main_job(), items.size(),
               [&](Executor& executor, size_t first, size_t count) {
                 Items range;
                 for (size_t i = first; i < first + count; ++i) {
                   items[i].index = i;
                   range.push_back(&items[i]);
                 }
                 numbered.apply(executor, range);
               });
  } catch (const Mismatch& mismatch) {
    throw DeviceError(mismatch.item, mismatch.what(), join("item ", mismatch.item + 1));
  }
}

Session::~Session() { resume(nullptr, 0); }

void Session::resume(const Seed* seed, uint64_t number) {
  next_number_ = number;
  if (options_.seed) wipe(options_.seed->data(), sizeof(Seed));
  options_.seed.reset();
  if (seed != nullptr) options_.seed.emplace(*seed);
  seeded_in_ = process_mark();
}

Backend& Session::backend(std::string_view family, std::string_view kernel) {
  if (backend_ && family == family_ && (cpu_only_ || kernel == kernel_)) return *backend_;
  const auto kernels =
      backend_ && !kernel_.empty() ? backend_->kernels() : std::vector<std::string>();
  const auto will_do = [&](const std::string& built) { return serves(built, kernel); };
  if (std::none_of(kernels.begin(), kernels.end(), will_do)) {
    backend_.reset();
    backend_ = open_backend(options_, family, kernel);
    cpu_only_ = is_cpu_only(options_);
  }
  family_ = family;
  kernel_ = kernel;
  return *backend_;
}

void Session::fill_seed(Seed& seed) const {
  if (is_seeded()) {
    seed = *options_.seed;
  } else {
    fill_from_os(seed.data(), seed.size());
  }
}

Task Session::start(const Scheme& scheme, Op op, const RawKey* key, const SignatureForm& form,
                    uint64_t count, const KeptKey* kept) {
  const OpShape& shape = shape_of(op);
  Task task;
  task.first_number_ = take_numbers(op, count);
  require_possible(scheme, op, key, form);
  task.session_ = this;
  task.scheme_ = &scheme;
  task.shape_ = &shape;
  task.has_key_ = key != nullptr;
  task.backend_ = &backend(scheme.info().family, scheme.kernel_for(op));

  Executor& executor = task.backend_->executor(0);
  std::optional<ForkShield> shield;  // a device may take long, and is refused to a child anyway
  if (executor.runs_model()) shield.emplace();
  // What is kept is the CPU's unchecked work: a device neither relies on it nor adds to it.
  std::optional<RawKey> public_half;
  if (executor.runs_model() && !options_.check && (kept != nullptr || key == nullptr)) {
    task.operation_ = key == nullptr ? &scheme.keyless(op) : &kept->operation(op);
    if (key != nullptr && key->kind != shape.key) key = kept->public_half().get();
    if (!form.is_default()) task.owned_ = scheme.in_form(*task.operation_, form);
  } else {
    if (key != nullptr && key->kind != shape.key) {
      key = &public_half.emplace(scheme.public_key_of(executor, *key));
    }
    task.owned_ = scheme.prepare_form(executor, op, key, form);
  }
  if (task.owned_) task.operation_ = task.owned_.get();

  task.seeded_ = shape.needs_coins && is_seeded();
  if (task.seeded_) {
    model::shake256({join("pqaccel coins 1\n", scheme.name(), "\n", shape.name, "\n"),
                     *options_.seed, key != nullptr ? ByteView(key->bytes) : ByteView()},
                    task.coin_key_.data(), task.coin_key_.size());
  }
  return task;
}

}  // namespace pqaccel
