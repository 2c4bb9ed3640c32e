// ML-KEM's items as kernel records.
#include "host/model/ml_kem/ml_kem.hpp"

#include <algorithm>

#include "host/base/text.hpp"
#include "host/run/cpu_backend.hpp"
#include "host/scheme/scheme.hpp"

namespace pqaccel {
namespace ml_kem {
namespace {

using layout::MlKemResult;

constexpr size_t kKeySeedBytes = 2 * layout::kMlKemSeedBytes;  // d and z

Job job_of(const MlKemSet& set, Op op, model::MlKemKernel kernel) {
  constexpr uint64_t kWorkPerEntry = 30'000;  // of the matrix
  return {kernel_name(set.name, op),
          std::move(kernel.shared),
          kernel.in_bytes,
          kernel.out_bytes,
          kWorkPerEntry * set.mode.rank * set.mode.rank,
          std::move(kernel.function)};
}

ByteView ek_in(const MlKemSet& set, ByteView dk) {
  return dk.slice(set.mode.vector_bytes(), set.mode.ek_bytes());
}

std::string failed_check(const MlKemSet& set, Field kind) {
  return kind == Field::kPublicKey
             ? join("this is no ", set.name, " public key: a coefficient is not below q")
             : join("this ", set.name, " secret key is damaged: its public key and that key's ",
                    "hash disagree");
}

class KeyGeneration final : public Operation {
 public:
  explicit KeyGeneration(const MlKemSet& set)
      : set_(set), job_(job_of(set, Op::kKeygen, model::ml_kem_keygen(set))) {}

  const Job& main_job() const override { return job_; }

  void apply(Executor& executor, const Items& items) const override {
    for (Item* item : items) assign((*item)[Field::kSecretKey], item->coins);
    expand(executor, items, [&](Item& item, ByteView dk) {
      assign(item[Field::kPublicKey], ek_in(set_, dk));
      if (item.expanded_key != nullptr) assign(*item.expanded_key, dk);
    });
  }

  // Calls take(item, dk) with the expansion of each item's secret key, which is a seed.
  template <typename Take>
  void expand(Executor& executor, const Items& items, Take&& take) const {
    run_items<uint8_t, uint8_t>(
        executor, job_, items,
        [](const Item& item, uint8_t& in) {
          std::copy_n(item[Field::kSecretKey].data(), kKeySeedBytes, &in);
        },
        [&](Item& item, const uint8_t& out) { take(item, ByteView(&out, set_.mode.dk_bytes())); });
  }

 private:
  const MlKemSet& set_;
  Job job_;
};

// What encapsulation and decapsulation share: a record starts with its key, unless the batch has
// one, and ends with a result.
class KeyedOperation : public Operation {
 public:
  const Job& main_job() const final { return job_; }

 protected:
  KeyedOperation(const Scheme& scheme, const MlKemSet& set, Op op, bool key_per_item,
                 model::MlKemKernel kernel)
      : set_(set),
        scheme_(scheme),
        kind_(*shape_of(op).key),
        key_per_item_(key_per_item),
        job_(job_of(set, op, std::move(kernel))) {}

  // The other items get their errors. A key's contents are for the kernel to check.
  Items with_well_sized_keys(const Items& items) const {
    if (!key_per_item_) return items;
    return select(items, [&](Item& item) {
      return keeping_input_errors(item, [&] { scheme_.Scheme::check_key(kind_, item[kind_]); });
    });
  }

  // Returns where the record goes on.
  uint8_t* pack_key(ByteView key, uint8_t& record) const {
    return key_per_item_ ? std::copy(key.begin(), key.end(), &record) : &record;
  }

  bool unpack_result(Item& item, const uint8_t& record) const {
    const auto& result =
        *reinterpret_cast<const MlKemResult*>(&record + job_.out_bytes - sizeof(MlKemResult));
    if (result.status == layout::kOk) {
      assign(item[Field::kSharedSecret], result.shared_secret);
      return true;
    }
    if (result.status != layout::kInvalid || !key_per_item_) {
      throw DeviceError(join(job_.kernel, " failed an item; run pqaccel selftest on this device"));
    }
    item.error = failed_check(set_, kind_);
    return false;
  }

  const MlKemSet& set_;
  const Scheme& scheme_;
  Field kind_;
  bool key_per_item_;
  Job job_;
};

class Encapsulation final : public KeyedOperation {
 public:
  Encapsulation(const Scheme& scheme, const MlKemSet& set, ByteView ek)
      : KeyedOperation(scheme, set, Op::kEncaps, ek.empty(), model::ml_kem_encaps(set, ek)) {}

