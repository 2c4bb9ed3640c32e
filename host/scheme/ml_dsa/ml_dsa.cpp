// ML-DSA's items as kernel records.
#include "host/model/ml_dsa/ml_dsa.hpp"

#include "host/base/text.hpp"
#include "host/scheme/ml_dsa/form.hpp"
#include "host/scheme/sponge.hpp"

namespace pqaccel {
namespace ml_dsa {
namespace {

using layout::MlDsaMessage;
using layout::padded_bytes;

constexpr size_t kMlDsaSeedBytes = sizeof(layout::MlDsaSeed::seed);

// The work of one item: a polynomial's NTT or SHAKE stream, as an emulated kernel feels it.
constexpr uint64_t kWorkPerPolynomial = 30'000;

Job job_of(const Scheme& scheme, Op op, model::MlDsaLaunch launch, uint64_t polynomials) {
  return {scheme.kernel_for(op), std::move(launch.shared),         launch.in_bytes,
          launch.out_bytes,      polynomials * kWorkPerPolynomial, std::move(launch.function)};
}

class KeyGeneration final : public Operation {
 public:
  KeyGeneration(const Scheme& scheme, const MlDsaSet& set)
      : set_(set), job_(job_of(scheme, Op::kKeygen, model::ml_dsa_keygen(set), set.k * set.l)) {}

  const Job& main_job() const override { return job_; }

  void apply(Executor& executor, const Items& items) const override {
    run_items<layout::MlDsaSeed, uint8_t>(
        executor, job_, items,
        [](Item& item, layout::MlDsaSeed& in) {
          std::copy_n(item.coins.data(), kMlDsaSeedBytes, in.seed);
          assign(item[Field::kSecretKey], in.seed);
        },
        [&](Item& item, const uint8_t& out) {
          assign(item[Field::kPublicKey], {&out, set_.public_key_bytes});
          if (item.expanded_key == nullptr) return;
          assign(*item.expanded_key,
                 {&out + padded_bytes(set_.public_key_bytes), set_.secret_key_bytes});
        });
  }

  // The public or the expanded key of each seed.
  std::vector<SecretBytes> expand(Executor& executor, const std::vector<ByteView>& seeds,
                                  Field kind) const {
    const bool secret = kind == Field::kSecretKey;
    const size_t at = secret ? padded_bytes(set_.public_key_bytes) : 0;
    std::vector<SecretBytes> keys(seeds.size());
    executor.run(
        job_, seeds.size(),
        [&](size_t i, uint8_t* in) { std::copy_n(seeds[i].data(), kMlDsaSeedBytes, in); },
        [&](size_t i, const uint8_t* out) {
          assign(keys[i], {out + at, secret ? set_.secret_key_bytes : set_.public_key_bytes});
        });
    return keys;
  }

 private:
  const MlDsaSet& set_;
  Job job_;
};

// Signing or verification, with one key or with each item's own.
class Signatures final : public Operation {
 public:
  Signatures(const Scheme& scheme, const MlDsaSet& set, Op op, model::MlDsaLaunch launch)
      : scheme_(scheme),
        set_(set),
        signs_(op == Op::kSign),
        kind_(*shape_of(op).key),
        form_(SignatureForm()),
        keygen_(static_cast<const KeyGeneration&>(scheme.keyless(Op::kKeygen))) {
    key_bytes_ = launch.key_bytes;
    const bool one_key = key_bytes_ == 0;
    if (one_key) assign(key_digest_, launch.key_digest);
    const uint64_t polynomials = (signs_ ? 12 : 1) * (set.k + set.l);
    job_ = job_of(scheme, op, std::move(launch), polynomials + (one_key ? 0 : set.k * set.l));
    if (!one_key && signs_) {
      launch = model::ml_dsa_sign_with_raw_keys(set);
      raw_key_bytes_ = launch.key_bytes;
      raw_key_job_ = job_of(scheme, op, std::move(launch), polynomials);
    }
  }

  const Job& main_job() const override { return job_; }

  std::unique_ptr<Operation> in_form(const SignatureForm& form) const override {
    auto formed = std::make_unique<Signatures>(*this);
    formed->form_ = MlDsaForm(form);
    return formed;
  }

  ByteView key_digest() const override { return key_digest_; }

