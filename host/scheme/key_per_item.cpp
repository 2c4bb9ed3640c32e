#include "host/scheme/key_per_item.hpp"

#include <algorithm>

namespace pqaccel {
namespace {

class KeyPerItem final : public Operation {
 public:
  KeyPerItem(const Scheme& scheme, Op op, Job sizes)
      : scheme_(scheme), op_(op), kind_(*shape_of(op).key), sizes_(std::move(sizes)) {}

  const Job& main_job() const override { return sizes_; }

  void apply(Executor& executor, const Items& items) const override {
    for (auto first = items.begin(); first != items.end();) {
      const auto last = std::find_if(first, items.end(), [&](const Item* item) {
        return !equal((*item)[kind_], (**first)[kind_]);
      });
      apply_one_key(executor, Items(first, last));
      first = last;
    }
  }

 private:
  void apply_one_key(Executor& executor, const Items& items) const {
    std::optional<RawKey> key;
    try {
      key = checked_key(scheme_, kind_, (*items[0])[kind_]);
    } catch (const InputError& error) {
      for (Item* item : items) item->error = error.what();
      return;
    }
    std::unique_ptr<Operation> operation;
    naming_items(items, [&] { operation = scheme_.prepare(executor, op_, &*key); });
    operation->apply(executor, items);
  }

  const Scheme& scheme_;
  Op op_;
  Field kind_;
  Job sizes_;
};

}  // namespace

std::unique_ptr<Operation> key_per_item(const Scheme& scheme, Op op, Job sizes) {
  return std::make_unique<KeyPerItem>(scheme, op, std::move(sizes));
}

}  // namespace pqaccel