  void apply(Executor& executor, const Items& items) const override {
    run_items<uint8_t, uint8_t>(
        executor, job_, with_well_sized_keys(items),
        [&](const Item& item, uint8_t& in) {
          std::copy_n(item.coins.data(), layout::kMlKemSeedBytes, pack_key(item[kind_], in));
        },
        [&](Item& item, const uint8_t& out) {
          if (!unpack_result(item, out)) return;
          assign(item[Field::kCiphertext], {&out, set_.mode.ciphertext_bytes()});
        });
  }
};

class Decapsulation final : public KeyedOperation {
 public:
  // `dk` is expanded, or empty.
  Decapsulation(const Scheme& scheme, const MlKemSet& set, ByteView dk)
      : Decapsulation(scheme, set, dk.empty(), model::ml_kem_decaps(set, dk)) {}

  Decapsulation(const Scheme& scheme, const MlKemSet& set, bool key_per_item,
                model::MlKemKernel kernel)
      : KeyedOperation(scheme, set, Op::kDecaps, key_per_item, std::move(kernel)),
        keygen_(static_cast<const KeyGeneration&>(scheme.keyless(Op::kKeygen))) {
    if (!key_per_item_) return;
    encaps_.emplace(scheme, set, ByteView());
    trying_job_ = job_of(set, Op::kDecaps, model::ml_kem_decaps_trying_keys(set));
  }

  void apply(Executor& executor, const Items& items) const override {
    const Items well_sized = with_length(with_well_sized_keys(items), Field::kCiphertext,
                                         set_.mode.ciphertext_bytes(), ciphertext_name_);
    const auto is_expanded = [&](const Item* item) {
      return (*item)[kind_].size() != kKeySeedBytes;
    };
    if (!key_per_item_ || std::none_of(well_sized.begin(), well_sized.end(), is_expanded)) {
      return decapsulate(executor, job_, well_sized);
    }
    // The model can try a key as it decapsulates; a kernel needs that done beforehand.
    if (!executor.runs_model()) {
      return decapsulate(executor, job_, with_sound_keys(executor, well_sized));
    }
    decapsulate(executor, trying_job_, well_sized);
    const Items failed = select(well_sized, [](const Item& item) { return !item.error.empty(); });
    decapsulate(executor, job_, with_sound_keys(executor, failed));  // which names the cause
  }

  // The other items get their errors. An expanded key must be reduced, pass the kernel's hash
  // check, and open what its own public key encapsulates. A run of one key is tried once.
  Items with_sound_keys(Executor& executor, const Items& items) const {
    const Items expanded =
        select(items, [&](const Item& item) { return item[kind_].size() != kKeySeedBytes; });
    if (expanded.empty()) return items;
    std::vector<Item> trials;
    std::vector<size_t> trial_of;
    for (const Item* item : expanded) {
      const SecretBytes& dk = (*item)[kind_];
      if (trials.empty() || !equal(trials.back()[kind_], dk)) {
        Item& trial = trials.emplace_back();
        trial.reset(item->index);
        trial[kind_] = dk;
        assign(trial[Field::kPublicKey], ek_in(set_, dk));
      }
      trial_of.push_back(trials.size() - 1);
    }
    try_keys(executor, trials);
    for (size_t i = 0; i < expanded.size(); ++i) expanded[i]->error = trials[trial_of[i]].error;
    return select(items, [](const Item& item) { return item.error.empty(); });
  }

 private:
  void try_keys(Executor& executor, std::vector<Item>& trials) const {
    const auto damaged = [&](const char* cause) {
      return join("this ", set_.name, " secret key is damaged: ", cause);
    };
    Items reduced;
    for (Item& trial : trials) {
      if (model::ml_kem_dk_is_reduced(set_, trial[kind_])) {
        reduced.push_back(&trial);
      } else {
        trial.error = damaged("a coefficient is not below q");
      }
    }
    encaps_->apply(executor, reduced);
    std::vector<SecretBytes> sent;
    for (Item* trial : reduced) sent.push_back(std::move((*trial)[Field::kSharedSecret]));
    decapsulate(executor, job_, reduced);
    for (size_t i = 0; i < reduced.size(); ++i) {
      Item& trial = *reduced[i];
      if (trial.error.empty() && !equal(trial[Field::kSharedSecret], sent[i])) {
        trial.error = damaged("its secret and its public key disagree");
      }
    }
  }