  void apply(Executor& executor, const Items& all) const override {
    // The model can make or check a key as it signs; a kernel needs that done beforehand.
    const bool raw_keys = raw_key_bytes_ != 0 && executor.runs_model();
    const Items items = select(all, [&](Item& item) {
      item.valid = false;
      return form_.accepts(item) && ((raw_keys && has_expanded_key(item)) || accepts_key(item)) &&
             (signs_ || item[Field::kSignature].size() == set_.signature_bytes);
    });
    std::vector<SecretBytes> storage;
    RecordMessages messages(
        executor, items, form_.bodies(items, storage), layout::kMlDsaShortMessageBytes,
        [&](const Items& long_ones) { return key_digests(executor, long_ones); });
    const auto keys = raw_keys ? std::vector<SecretBytes>() : own_keys(executor, items);
    const size_t key_bytes = raw_keys ? raw_key_bytes_ : key_bytes_;

    size_t next = 0;
    const auto pack = [&](const Item& item, uint8_t& record) {
      if (key_bytes != 0) {
        const SecretBytes& key = keys.empty() ? item[kind_] : keys[next++];
        std::copy(key.begin(), key.end(), &record);
      }
      if (raw_keys) (&record)[key_bytes - 1] = has_expanded_key(item) ? 0 : 1;
      auto& message = *reinterpret_cast<MlDsaMessage*>(&record + key_bytes);
      messages.pack_next(message);
      if (!signs_) {
        std::memcpy(&record + key_bytes + sizeof message, item[Field::kSignature].data(),
                    set_.signature_bytes);
      } else if (!form_.is_deterministic()) {
        std::copy_n(item.coins.data(), sizeof message.coins, message.coins);
      }
    };
    const auto unpack_signature = [&](Item& item, const uint8_t& out) {
      const uint8_t* result = &out + padded_bytes(set_.signature_bytes);
      const uint32_t status = reinterpret_cast<const layout::MlDsaResult*>(result)->status;
      if (raw_keys && status == layout::kInvalid && !accepts_key(item)) return;
      require_finished(status, job_.kernel);
      assign(item[Field::kSignature], {&out, set_.signature_bytes});
    };
    if (signs_) {
      run_items<uint8_t, uint8_t>(executor, raw_keys ? raw_key_job_ : job_, items, pack,
                                  unpack_signature);
    } else {
      run_items<uint8_t, layout::StatusWord>(executor, job_, items, pack,
                                             [](Item& item, const layout::StatusWord& out) {
                                               item.valid = out.status == layout::kOk;
                                             });
    }
  }

 private:
  bool has_expanded_key(const Item& item) const {
    return item[kind_].size() == set_.secret_key_bytes;
  }

  // Gives the item its error if not.
  bool accepts_key(Item& item) const {
    return key_bytes_ == 0 ||
           keeping_input_errors(item, [&] { scheme_.check_key(kind_, item[kind_]); });
  }

  // Each item's expanded key, if it signs with its own.
  std::vector<SecretBytes> own_keys(Executor& executor, const Items& items) const {
    if (!signs_ || key_bytes_ == 0) return {};
    const auto has_seed = [&](const Item& item) { return item[kind_].size() == kMlDsaSeedBytes; };
    const Items seeded = select(items, has_seed);
    std::vector<ByteView> seeds;
    for (const Item* item : seeded) seeds.emplace_back((*item)[kind_]);
    std::vector<SecretBytes> expanded, keys;
    naming_items(seeded, [&] { expanded = keygen_.expand(executor, seeds, kind_); });
    auto next = expanded.begin();
    for (const Item* item : items) {
      keys.push_back(has_seed(*item) ? std::move(*next++) : SecretBytes((*item)[kind_]));
    }
    return keys;
  }

  // tr for each item.
  std::vector<SecretBytes> key_digests(Executor& executor, const Items& items) const {
    if (key_bytes_ == 0) return std::vector(items.size(), key_digest_);
    std::vector<SecretBytes> digests;
    if (signs_) {
      for (const SecretBytes& key : own_keys(executor, items)) {
        digests.push_back(secret_copy(model::ml_dsa_key_digest(key)));
      }
      return digests;
    }
    std::vector<PrefixedMessage> keys;
    for (const Item* item : items) keys.push_back({{}, (*item)[kind_]});
    SecretBytes joined;
    naming_items(items,
                 [&] { joined = hash_each(executor, kShake256, keys, kMessageDigestBytes); });
    for (size_t at = 0; at < joined.size(); at += kMessageDigestBytes) {
      digests.push_back(secret_copy({&joined[at], kMessageDigestBytes}));
    }
    return digests;
  }

