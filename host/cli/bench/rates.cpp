#include "host/cli/bench/rates.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <future>

#include "host/base/bytes.hpp"
#include "host/base/interrupt.hpp"
#include "host/io/input.hpp"
#include "pqaccel/options.hpp"

namespace pqaccel {
namespace {

constexpr size_t kEd25519Items = 250;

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
                                const std::function<void()>& after_round) {
  std::vector<std::array<double, kBenchRounds>> samples(workloads.size());
  for (size_t round = 0; round < kBenchRounds; ++round) {
    for (size_t i = 0; i < workloads.size(); ++i) {
      samples[i][round] = rate_of(workloads[i], seconds_each / kBenchRounds);
    }
    after_round();
  }
  std::vector<Rate> rates;
  for (auto& rounds : samples) {
    std::sort(rounds.begin(), rounds.end());
    rates.push_back({rounds[kBenchRounds / 2], rounds.front(), rounds.back()});
  }
  return rates;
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
