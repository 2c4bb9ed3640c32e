// Tests for any scheme: the operation under test runs on the backend, and the others on the model.
#include "host/cli/selftest/selftest.hpp"
#include "host/run/cpu_backend.hpp"
#include "host/scheme/scheme.hpp"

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
    const auto covers = [&](Op first, Op second) {
      return scheme_.offers(first) &&
             (tested_ == Op::kKeygen || tested_ == first || tested_ == second);
    };
    if (covers(Op::kSign, Op::kVerify)) sign_and_verify();
    if (covers(Op::kEncrypt, Op::kDecrypt)) encrypt_and_decrypt();
    if (covers(Op::kEncaps, Op::kDecaps)) encapsulate_and_decapsulate();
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

  // A raw block may come back with a wrong bit or two; a faulty kernel would spoil half of them.
  void encrypt_and_decrypt() {
    const auto& parameters = scheme_.info().parameters;
    const auto block = std::find_if(parameters.begin(), parameters.end(),
                                    [](const auto& named) { return named.first == "block_bytes"; });
    const auto message_of = [&](const Item& item) { return test_bytes(block->second, item.index); };
    for (Item& item : items_) item[Field::kMessage] = message_of(item);
    apply(Op::kEncrypt);
    for (Item& item : items_) item[Field::kMessage].clear();
    apply(Op::kDecrypt);
    for (const Item& item : items_) {
      const SecretBytes sent = message_of(item);
      int wrong_bits = 0;
      for (size_t i = 0; i < sent.size(); ++i) {
        wrong_bits += __builtin_popcount(sent[i] ^ item[Field::kMessage].at(i));
      }
      expect(wrong_bits <= 3, "a block decrypted wrongly");
    }
  }

  void encapsulate_and_decapsulate() {
    apply(Op::kEncaps);
    std::vector<SecretBytes> sent;
    for (Item& item : items_) sent.push_back(std::exchange(item[Field::kSharedSecret], {}));
    items_[0][Field::kCiphertext][0] ^= 1;
    apply(Op::kDecaps);
    for (const Item& item : items_) {
      const bool agrees = equal(item[Field::kSharedSecret], sent[item.index]);
      expect(agrees == (item.index != 0),
             agrees ? "an altered ciphertext gave the secret" : "the two secrets differ");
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
                       },
                       scheme->info().standard.has_value()});
    }
  }
}

}  // namespace pqaccel
