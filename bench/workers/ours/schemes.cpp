// The schemes, through the public API alone.
#include <algorithm>
#include <memory>

#include "bench/workers/ours/works.hpp"
#include "pqaccel/batch.hpp"
#include "pqaccel/pqaccel.hpp"
#include "pqaccel/single.hpp"

namespace pqaccel::bench {
namespace {

constexpr size_t kFewestInputs = 256;  // as many as the peers go round
constexpr size_t kCheckedItems = 16;

// An operation, and the one that takes what it makes.
struct Exchange {
  Op send, accept;
  std::optional<Field> recovered;  // what both must end with; a signature has its verdict
};

Exchange exchange_of(const SchemeInfo& scheme, Op op) {
  for (const Exchange& exchange : {Exchange{Op::kSign, Op::kVerify, {}},
                                   Exchange{Op::kEncaps, Op::kDecaps, Field::kSharedSecret},
                                   Exchange{Op::kEncrypt, Op::kDecrypt, Field::kMessage}}) {
    if (op == Op::kKeygen ? scheme.offers(exchange.send)
                          : op == exchange.send || op == exchange.accept) {
      return exchange;
    }
  }
  throw std::logic_error("the benchmark has no check for " + scheme.name);
}

void copy_into(SecretBytes& to, ByteView from) {
  to.resize(from.size());
  std::copy(from.begin(), from.end(), to.data());
}

// A step goes round all the inputs, `batch` of them in a call. Copying in and out is timed.
class Batches {
 public:
  Batches(const SchemeWork& work, size_t batch)
      : scheme_(scheme_info(work.scheme)),
        op_(op_named(work.op)),
        exchange_(exchange_of(scheme_, op_)),
        batch_(batch),
        items_(std::max(batch, kFewestInputs)) {
    if (work.one_key) {
      pair_ = accelerator_.keygen(scheme_.name);
    } else {
      make_own_keys();
    }
    for (size_t i = 0; i < items_.size(); ++i) {
      items_[i][Field::kMessage].assign(message_bytes(), i);
    }
    if (op_ != exchange_.accept) return;
    run(exchange_.send, items_.data(), items_.size());
    sent_ = last_items();
    for (Item& item : items_) forget_result(item);
  }

  size_t step() {
    for (size_t first = 0; first < items_.size(); first += batch_) {
      if (batch_ == 1) {
        run_single(items_[first]);
      } else {
        run(op_, &items_[first], std::min(batch_, items_.size() - first));
      }
    }
    return items_.size();
  }

  bool check() {
    std::vector<Item> accepted = last_items();
    if (op_ == Op::kKeygen) run(exchange_.send, accepted.data(), kCheckedItems);
    const std::vector<Item> sent = op_ == exchange_.accept ? sent_ : accepted;
    if (op_ == exchange_.accept) {
      for (Item& item : items_) forget_result(item);
    } else {
      for (Item& item : accepted) forget_result(item);
      run(exchange_.accept, accepted.data(), kCheckedItems);
    }
    size_t right = 0;
    for (size_t i = 0; i < kCheckedItems; ++i) {
      const std::optional<Field> field = exchange_.recovered;
      right += field ? accepted[i][*field] == sent[i][*field] : accepted[i].valid;
    }
    // Raw blocks have no redundancy, and some fail to decrypt by design.
    return right >= (exchange_.send == Op::kEncrypt ? kCheckedItems / 2 : kCheckedItems);
  }

 private:
  // The peers take a secret key's expanded form, and not its seed.
  void make_own_keys() {
    run(Op::kKeygen, items_.data(), items_.size());
    if (!scheme_.standard || op_ == Op::kKeygen) return;
    for (Item& item : items_) {
      item[Field::kSecretKey] = own_key(item, Field::kSecretKey).expanded();
    }
  }

  Key own_key(const Item& item, Field kind) const {
    return Key::from_raw(scheme_.name, item[kind], kind == Field::kSecretKey);
  }

  const Key& the_key(Field kind) const {
    return kind == Field::kSecretKey ? pair_->secret_key : pair_->public_key;
  }

  void run(Op op, Item* items, size_t count) {
    const OpShape& shape = shape_of(op);
    const bool own_keys = shape.key && !pair_;
    const Keys keys = shape.key && pair_ ? Keys(the_key(*shape.key)) : Keys();
    const auto fill = [&](Item& item) {
      const Item& source = items[item.index];
      for (const Field field : shape.inputs) copy_into(item[field], source[field]);
      if (own_keys) copy_into(item[*shape.key], source[*shape.key]);
    };
    const auto collect = [&](Item& item) {
      for (const Field field : shape.outputs) copy_into(items[item.index][field], item[field]);
      items[item.index].valid = item.valid;
    };
    accelerator_.run_each({op, keys, scheme_.name, count}, std::cref(fill), std::cref(collect));
  }

  void run_single(Item& item) const {
    if (op_ == Op::kKeygen) {
      const KeyPair pair = single::keygen(scheme_.name);
      copy_into(item[Field::kPublicKey], pair.public_key.raw());
      copy_into(item[Field::kSecretKey], pair.secret_key.raw());
      return;
    }
    const Field kind = *shape_of(op_).key;
    const Key key = pair_ ? the_key(kind) : own_key(item, kind);
    const auto room = [&](Field field) -> SecretBytes& {
      item[field].resize(field == Field::kSharedSecret ? kSharedSecretBytes : scheme_.output_bytes);
      return item[field];
    };
    if (op_ == Op::kSign) {
      single::sign(key, item[Field::kMessage], room(Field::kSignature));
    } else if (op_ == Op::kVerify) {
      item.valid = single::verify(key, item[Field::kMessage], item[Field::kSignature]);
    } else if (op_ == Op::kEncaps) {
      single::encaps(key, room(Field::kCiphertext), room(Field::kSharedSecret));
    } else {
      single::decaps(key, item[Field::kCiphertext], room(Field::kSharedSecret));
    }
  }

  size_t message_bytes() const {
    for (const auto& [name, value] : scheme_.parameters) {
      if (name == "block_bytes") return static_cast<size_t>(value);
    }
    return kMessageBytes;
  }

  std::vector<Item> last_items() const { return {items_.end() - kCheckedItems, items_.end()}; }

  void forget_result(Item& item) const {
    item.valid = false;
    if (exchange_.recovered) item[*exchange_.recovered].clear();
  }

  Accelerator accelerator_{one_cpu_thread()};
  const SchemeInfo& scheme_;
  Op op_;
  Exchange exchange_;
  size_t batch_;
  std::optional<KeyPair> pair_;  // empty if each item has its own keys
  std::vector<Item> items_, sent_;
};

}  // namespace

Work scheme_work(const SchemeWork& work, size_t batch) {
  const auto batches = std::make_shared<Batches>(work, batch);
  return {[batches] { return batches->step(); }, [batches] { return batches->check(); }};
}

Work accelerator_encaps_work() {
  struct State {
    Accelerator accelerator{one_cpu_thread()};
    KeyPair pair = accelerator.keygen("ml-kem-768");
    Encapsulations last;
  };
  const auto state = std::make_shared<State>();
  const auto step = [state] {
    for (size_t call = 0; call < kFewestInputs; ++call) {
      state->last = state->accelerator.encaps(state->pair.public_key, 1);
    }
    return kFewestInputs;
  };
  return {step, [state] {
            return state->accelerator.decaps(state->pair.secret_key, state->last.ciphertexts) ==
                   state->last.shared_secrets;
          }};
}

}  // namespace pqaccel::bench
