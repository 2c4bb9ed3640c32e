// Ring-LWE's items as kernel records.
#include "host/model/ring_lwe/ring_lwe.hpp"

#include "host/base/text.hpp"
#include "host/scheme/key_per_item.hpp"

namespace pqaccel {
namespace ring_lwe {
namespace {

using namespace layout;

// Roughly the 64-bit operations of one block, nearly all of them Keccak's.
constexpr uint64_t kBlockWork = 400'000;
constexpr uint64_t kKemWork = kRingLweKemBlocks * kBlockWork;

// An operation that is one job, with a record for each item.
template <typename In, typename Out>
class RecordOperation final : public Operation {
 public:
  // The input that must have a given length.
  struct Sized {
    Field field;
    size_t bytes;
    std::string what;
  };
  using Pack = std::function<void(Item&, In&)>;
  using Unpack = std::function<void(Item&, const Out&)>;

  RecordOperation(Job job, std::optional<Sized> input, Pack pack, Unpack unpack)
      : job_(std::move(job)),
        input_(std::move(input)),
        pack_(std::move(pack)),
        unpack_(std::move(unpack)) {}

  const Job& main_job() const override { return job_; }

  void apply(Executor& executor, const Items& items) const override {
    const Items well_sized =
        input_ ? with_length(items, input_->field, input_->bytes, input_->what) : items;
    run_items<In, Out>(executor, job_, well_sized, pack_, unpack_);
  }

 private:
  Job job_;
  std::optional<Sized> input_;
  Pack pack_;
  Unpack unpack_;
};

void pack_ciphertext(Item& item, uint8_t& record) {
  std::copy(item[Field::kCiphertext].begin(), item[Field::kCiphertext].end(), &record);
}

// Chosen raw ciphertexts reveal a key, so a set's KEM and its raw blocks are two schemes.
enum class Use { kRawBlocks, kKem };

SchemeInfo info_of(const RingLweSet& set, Use use) {
  const bool is_kem = use == Use::kKem;
  std::vector<std::pair<std::string, double>> parameters = {
      {"n", set.n}, {"q", set.q}, {"sigma", set.sigma}};
  if (!is_kem) parameters.emplace_back("block_bytes", set.message_bytes());
  return {join(set.name, set.has_kem && !is_kem ? kRawSuffix : ""),
          "lwe",
          {Op::kKeygen, is_kem ? Op::kEncaps : Op::kEncrypt, is_kem ? Op::kDecaps : Op::kDecrypt},
          set.public_key_bytes(),
          kRingLweSeedBytes,
          is_kem ? sizeof(RingLweKemCiphertext) : set.ciphertext_bytes(),
          set.classical_bits,
          set.quantum_bits,
          set.claimed_bits,
          /*research_grade=*/!is_kem || set.classical_bits < 128,
          parameters};
}

class RingLweScheme final : public Scheme {
 public:
  RingLweScheme(const RingLweSet& set, Use use) : Scheme(info_of(set, use)), set_(set) {}

  // Both uses of a set run on its kernels.
  std::string kernel_for(Op op) const override {
    return join("ring_lwe_", set_.n, "_", shape_of(op).name);
  }

  void check_key(Field kind, ByteView bytes) const override {
    Scheme::check_key(kind, bytes);
    if (kind == Field::kPublicKey && !model::ring_lwe_public_key(set_, bytes)) {
      throw InputError(join("this is no ", name(), " public key: a coefficient is not below q"));
    }
  }

  RawKey public_key_of(Executor& executor, const RawKey& secret_key) const override {
    const Wiped<RingLweKeyPair> keys = expand(executor, secret_key);
    return {this, Field::kPublicKey, secret_copy(public_bytes(keys))};
  }

  std::unique_ptr<Operation> prepare(Executor& executor, Op op, const RawKey* key) const override {
    if (op == Op::kKeygen) return keygen();
    if (key == nullptr) {
      const bool is_kem = op == Op::kEncaps || op == Op::kDecaps;
      const size_t bytes = is_kem ? sizeof(RingLweEncapsulation) : set_.ciphertext_bytes();
      return key_per_item(*this, op, {kernel_for(op), {}, bytes, bytes, kKemWork, {}});
    }
    if (op == Op::kEncrypt) return encrypt(*model::ring_lwe_public_key(set_, key->bytes));
    if (op == Op::kEncaps) return encaps(*model::ring_lwe_public_key(set_, key->bytes));
    const Wiped<RingLweKeyPair> keys = expand(executor, *key);
    return op == Op::kDecrypt ? decrypt(keys.secret_key) : decaps(keys);
  }

 private:
  ByteView public_bytes(const RingLweKeyPair& keys) const {
    return {keys.public_key, set_.public_key_bytes()};
  }

  Job keygen_job() const {
    return make_job<RingLweSeed, RingLweKeyPair>(kernel_for(Op::kKeygen), RingLweKeygenShared{},
                                                 kBlockWork, model::ring_lwe_keygen(set_));
  }

