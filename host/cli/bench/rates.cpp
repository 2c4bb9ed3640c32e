#include "host/cli/bench/rates.hpp"

#include <openssl/evp.h>

#include <future>

#include "host/base/interrupt.hpp"
#include "host/run/pipeline.hpp"

namespace pqaccel {
namespace {

constexpr size_t kLaunchesEach = 4;
constexpr size_t kEd25519Items = 500;

double rate_of(const Workload& workload, double seconds) {
  const Clock::time_point start = Clock::now();
  for (double items = 0, counted = 0;;) {
    throw_if_interrupted();
    const Work work = workload();
    items += work.items;
    counted += work.seconds.value_or(0);
    const double elapsed = std::chrono::duration<double>(Clock::now() - start).count();
    if (elapsed >= seconds) return items / (work.seconds ? counted : elapsed);
  }
}

void run_ed25519(Op op, EVP_PKEY* key) {
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(),
                                                                   EVP_MD_CTX_free);
  const uint8_t message[kBenchMessageBytes] = {};
  uint8_t signature[64];
  size_t size = sizeof signature;
  const auto sign = [&] {
    return EVP_DigestSign(context.get(), signature, &size, message, sizeof message) == 1;
  };
  const auto verify = [&] {
    return EVP_DigestVerify(context.get(), signature, size, message, sizeof message) == 1;
  };
  // One context serves every call, as in `openssl speed`.
  bool ok = EVP_DigestSignInit(context.get(), nullptr, nullptr, nullptr, key) == 1 && sign();
  if (op == Op::kVerify) {
    ok = ok && EVP_DigestVerifyInit(context.get(), nullptr, nullptr, nullptr, key) == 1;
  }
  for (size_t i = 0; i < kEd25519Items; ++i) ok = ok && (op == Op::kSign ? sign() : verify());
  if (!ok) throw DeviceError("OpenSSL's Ed25519 failed; check OpenSSL's configuration");
}

}  // namespace

std::vector<Rate> measure_rates(const std::vector<Workload>& workloads, double seconds_each,
                                const std::function<void()>& after_turn) {
  std::vector<std::array<double, kBenchRounds>> samples(workloads.size());
  for (size_t round = 0; round < kBenchRounds; ++round) {
    for (size_t i = 0; i < workloads.size(); ++i) {
      samples[i][round] = rate_of(workloads[i], seconds_each / kBenchRounds);
      after_turn();
    }
  }
  std::vector<Rate> rates;
  for (auto& rounds : samples) {
    std::sort(rounds.begin(), rounds.end());
    rates.push_back({rounds[kBenchRounds / 2], rounds.front(), rounds.back()});
  }
  return rates;
}

SignatureBatch::SignatureBatch(const Options& options, const Scheme& scheme)
    : session_(options), scheme_(scheme), items_(1) {
  session_.start(scheme, Op::kKeygen, nullptr).apply_all(items_);
  const RawKey key{&scheme, Field::kSecretKey, items_[0][Field::kSecretKey]};
  for (const Op op : {Op::kSign, Op::kVerify}) tasks_.push_back(session_.start(scheme, op, &key));

  const Spread spread = spread_of(backend(), job(Op::kSign));
  items_.resize(kLaunchesEach * spread.workers * spread.chunk_items);
  for (Item& item : items_) item[Field::kMessage].resize(kBenchMessageBytes);
  run(Op::kSign);
}

Work SignatureBatch::run(Op op) {
  task_for(op).apply_all(items_);
  for (const Item& item : items_) {
    if (op == Op::kVerify && !item.valid) throw DeviceError("a good signature was refused");
  }
  return {items_.size()};
}

Work SignatureBatch::run_kernel_alone(Op op) {
  Executor& executor = backend().executor(0);
  Items launch(std::min(items_.size(), executor.capacity(job(op))));
  for (size_t i = 0; i < launch.size(); ++i) launch[i] = &items_[i];
  const double before = executor.kernel_seconds();
  task_for(op).apply(executor, launch);
  return {launch.size(), executor.kernel_seconds() - before};
}

Workload ed25519_workload(Op op, unsigned threads) {
  Seed seed;
  fill_from_os(seed.data(), seed.size());
  const std::shared_ptr<EVP_PKEY> key(
      EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, nullptr, seed.data(), seed.size()),
      EVP_PKEY_free);
  return [=] {
    std::vector<std::future<void>> others;
    for (unsigned i = 1; i < threads; ++i) {
      others.push_back(std::async(std::launch::async, run_ed25519, op, key.get()));
    }
    run_ed25519(op, key.get());
    for (auto& other : others) other.get();
    return Work{threads * kEd25519Items};
  };
}

}  // namespace pqaccel
