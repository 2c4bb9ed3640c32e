// Standard LWE's items as kernel records.
#include "host/model/lwe/lwe.hpp"

#include "host/base/text.hpp"
#include "host/scheme/key_per_item.hpp"

namespace pqaccel {
namespace {

constexpr size_t kLweBlockBytes = layout::kLweBlockBits / 8;

// Everything but the key and the model.
Job lwe_job(const LweSet& set, Op op, std::string kernel) {
  const uint64_t n = set.n, bits = layout::kLweBlockBits;
  const size_t key = layout::lwe_key_record_bytes(n);
  const size_t ciphertext = layout::lwe_ciphertext_record_bytes(n);
  if (op == Op::kKeygen) {
    return {std::move(kernel), {}, sizeof(layout::LweSeed), key, n * n * bits, {}};
  }
  if (op == Op::kEncrypt) {
    return {std::move(kernel), {}, sizeof(layout::LweEncryptInput), ciphertext, n * (n + bits), {}};
  }
  return {std::move(kernel), {}, ciphertext, sizeof(layout::LweBlock), n * bits, {}};
}

class LweOperation : public Operation {
 public:
  const Job& main_job() const final { return job_; }

 protected:
  LweOperation(const LweSet& set, Job job) : set_(set), job_(std::move(job)) {}

  // Gives the other items an error.
  Items with_size(const Items& items, Field field, size_t bytes) const {
    return with_length(items, field, bytes, join(name_of(field), " of ", set_.name));
  }

  const LweSet& set_;
  Job job_;
};

class LweKeygen final : public LweOperation {
 public:
  LweKeygen(const LweSet& set, Job job) : LweOperation(set, std::move(job)) {
    job_.shared.resize(layout::kWordBytes);
    job_.model = model::lwe_keygen(set);
  }

  void apply(Executor& executor, const Items& items) const override {
    run_items<layout::LweSeed, layout::LweSeed>(
        executor, job_, items,
        [](Item& item, layout::LweSeed& in) {
          std::copy_n(item.coins.data(), sizeof in.seed, in.seed);
          assign(item[Field::kSecretKey], in.seed);
        },
        [&](Item& item, const layout::LweSeed& record) {
          SecretBytes& key = item[Field::kPublicKey];
          assign(key, record.seed);
          append(key, {&record + 1, layout::lwe_matrix_bytes(set_.n)});
        });
  }
};

class LweEncrypt final : public LweOperation {
 public:
  LweEncrypt(const LweSet& set, Job job, ByteView public_key) : LweOperation(set, std::move(job)) {
    assign(job_.shared, public_key.slice(0, layout::kLweSeedBytes));
    job_.shared.resize(sizeof(layout::LweSeed));
    append(job_.shared, public_key.slice(layout::kLweSeedBytes, layout::lwe_matrix_bytes(set.n)));
    job_.model = model::lwe_encrypt(set, job_.shared);
  }

  void apply(Executor& executor, const Items& items) const override {
    run_items<layout::LweEncryptInput, uint8_t>(
        executor, job_, with_size(items, Field::kMessage, kLweBlockBytes),
        [](const Item& item, layout::LweEncryptInput& in) {
          std::copy_n(item.coins.data(), sizeof in.coins, in.coins);
          std::copy_n(item[Field::kMessage].data(), sizeof in.message, in.message);
        },
        [&](Item& item, const uint8_t& out) {
          assign(item[Field::kCiphertext], {&out, layout::lwe_ciphertext_bytes(set_.n)});
        });
  }
};

class LweDecrypt final : public LweOperation {
 public:
  LweDecrypt(const LweSet& set, Job job, ByteView seed) : LweOperation(set, std::move(job)) {
    job_.shared = model::lwe_packed_r2(set, seed);
    job_.model = model::lwe_decrypt(set, job_.shared);
  }

  void apply(Executor& executor, const Items& items) const override {
    const size_t bytes = layout::lwe_ciphertext_bytes(set_.n);
    run_items<uint8_t, layout::LweBlock>(
        executor, job_, with_size(items, Field::kCiphertext, bytes),
        [&](const Item& item, uint8_t& in) {
          std::copy_n(item[Field::kCiphertext].data(), bytes, &in);
        },
        [](Item& item, const layout::LweBlock& out) {
          assign(item[Field::kMessage], out.message);
        });
  }
};

SchemeInfo lwe_info(const LweSet& set) {
  return {std::string(set.name),
          "lwe",
          {Op::kKeygen, Op::kEncrypt, Op::kDecrypt},
          layout::kLweSeedBytes + layout::lwe_matrix_bytes(set.n),
          layout::kLweSeedBytes,
          layout::lwe_ciphertext_bytes(set.n),
          set.classical_bits,
          set.quantum_bits,
          set.claimed_bits,
          /*research_grade=*/true,
          {{"n", set.n},
           {"q", layout::kLweModulus},
           {"sigma", set.sigma},
           {"block_bytes", kLweBlockBytes}}};
}

class LweScheme final : public Scheme {
 public:
  explicit LweScheme(const LweSet& set) : Scheme(lwe_info(set)), set_(set) {}

  RawKey public_key_of(Executor& executor, const RawKey& secret_key) const override {
    Item item;
    std::copy(secret_key.bytes.begin(), secret_key.bytes.end(), item.coins.begin());
    prepare(executor, Op::kKeygen, nullptr)->apply(executor, {&item});
    return {this, Field::kPublicKey, std::move(item[Field::kPublicKey])};
  }

  std::unique_ptr<Operation> prepare(Executor& /*executor*/, Op op,
                                     const RawKey* key) const override {
    Job job = lwe_job(set_, op, kernel_for(op));
    if (op == Op::kKeygen) return std::make_unique<LweKeygen>(set_, std::move(job));
    if (key == nullptr) {
      job.in_bytes += layout::lwe_key_record_bytes(set_.n);  // each item brings a key
      return key_per_item(*this, op, std::move(job));
    }
    if (op == Op::kEncrypt) return std::make_unique<LweEncrypt>(set_, std::move(job), key->bytes);
    return std::make_unique<LweDecrypt>(set_, std::move(job), key->bytes);
  }

 private:
  const LweSet& set_;
};

}  // namespace

void add_lwe_schemes(SchemeList& schemes) {
  for (const LweSet& set : lwe_sets()) schemes.push_back(std::make_unique<LweScheme>(set));
}

}  // namespace pqaccel
