// Tests for any scheme: the operation under test runs on the backend, and the others on the model.
#include "host/run/cpu_backend.hpp"
#include "host/scheme/scheme.hpp"
#include "host/selftest/selftest.hpp"

namespace pqaccel {
namespace {

class RoundTrip {
 public:
  RoundTrip(const Scheme& scheme, Op tested, Executor& executor, size_t count)
      : scheme_(scheme), tested_(tested), executor_(executor), items_(count + 1) {
    for (size_t i = 0; i < items_.size(); ++i) items_[i].index = i;
  }

  void run() {
    apply(Op::kKeygen);
    if (scheme_.offers(Op::kSign)) sign_and_verify();
  }

 private:
  // Every later operation uses the last item's keys.
  void apply(Op op) {
    Items all;
    for (Item& item : items_) {
      const SecretBytes coins = test_bytes(sizeof(Coins), item.index << 8 | static_cast<int>(op));
      std::copy(coins.begin(), coins.end(), item.coins.begin());
      all.push_back(&item);
    }
    std::optional<RawKey> key;
    if (const auto kind = shape_of(op).key) key = checked_key(scheme_, *kind, items_.back()[*kind]);
    Executor& model = model_->executor(0);
    scheme_.prepare(model, op, key ? &*key : nullptr)
        ->apply(op == tested_ ? executor_ : model, all);
    for (const Item& item : items_) expect(item.error.empty(), item.error);
  }

  void sign_and_verify() {
    for (Item& item : items_) item[Field::kMessage] = test_bytes(item.index * 48, item.index);
    apply(Op::kSign);
    items_[0][Field::kMessage].push_back(0);
    apply(Op::kVerify);
    for (const Item& item : items_) {
      expect(item.valid == (item.index != 0),
             item.valid ? "an altered message was accepted" : "a good signature was refused");
    }
  }

  const Scheme& scheme_;
  Op tested_;
  Executor& executor_;
  std::unique_ptr<Backend> model_ = open_cpu_backend(1);
  std::vector<Item> items_;
};

}  // namespace

void add_scheme_tests(std::vector<KernelTest>& tests) {
  for (const auto& scheme : all_schemes()) {
    for (const Op op : scheme->info().ops) {
      tests.push_back({scheme->info().family, scheme->kernel_for(op),
                       [&scheme, op](Executor& executor, size_t items) {
                         RoundTrip(*scheme, op, executor, items).run();
                       }});
    }
  }
}

}  // namespace pqaccel
