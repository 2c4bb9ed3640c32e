#include <set>

#include "host/api/batch.hpp"
#include "host/api/sample_arrays.hpp"
#include "host/base/fork.hpp"
#include "host/base/text.hpp"
#include "host/run/options.hpp"
#include "host/sampler/keystream.hpp"
#include "host/scheme/key_file.hpp"
#include "host/scheme/polymul/polymul.hpp"

namespace pqaccel {
namespace {

Bytes plain_copy(const SecretBytes& bytes) { return {bytes.begin(), bytes.end()}; }

ItemFiller filling(Field field, const std::vector<Bytes>& values) {
  return [field, &values](Item& item) { assign(item[field], values[item.index]); };
}

std::vector<Bytes> results_of(Field field, const Task& task, size_t count, const ItemFiller& fill) {
  std::vector<Bytes> results;
  results.reserve(count);
  run_batch(task, count, fill, [&](Item& item) { results.push_back(plain_copy(item[field])); });
  return results;
}

SignatureForm with_context(const Bytes& context) {
  SignatureForm form;
  form.context = context;
  return form;
}

std::vector<int32_t> drawn(Session& session, const SampleRequest& request, const RowArrays& arrays,
                           size_t rows) {
  const SampleStream stream(session, request);
  if (rows > PTRDIFF_MAX / sizeof(int32_t) / stream.plan().columns) {
    throw InputError(join(rows, " samples do not fit in memory"));
  }
  std::vector<int32_t> samples(rows * stream.plan().columns);
  draw_into(session.backend(kSamplerFamily), stream, arrays, rows, samples.data());
  return samples;
}

}  // namespace

struct Key::State : RawKey {};

Key Key::parse(std::string_view file) {
  return Key(std::make_shared<State>(State{parse_key(file, "the key")}));
}

Key Key::parse(std::string_view file, std::string_view passphrase) {
  return Key(std::make_shared<State>(State{parse_key(file, "the key", secret_copy(passphrase))}));
}

Key Key::public_key() const { return Key(std::make_shared<State>(State{public_half(*state_)})); }

const std::string& Key::scheme() const { return state_->scheme->name(); }

bool Key::is_secret() const { return state_->kind == Field::kSecretKey; }

std::string Key::serialize() const { return std::string(ByteView(write_key(*state_)).text()); }

std::string Key::serialize(std::string_view passphrase) const {
  return std::string(ByteView(write_key(*state_, secret_copy(passphrase))).text());
}

struct Accelerator::State : Session {
  using Session::Session;

  Task start_with(const RawKey& key, Op op, const SignatureForm& form = {}) {
    warn_once(*key.scheme);
    return start(*key.scheme, op, &key, form);
  }

  // A handler that throws refuses the scheme, and is asked again at the next call.
  void warn_once(const Scheme& scheme) {
    if (!scheme.info().research_grade || warned_of.count(&scheme) != 0) return;
    warn(options(), scheme.caution());
    warned_of.insert(&scheme);
  }