  void digest_message(Executor& executor, Input& input, Item& item) const override {
    if (!accepts_key(item)) return;
    SecretBytes key_digest;
    try {
      key_digest = key_digests(executor, {&item})[0];
    } catch (Mismatch& mismatch) {
      mismatch.item = 0;  // the caller names it
      throw;
    }
    form_.digest_message(executor, key_digest, input, item);
  }

  const Scheme& scheme_;
  const MlDsaSet& set_;
  bool signs_;
  Field kind_;
  MlDsaForm form_;
  const KeyGeneration& keygen_;
  Job job_;
  size_t key_bytes_;        // of a record; 0 with one key
  SecretBytes key_digest_;  // of the one key
  Job raw_key_job_;         // only for signing with each item's key
  size_t raw_key_bytes_ = 0;
};

SchemeInfo describe(const MlDsaSet& set) {
  return {std::string(set.name),
          "fips",
          {Op::kKeygen, Op::kSign, Op::kVerify},
          set.public_key_bytes,
          kMlDsaSeedBytes,
          set.signature_bytes,
          set.classical_bits,
          set.quantum_bits,
          set.claimed_bits,
          /*research_grade=*/false,
          {{"n", kMlDsaN},
           {"q", kMlDsaQ},
           {"k", set.k},
           {"l", set.l},
           {"eta", set.eta},
           {"tau", set.tau},
           {"gamma1", set.gamma1},
           {"gamma2", set.gamma2},
           {"omega", set.omega}},
          StandardForm{{3, static_cast<uint8_t>(set.oid_arc)}, set.secret_key_bytes}};
}

class MlDsaScheme final : public Scheme {
 public:
  explicit MlDsaScheme(const MlDsaSet& set) : Scheme(describe(set)), set_(set) {}

  // Any bytes of the right length are a seed or a public key.
  void check_key(Field kind, ByteView bytes) const override {
    Scheme::check_key(kind, bytes);
    if (kind == Field::kSecretKey && !is_seed(bytes)) model::ml_dsa_public_key(set_, bytes);
  }

  std::unique_ptr<Operation> check_and_prepare(Field kind, ByteView bytes) const override {
    if (kind == Field::kSecretKey && bytes.size() == set_.secret_key_bytes) {
      auto launch = model::ml_dsa_sign_checking(set_, bytes);
      if (launch) return signatures(Op::kSign, std::move(*launch));
    }
    return Scheme::check_and_prepare(kind, bytes);  // which names any fault
  }

  RawKey public_key_of(Executor& executor, const RawKey& secret_key) const override {
    const ByteView key = secret_key.bytes;
    return {this, Field::kPublicKey,
            is_seed(key) ? expand(executor, key, Field::kPublicKey)
                         : secret_copy(model::ml_dsa_public_key(set_, key))};
  }

  SecretBytes expanded_key(Executor& executor, ByteView seed) const override {
    if (is_seed(seed)) return expand(executor, seed, Field::kSecretKey);
    throw InputError(
        join("a seed of ", name(), " has ", kMlDsaSeedBytes, " bytes, not ", seed.size()));
  }

  std::unique_ptr<Operation> prepare(Executor& executor, Op op, const RawKey* key) const override {
    if (op == Op::kKeygen) return std::make_unique<KeyGeneration>(*this, set_);
    const ByteView bytes = key != nullptr ? ByteView(key->bytes) : ByteView();
    if (op == Op::kVerify) return signatures(op, model::ml_dsa_verify(set_, bytes));
    if (!is_seed(bytes)) return signatures(op, model::ml_dsa_sign(set_, bytes));
    // The model expands a seed with the matrix that then signs.
    return signatures(op, executor.runs_model()
                              ? model::ml_dsa_sign_checking(set_, bytes).value()
                              : model::ml_dsa_sign(set_, expanded_key(executor, bytes)));
  }

 private:
  static bool is_seed(ByteView key) { return key.size() == kMlDsaSeedBytes; }

  std::unique_ptr<Operation> signatures(Op op, model::MlDsaLaunch launch) const {
    return std::make_unique<Signatures>(*this, set_, op, std::move(launch));
  }

  SecretBytes expand(Executor& executor, ByteView seed, Field kind) const {
    return KeyGeneration(*this, set_).expand(executor, {seed}, kind)[0];
  }

  const MlDsaSet& set_;
};

}  // namespace
}  // namespace ml_dsa

void add_ml_dsa_schemes(SchemeList& schemes) {
  for (const MlDsaSet& set : ml_dsa_sets()) {
    schemes.push_back(std::make_unique<ml_dsa::MlDsaScheme>(set));
  }
}

}  // namespace pqaccel
