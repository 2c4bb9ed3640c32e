#include "host/api/batch.hpp"

#include "host/base/text.hpp"
#include "host/run/pipeline.hpp"
#include "host/scheme/key_file.hpp"

namespace pqaccel {
namespace {

struct CallerItems {
  const Task& task;
  const ItemFiller& fill;
  const ItemCollector& collect;
  size_t next, end, chunk_items;
};

class CallerChunk final : public Chunk {
 public:
  explicit CallerChunk(CallerItems& all) : all_(all) {}

  bool take() override {
    first_ = all_.next;
    items_.resize(std::min(all_.chunk_items, all_.end - first_));
    all_.next += items_.size();
    return !items_.empty();
  }

  void process(Executor& executor) override {
    Items items;
    for (Item& item : items_) {
      item.reset(first_ + items.size());
      all_.fill(item);
      items.push_back(&item);
    }
    try {
      all_.task.apply(executor, items);
    } catch (const Mismatch& mismatch) {
      throw DeviceError(join("item ", mismatch.item, ": ", mismatch.what()));
    }
  }

  void deliver() override {
    for (Item& item : items_) {
      if (!item.error.empty()) throw InputError(join("item ", item.index, ": ", item.error));
      all_.collect(item);
    }
  }

 private:
  CallerItems& all_;
  size_t first_ = 0;
  std::vector<Item> items_;
};

}  // namespace

void run_batch(const Task& task, size_t count, const ItemFiller& fill, const ItemCollector& collect,
               size_t first) {
  const Spread spread = spread_of(task.backend(), task.operation().main_job(), count);
  CallerItems all{task, fill, collect, first, first + count, spread.chunk_items};
  run_in_order(task.backend(), spread.workers, [&] { return std::make_unique<CallerChunk>(all); });
}

RawKey parse_key(ByteView file, const std::string& name, std::optional<SecretBytes> passphrase) {
  if (file.size() > kMaxKeyFileBytes) {
    throw InputError(
        join(name, " is too long: a key file has at most ", size_text(kMaxKeyFileBytes)));
  }
  return read_key(file, name, Field::kSecretKey, {std::move(passphrase), {}});
}

}  // namespace pqaccel
