// The one way from a caller's items to a backend.
#include "host/api/state.hpp"
#include "host/base/text.hpp"
#include "host/run/pipeline.hpp"

namespace pqaccel {
namespace {

struct RunningBatch {
  Session& session;
  const Request& request;
  const Task& task;
  size_t chunk_items;
  uint64_t taken = 0;
};

class FedChunk final : public Chunk {
 public:
  FedChunk(RunningBatch& batch, std::unique_ptr<Feed> feed)
      : batch_(batch), feed_(std::move(feed)) {}

  bool take() override {
    const Request& request = batch_.request;
    const uint64_t left = request.count.value_or(UINT64_MAX) - batch_.taken;
    count_ = left == 0 ? 0 : feed_->take(std::min<uint64_t>(left, batch_.chunk_items));
    first_ = std::exchange(batch_.taken, batch_.taken + count_);
    if (!request.count) batch_.session.take_numbers(request.op, count_);
    return count_ != 0;
  }

  void process(Executor& executor) override {
    items_.resize(count_);
    all_.resize(count_);
    try {
      timeline::during("parse", {"items", count_}, [&] {
        for (size_t slot = 0; slot < count_; ++slot) all_[slot] = &fill(executor, slot);
      });
      batch_.task.apply(executor, all_);
    } catch (const Mismatch& mismatch) {
      const size_t slot = mismatch.item - items_[0].index;
      throw DeviceError(mismatch.item, mismatch.what(), feed_->place(slot, items_[slot]));
    }
    feed_->finish(items_);
  }

  void deliver() override {
    feed_->deliver(items_);
    for (Item& item : items_) item.reset(0);  // frees what long ones took
  }

 private:
  Item& fill(Executor& executor, size_t slot) {
    const Task& task = batch_.task;
    Item& item = items_[slot];
    item.index = batch_.request.first + first_ + slot;
    if (const std::vector<Key>* keys = batch_.request.keys.each) {
      assign(item[*task.shape().key], (*keys)[first_ + slot].raw());
    }
    if (!keeping_input_errors(item, [&] { feed_->fill(slot, item); })) return item;
    if (!item[Field::kContext].empty() && !task.scheme().info().takes_context(task.shape().op)) {
      item.error = "a context is only for sign and verify with ML-DSA";
    }
    if (const Reader read = std::exchange(item.read_message, nullptr)) {
      ReaderInput input(read, "the message");
      keeping_input_errors(item, [&] { task.operation().read_message(executor, input, item); });
    }
    return item;
  }

  RunningBatch& batch_;
  std::unique_ptr<Feed> feed_;
  uint64_t first_ = 0;
  size_t count_ = 0;
  std::vector<Item> items_;
  Items all_;
};

class FunctionFeed final : public Feed {
 public:
  using Step = std::function<void(Item&)>;
  FunctionFeed(const Step& fill, const Step& collect) : fill_(fill), collect_(collect) {}

  void fill(size_t /*slot*/, Item& item) override { fill_(item); }

  void deliver(std::vector<Item>& items) override {
    for (Item& item : items) {
      if (!item.error.empty()) throw InputError(item.index, item.error);
      collect_(item);
    }
  }

 private:
  const Step &fill_, &collect_;
};

const Scheme& scheme_of_each(const Request& request) {
  const std::vector<Key>& keys = *request.keys.each;
  if (request.count != keys.size()) {
    throw InputError(join(request.count.value_or(0), " items came with ", keys.size(),
                          " keys; give one for each"));
  }
  const Scheme& scheme = *KeyAccess::kept(keys[0]).scheme;
  const bool secret = shape_of(request.op).key == Field::kSecretKey;
  const auto kind = [](bool is_secret) { return is_secret ? " secret key" : " public key"; };
  for (size_t i = 0; i < keys.size(); ++i) {
    if (&keys[i].info() == &scheme.info() && keys[i].is_secret() == secret) continue;
    throw InputError(request.first + i,
                     join("it is a ", keys[i].scheme(), kind(keys[i].is_secret()),
                          ", and this batch needs ", scheme.name(), kind(secret), "s"),
                     join("key ", request.first + i));
  }
  return scheme;
}

}  // namespace

void Accelerator::run(const Request& request, const FeedMaker& make_feed,
                      const std::function<void()>& on_failure) {
  const Keys& keys = request.keys;
  if (request.op == Op::kKeygen && (keys.one != nullptr || keys.each != nullptr)) {
    throw InputError("keygen takes no key");
  }
  if (keys.each != nullptr && keys.each->empty() && request.count == 0) return;
  const KeptKey* key = keys.one != nullptr ? &KeyAccess::kept(*keys.one) : nullptr;
  const Scheme& scheme = key != nullptr         ? *key->scheme
                         : keys.each != nullptr ? scheme_of_each(request)
                                                : find_scheme(request.scheme);
  state_->notify(scheme.caution());
  const Task task =
      state_->start(scheme, request.op, key, request.form, request.count.value_or(0), key);
  const Spread spread =
      spread_of(task.backend(), task.operation().main_job(), request.count.value_or(UINT64_MAX));
  RunningBatch batch{*state_, request, task, spread.chunk_items};
  const auto make_chunk = [&] {
    return std::make_unique<FedChunk>(batch, make_feed(spread.workers));
  };
  run_in_order(task.backend(), spread.workers, std::cref(make_chunk), on_failure);
}

void Accelerator::run_each(const Request& request, const FunctionFeed::Step& fill,
                           const FunctionFeed::Step& collect) {
  if (!request.count) throw InputError("run_each needs a count");
  run(request, [&](size_t /*threads*/) { return std::make_unique<FunctionFeed>(fill, collect); });
}

uint64_t Accelerator::take_numbers(uint64_t count) { return state_->take_numbers(count); }

void Accelerator::resume(const Seed* seed, uint64_t number) { state_->resume(seed, number); }

}  // namespace pqaccel
