// Ring-TESLA's items as kernel records.
#include "host/model/tesla/tesla.hpp"

#include "host/base/text.hpp"
#include "host/scheme/key_per_item.hpp"
#include "host/scheme/record_messages.hpp"
#include "host/scheme/sponge.hpp"

namespace pqaccel {
namespace {

using namespace layout;

constexpr size_t kSeedBytes = sizeof(TeslaKeygenInput::seed);
constexpr uint64_t kTwoProducts = uint64_t{2} * kTeslaN * kTeslaN;
constexpr uint64_t kSignWork = 4 * kTwoProducts;

class Keygen final : public Operation {
 public:
  Keygen(const TeslaSet& set, const std::string& kernel) : set_(set) {
    const TeslaKeygenShared shared = set.keygen_shared();
    job_ = make_job<TeslaKeygenInput, TeslaKeygenOutput>(kernel, shared, 2 * kTwoProducts,
                                                         model::tesla_keygen(set, shared));
  }

  const Job& main_job() const override { return job_; }

  void apply(Executor& executor, const Items& items) const override {
    run_items<TeslaKeygenInput, TeslaKeygenOutput>(
        executor, job_, items,
        [](Item& item, TeslaKeygenInput& in) {
          std::copy_n(item.coins.data(), kSeedBytes, in.seed);
          assign(item[Field::kSecretKey], in.seed);
        },
        [&](Item& item, const TeslaKeygenOutput& out) {
          require_finished(out.result.status, job_.kernel);
          assign(item[Field::kPublicKey], {out.public_key, set_.public_key_bytes()});
        });
  }

  Wiped<TeslaKeygenOutput> expand(Executor& executor, ByteView seed) const {
    Wiped<TeslaKeygenOutput> keys;
    executor.run(
        job_, 1, [&](size_t, uint8_t* in) { std::copy_n(seed.data(), kSeedBytes, in); },
        [&](size_t, const uint8_t* out) {
          static_cast<TeslaKeygenOutput&>(keys) = *reinterpret_cast<const TeslaKeygenOutput*>(out);
        });
    require_finished(keys.result.status, job_.kernel);
    return keys;
  }

 private:
  const TeslaSet& set_;
  Job job_;
};

// What signing and verification share.
class MessageOperation : public Operation {
 public:
  const Job& main_job() const final { return job_; }

 protected:
  MessageOperation(const TeslaSet& set, ByteView key_digest, Job job)
      : set_(set), job_(std::move(job)) {
    append(prefix_, bytes_of(tesla_domain(kTeslaTagMessage, 0, set.q)));
    append(prefix_, key_digest);
  }

  template <typename In, typename Out, typename Pack, typename Unpack>
  void run(Executor& executor, const Items& items, Pack&& pack, Unpack&& unpack) const {
    RecordMessages messages(
        executor, items, bodies_of(items), kTeslaShortMessageBytes,
        [&](const Items& long_ones) { return std::vector(long_ones.size(), prefix_); });
    const auto pack_with_message = [&](const Item& item, In& in) {
      messages.pack_next(pack(item, in));
    };
    run_items<In, Out>(executor, job_, items, pack_with_message, unpack);
  }

  const TeslaSet& set_;
  Job job_;

 private:
  void digest_message(Executor& executor, Input& input, Item& item) const final {
    item[Field::kMessage] = hash_stream(executor, kShake256, prefix_, input, kMessageDigestBytes);
  }

  SecretBytes prefix_;
};

class Sign final : public MessageOperation {
 public:
  Sign(const TeslaSet& set, const std::string& kernel, const TeslaSignShared& shared)
      : MessageOperation(set, shared.key.key_digest,
                         make_job<TeslaMessage, TeslaSignature>(kernel, shared, kSignWork,
                                                                model::tesla_sign(set, shared))) {}