  std::set<const Scheme*> warned_of;
};

Accelerator::Accelerator(Options options) {
  // These are made at first use, and a child forked in the midst of that would wait for ever.
  const ForkShield shield;
  all_schemes();
  all_samplers();
  all_multipliers();
  op_shapes();
  generator_names();
  check_options(options);
  state_ = std::make_unique<State>(std::move(options));
}
Accelerator::Accelerator(Accelerator&& other) noexcept = default;
Accelerator& Accelerator::operator=(Accelerator&& other) noexcept = default;
Accelerator::~Accelerator() = default;

KeyPair Accelerator::keygen(std::string_view scheme) { return keygen(scheme, 1).front(); }

std::vector<KeyPair> Accelerator::keygen(std::string_view scheme_name, size_t count) {
  const Scheme& scheme = find_scheme(scheme_name);
  state_->warn_once(scheme);
  std::vector<KeyPair> pairs;
  pairs.reserve(count);
  const auto collect = [&](Item& item) {
    const auto key = [&](Field kind) {
      return Key(std::make_shared<Key::State>(Key::State{{&scheme, kind, std::move(item[kind])}}));
    };
    pairs.push_back({key(Field::kPublicKey), key(Field::kSecretKey)});
  };
  run_batch(
      state_->start(scheme, Op::kKeygen, nullptr), count, [](Item&) {}, collect);
  return pairs;
}

std::vector<Bytes> Accelerator::sign(const Key& secret_key, const std::vector<Bytes>& messages,
                                     const Bytes& context) {
  return results_of(Field::kSignature,
                    state_->start_with(*secret_key.state_, Op::kSign, with_context(context)),
                    messages.size(), filling(Field::kMessage, messages));
}

std::vector<bool> Accelerator::verify(const Key& key, const std::vector<Bytes>& messages,
                                      const std::vector<Bytes>& signatures, const Bytes& context) {
  if (messages.size() != signatures.size()) {
    throw InputError(join(messages.size(), " messages came with ", signatures.size(),
                          " signatures; give one for each"));
  }
  const auto fill = [&](Item& item) {
    assign(item[Field::kMessage], messages[item.index]);
    assign(item[Field::kSignature], signatures[item.index]);
  };
  std::vector<bool> verdicts;
  run_batch(state_->start_with(*key.state_, Op::kVerify, with_context(context)), messages.size(),
            fill, [&](Item& item) { verdicts.push_back(item.valid); });
  return verdicts;
}

Encapsulations Accelerator::encaps(const Key& key, size_t count) {
  Encapsulations results;
  results.ciphertexts.reserve(count);
  results.shared_secrets.reserve(count);
  const auto collect = [&](Item& item) {
    results.ciphertexts.push_back(plain_copy(item[Field::kCiphertext]));
    results.shared_secrets.push_back(plain_copy(item[Field::kSharedSecret]));
  };
  run_batch(
      state_->start_with(*key.state_, Op::kEncaps), count, [](Item&) {}, collect);
  return results;
}

std::vector<Bytes> Accelerator::decaps(const Key& secret_key,
                                       const std::vector<Bytes>& ciphertexts) {
  return results_of(Field::kSharedSecret, state_->start_with(*secret_key.state_, Op::kDecaps),
                    ciphertexts.size(), filling(Field::kCiphertext, ciphertexts));
}

std::vector<uint32_t> Accelerator::polymul(const std::vector<int64_t>& a,
                                           const std::vector<int64_t>& b, int64_t modulus,
                                           std::string_view multiplier) {
  const Ring ring(a.size(), b.size(), modulus);
  const auto operands = [&](size_t /*index*/, uint32_t* first, uint32_t* second) {
    reduce(ring, a.data(), first);
    reduce(ring, b.data(), second);
  };
  std::vector<uint32_t> product(ring.n);
  const Multiplier& chosen = find_multiplier(multiplier, ring);
  chosen.multiply(state_->backend(chosen.family), {ring, 1, operands, product.data()});
  return product;
}

std::vector<int32_t> Accelerator::sample(const Distribution& distribution, size_t count) {
  return drawn(*state_, request_for(distribution), {}, count);
}

std::vector<int32_t> Accelerator::sample_each(const Distribution& distribution,
                                              const std::vector<double>& centers,
                                              const std::vector<double>& sigmas) {
  if (!centers.empty() && !sigmas.empty() && centers.size() != sigmas.size()) {
    throw InputError(
        join(centers.size(), " centres came with ", sigmas.size(), " widths; give one for each"));
  }
  SampleRequest request = request_for(distribution);
  // With no rows the call is still checked and counted; the distribution shows which list is meant.
  request.has_sigmas = !sigmas.empty() || (centers.empty() && !distribution.sigma);
  request.has_centers = !centers.empty() || !request.has_sigmas;
  const RowArrays arrays{centers.empty() ? nullptr : centers.data(),
                         sigmas.empty() ? nullptr : sigmas.data()};
  return drawn(*state_, request, arrays, std::max(centers.size(), sigmas.size()));
}

std::vector<int32_t> Accelerator::sample_g_lattice(const Distribution& distribution,
                                                   int64_t modulus, int64_t base,
                                                   const std::vector<int64_t>& syndromes) {
  SampleRequest request = request_for(distribution);
  request.modulus = modulus;
  request.base = base;
  request.has_syndromes = true;
  return drawn(*state_, request, {nullptr, nullptr, syndromes.data()}, syndromes.size());
}

}  // namespace pqaccel