  Wiped<RingLweKeyPair> expand(Executor& executor, const RawKey& secret_key) const {
    Wiped<RingLweKeyPair> keys;
    executor.run(
        keygen_job(), 1,
        [&](size_t, uint8_t* in) { std::copy_n(secret_key.bytes.data(), kRingLweSeedBytes, in); },
        [&](size_t, const uint8_t* out) {
          static_cast<RingLweKeyPair&>(keys) = *reinterpret_cast<const RingLweKeyPair*>(out);
        });
    require_finished(keys.result.status, kernel_for(Op::kKeygen));
    return keys;
  }

  std::unique_ptr<Operation> keygen() const {
    return std::make_unique<RecordOperation<RingLweSeed, RingLweKeyPair>>(
        keygen_job(), std::nullopt,
        [](Item& item, RingLweSeed& in) {
          std::copy_n(item.coins.data(), sizeof in.bytes, in.bytes);
          assign(item[Field::kSecretKey], in.bytes);
        },
        [this, kernel = kernel_for(Op::kKeygen)](Item& item, const RingLweKeyPair& out) {
          require_finished(out.result.status, kernel);
          assign(item[Field::kPublicKey], public_bytes(out));
        });
  }

  std::unique_ptr<Operation> encrypt(const RingLwePublicKey& key) const {
    using Encrypt = RecordOperation<RingLweMessage, uint8_t>;
    const size_t bytes = set_.ciphertext_bytes();
    return std::make_unique<Encrypt>(
        Job{kernel_for(Op::kEncrypt), secret_copy(bytes_of(key)), sizeof(RingLweMessage), bytes,
            kBlockWork, model::ring_lwe_encrypt(set_, key)},
        Encrypt::Sized{Field::kMessage, set_.message_bytes(), name() + " message"},
        [](Item& item, RingLweMessage& in) {
          std::copy_n(item.coins.data(), sizeof in.coins, in.coins);
          std::copy(item[Field::kMessage].begin(), item[Field::kMessage].end(), in.bytes);
        },
        [bytes](Item& item, const uint8_t& out) {
          assign(item[Field::kCiphertext], {&out, bytes});
        });
  }

  std::unique_ptr<Operation> decrypt(const RingLweSecretKey& key) const {
    using Decrypt = RecordOperation<uint8_t, RingLweDecrypted>;
    const size_t bytes = set_.ciphertext_bytes();
    return std::make_unique<Decrypt>(
        Job{kernel_for(Op::kDecrypt), secret_copy(bytes_of(key)), bytes, sizeof(RingLweDecrypted),
            kBlockWork / 8, model::ring_lwe_decrypt(set_, key)},
        Decrypt::Sized{Field::kCiphertext, bytes, name() + " ciphertext"}, pack_ciphertext,
        [this](Item& item, const RingLweDecrypted& out) {
          if (out.result.status == kOk) {
            assign(item[Field::kMessage], {out.bytes, set_.message_bytes()});
          } else {
            item.error = join("this is no ", name(), " ciphertext: a coefficient is not below q");
          }
        });
  }

  std::unique_ptr<Operation> encaps(const RingLwePublicKey& key) const {
    return std::make_unique<RecordOperation<RingLweSeed, RingLweEncapsulation>>(
        make_job<RingLweSeed, RingLweEncapsulation>(kernel_for(Op::kEncaps), key, kKemWork,
                                                    model::ring_lwe_encaps(set_, key)),
        std::nullopt,
        [](Item& item, RingLweSeed& in) {
          std::copy_n(item.coins.data(), sizeof in.bytes, in.bytes);
        },
        [](Item& item, const RingLweEncapsulation& out) {
          assign(item[Field::kCiphertext], bytes_of(out.ciphertext));
          assign(item[Field::kSharedSecret], out.secret.bytes);
        });
  }

  std::unique_ptr<Operation> decaps(const RingLweKeyPair& keys) const {
    using Decaps = RecordOperation<uint8_t, RingLweSeed>;
    Wiped<RingLweDecapsShared> shared;
    shared.public_key = *model::ring_lwe_public_key(set_, public_bytes(keys));
    shared.secret_key = keys.secret_key;
    return std::make_unique<Decaps>(
        make_job<RingLweKemCiphertext, RingLweSeed>(kernel_for(Op::kDecaps), shared, kKemWork,
                                                    model::ring_lwe_decaps(set_, shared)),
        Decaps::Sized{Field::kCiphertext, sizeof(RingLweKemCiphertext), name() + " ciphertext"},
        pack_ciphertext,
        [](Item& item, const RingLweSeed& out) { assign(item[Field::kSharedSecret], out.bytes); });
  }

  const RingLweSet& set_;
};

}  // namespace
}  // namespace ring_lwe

void add_ring_lwe_schemes(SchemeList& schemes) {
  for (const RingLweSet& set : ring_lwe_sets()) {
    using ring_lwe::RingLweScheme, ring_lwe::Use;
    if (set.has_kem) schemes.push_back(std::make_unique<RingLweScheme>(set, Use::kKem));
    schemes.push_back(std::make_unique<RingLweScheme>(set, Use::kRawBlocks));
  }
}

}  // namespace pqaccel