  void apply(Executor& executor, const Items& items) const override {
    run<TeslaMessage, TeslaSignature>(
        executor, items,
        [](const Item& item, TeslaMessage& in) -> TeslaMessage& {
          std::copy_n(item.coins.data(), sizeof in.coins, in.coins);
          return in;
        },
        [&](Item& item, const TeslaSignature& out) {
          require_finished(out.status, job_.kernel);
          SecretBytes& signature = item[Field::kSignature];
          signature.reserve(set_.signature_bytes());
          assign(signature, {out.z, set_.z_bytes()});
          append(signature, out.commitment);
        });
  }
};

class Verify final : public MessageOperation {
 public:
  Verify(const TeslaSet& set, const std::string& kernel, const TeslaVerifyShared& shared)
      : MessageOperation(set, shared.key_digest,
                         make_job<TeslaVerifyInput, StatusWord>(
                             kernel, shared, kTwoProducts, model::tesla_verify(set, shared))) {}

  void apply(Executor& executor, const Items& items) const override {
    const Items well_sized = select(items, [&](Item& item) {
      item.valid = false;
      return item[Field::kSignature].size() == set_.signature_bytes();
    });
    run<TeslaVerifyInput, StatusWord>(
        executor, well_sized,
        [&](const Item& item, TeslaVerifyInput& in) -> TeslaMessage& {
          const SecretBytes& signature = item[Field::kSignature];
          std::copy_n(signature.data(), set_.z_bytes(), in.signature.z);
          std::copy_n(&signature[set_.z_bytes()], sizeof in.signature.commitment,
                      in.signature.commitment);
          return in.message;
        },
        [](Item& item, const StatusWord& out) { item.valid = out.status == kOk; });
  }
};

SchemeInfo info_of(const TeslaSet& set) {
  return {std::string(set.name),
          "tesla",
          {Op::kKeygen, Op::kSign, Op::kVerify},
          set.public_key_bytes(),
          kSeedBytes,
          set.signature_bytes(),
          set.classical_bits,
          set.quantum_bits,
          set.claimed_bits,
          /*research_grade=*/true,
          {{"n", kTeslaN},
           {"q", set.q},
           {"sigma", set.sigma},
           {"omega", set.omega},
           {"d", set.d},
           {"L", set.L},
           {"B", set.B},
           {"U", set.U}}};
}

class TeslaScheme final : public Scheme {
 public:
  explicit TeslaScheme(const TeslaSet& set) : Scheme(info_of(set)), set_(set) {}

  void check_key(Field kind, ByteView bytes) const override {
    Scheme::check_key(kind, bytes);
    if (kind == Field::kPublicKey && !model::is_tesla_public_key(set_, bytes)) {
      throw InputError(join("this is no ", name(), " public key: a coefficient is not below q"));
    }
  }

  RawKey public_key_of(Executor& executor, const RawKey& secret_key) const override {
    const Wiped<TeslaKeygenOutput> keys = expand(executor, secret_key);
    return {this, Field::kPublicKey, secret_copy({keys.public_key, set_.public_key_bytes()})};
  }

  std::unique_ptr<Operation> prepare(Executor& executor, Op op, const RawKey* key) const override {
    const std::string kernel = kernel_for(op);
    if (op == Op::kKeygen) return std::make_unique<Keygen>(set_, kernel);
    if (key == nullptr) {
      const Job sizes{kernel,    {}, sizeof(TeslaVerifyInput), sizeof(TeslaKeygenOutput),
                      kSignWork, {}};
      return key_per_item(*this, op, sizes);
    }
    if (op == Op::kVerify) {
      return std::make_unique<Verify>(set_, kernel, *model::tesla_verify_shared(set_, key->bytes));
    }
    Wiped<TeslaSignShared> shared;
    shared.ring = set_.ring;
    shared.key = expand(executor, *key).signing_key;
    return std::make_unique<Sign>(set_, kernel, shared);
  }

 private:
  Wiped<TeslaKeygenOutput> expand(Executor& executor, const RawKey& secret_key) const {
    return Keygen(set_, kernel_for(Op::kKeygen)).expand(executor, secret_key.bytes);
  }

  const TeslaSet& set_;
};

}  // namespace

void add_tesla_schemes(SchemeList& schemes) {
  for (const TeslaSet* set : tesla_sets()) schemes.push_back(std::make_unique<TeslaScheme>(*set));
}

}  // namespace pqaccel