  void decapsulate(Executor& executor, const Job& job, const Items& well_sized) const {
    const auto has_seed = [&](const Item& item) {
      return key_per_item_ && item[kind_].size() == kKeySeedBytes;
    };
    const Items seeded = select(well_sized, has_seed);
    const size_t dk_bytes = set_.mode.dk_bytes();
    SecretBytes dks;
    dks.reserve(seeded.size() * dk_bytes);
    keygen_.expand(executor, seeded, [&](Item& /*item*/, ByteView dk) { append(dks, dk); });

    size_t used = 0;
    run_items<uint8_t, uint8_t>(
        executor, job, well_sized,
        [&](const Item& item, uint8_t& in) {
          const ByteView dk =
              has_seed(item) ? ByteView(&dks[dk_bytes * used++], dk_bytes) : ByteView(item[kind_]);
          const SecretBytes& ciphertext = item[Field::kCiphertext];
          std::copy(ciphertext.begin(), ciphertext.end(), pack_key(dk, in));
        },
        [&](Item& item, const uint8_t& out) { unpack_result(item, out); });
  }

  const KeyGeneration& keygen_;
  std::optional<Encapsulation> encaps_;  // these two try the keys that items bring
  Job trying_job_;
  std::string ciphertext_name_ = join("ciphertext of ", set_.name);
};

SchemeInfo info_of(const MlKemSet& set) {
  constexpr uint8_t kKemsArc = 4;
  return {std::string(set.name),
          "fips",
          {Op::kKeygen, Op::kEncaps, Op::kDecaps},
          set.mode.ek_bytes(),
          kKeySeedBytes,
          set.mode.ciphertext_bytes(),
          set.classical_bits,
          set.quantum_bits,
          set.claimed_bits,
          /*research_grade=*/false,
          {{"n", layout::kMlKemN},
           {"q", layout::kMlKemQ},
           {"k", set.mode.rank},
           {"eta1", set.mode.eta1},
           {"eta2", layout::kMlKemEta2},
           {"du", set.mode.du},
           {"dv", set.mode.dv}},
          StandardForm{{kKemsArc, set.oid_arc}, set.mode.dk_bytes()}};
}

class MlKemScheme final : public Scheme {
 public:
  explicit MlKemScheme(const MlKemSet& set) : Scheme(info_of(set)), set_(set) {}

  void check_key(Field kind, ByteView bytes) const override { check_and_prepare(kind, bytes); }

  std::unique_ptr<Operation> check_and_prepare(Field kind, ByteView bytes) const override {
    Scheme::check_key(kind, bytes);
    if (kind == Field::kPublicKey) {
      if (!model::ml_kem_ek_is_reduced(set_, bytes)) throw InputError(failed_check(set_, kind));
      return nullptr;
    }
    if (bytes.size() == kKeySeedBytes) return nullptr;
    model::MlKemKernel kernel = model::ml_kem_decaps_trying_keys(set_, bytes);
    if (kernel.key_is_valid) {
      return std::make_unique<Decapsulation>(*this, set_, false, std::move(kernel));
    }
    if (!model::ml_kem_dk_has_its_digest(set_, bytes)) throw InputError(failed_check(set_, kind));
    Item item;  // the slower checks name the cause
    assign(item[kind], bytes);
    CpuExecutor executor;
    static_cast<const Decapsulation&>(keyless(Op::kDecaps)).with_sound_keys(executor, {&item});
    if (!item.error.empty()) throw InputError(item.error);
    return nullptr;
  }

  SecretBytes expanded_key(Executor& executor, ByteView seed) const override {
    Scheme::check_key(Field::kSecretKey, seed);
    if (seed.size() != kKeySeedBytes) return secret_copy(seed);
    Item item;
    assign(item[Field::kSecretKey], seed);
    SecretBytes expanded;
    KeyGeneration(set_).expand(executor, {&item},
                               [&](Item& /*item*/, ByteView dk) { assign(expanded, dk); });
    return expanded;
  }

  RawKey public_key_of(Executor& executor, const RawKey& secret_key) const override {
    return {this, Field::kPublicKey,
            secret_copy(ek_in(set_, expanded_key(executor, secret_key.bytes)))};
  }

  std::unique_ptr<Operation> prepare(Executor& executor, Op op, const RawKey* key) const override {
    if (op == Op::kKeygen) return std::make_unique<KeyGeneration>(set_);
    if (op == Op::kEncaps) {
      return std::make_unique<Encapsulation>(*this, set_,
                                             key != nullptr ? ByteView(key->bytes) : ByteView());
    }
    return std::make_unique<Decapsulation>(
        *this, set_, key != nullptr ? expanded_key(executor, key->bytes) : SecretBytes());
  }

 private:
  const MlKemSet& set_;
};

}  // namespace
}  // namespace ml_kem

void add_ml_kem_schemes(SchemeList& schemes) {
  for (const MlKemSet& set : kMlKemSets) {
    schemes.push_back(std::make_unique<ml_kem::MlKemScheme>(set));
  }
}

}  // namespace pqaccel
