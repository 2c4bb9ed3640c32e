#include "host/model/ml_dsa/ml_dsa.hpp"

#include <algorithm>
#include <string>
#include <type_traits>

#include "host/model/cpu.hpp"
#include "host/model/ml_dsa/routines.hpp"
#include "host/model/record_function.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel::model {
namespace {

const NttPlan& ml_dsa_ntt() {
  static const NttPlan plan = [] {
    NttPlan made{};
    make_ntt_plan(made, kMlDsaN, kMlDsaQ, kMlDsaRoot);
    return made;
  }();
  return plan;
}

// The key in a plan is large, so it starts unset, and is wiped only if it is a secret one.
template <typename Plan>
std::shared_ptr<Plan> make_ml_dsa_plan(const MlDsaSet& set, MlDsaRecords records) {
  std::shared_ptr<Plan> plan(new Plan, [](Plan* old) {
    if constexpr (std::is_same_v<Plan, MlDsaSignPlan>) wipe(old, sizeof *old);
    delete old;
  });
  plan->set = set;
  plan->records = records;
  plan->ntt = &ml_dsa_ntt();
  plan->scale = make_factor(uint64_t{plan->ntt->n_inverse} << 32, kMlDsaQ);
  return plan;
}

// With the word that a routine may read after it.
SecretBytes with_slack(ByteView key) {
  SecretBytes bytes(key.size() + layout::kWordBytes);
  std::copy(key.begin(), key.end(), bytes.begin());
  return bytes;
}

MlDsaLaunch ml_dsa_launch(const MlDsaSet& set, const MlDsaRecords& records, ByteView key,
                          RecordFunction function, ByteView key_digest = {}) {
  const layout::MlDsaShared header{set.k, records.key_bytes != 0, {}};
  MlDsaLaunch launch{SecretBytes(layout::padded_bytes(sizeof header + key.size())),
                     records.key_bytes,
                     records.in_bytes,
                     records.out_bytes,
                     std::move(function),
                     {}};
  std::memcpy(launch.shared.data(), &header, sizeof header);
  std::copy(key.begin(), key.end(), launch.shared.data() + sizeof header);
  std::copy(key_digest.begin(), key_digest.end(), launch.key_digest.begin());
  return launch;
}

MlDsaRecords keygen_records(const MlDsaSet& set) {
  return {0, sizeof(layout::MlDsaSeed),
          layout::padded_bytes(set.public_key_bytes) + layout::padded_bytes(set.secret_key_bytes)};
}

MlDsaRecords sign_records(const MlDsaSet& set, size_t key_bytes) {
  return {key_bytes, key_bytes + sizeof(layout::MlDsaMessage),
          layout::padded_bytes(set.signature_bytes) + sizeof(layout::MlDsaResult)};
}

}  // namespace

MlDsaLaunch ml_dsa_keygen(const MlDsaSet& set) {
  const auto plan = make_ml_dsa_plan<MlDsaPlan>(set, keygen_records(set));
  return ml_dsa_launch(set, plan->records, {}, record_function(&MlDsaRoutines::keygen, plan));
}

MlDsaLaunch ml_dsa_sign(const MlDsaSet& set, ByteView secret_key) {
  const size_t key_bytes = secret_key.empty() ? layout::padded_bytes(set.secret_key_bytes) : 0;
  const MlDsaRecords records = sign_records(set, key_bytes);
  const auto make = [set, records, key = with_slack(secret_key)] {
    const auto plan = make_ml_dsa_plan<MlDsaSignPlan>(set, records);
    const MlDsaRoutines& unit = routines<MlDsaRoutines>();
    if (records.key_bytes == 0) unit.prepare_sign(*plan, key.data());
    wipe_stack();
    return bind_routine(unit.sign, plan);
  };
  return ml_dsa_launch(set, records, secret_key, checkable(make),
                       secret_key.empty() ? ByteView() : ml_dsa_key_digest(secret_key));
}

std::optional<MlDsaLaunch> ml_dsa_sign_checking(const MlDsaSet& set, ByteView key) {
  const MlDsaRecords records = sign_records(set, 0);
  const auto plan = make_ml_dsa_plan<MlDsaSignPlan>(set, records);
  const MlDsaRoutines& unit = routines<MlDsaRoutines>();
  SecretBytes pair(keygen_records(set).out_bytes + layout::kWordBytes);
  const bool is_sound = unit.prepare_sign_checking(*plan, with_slack(key).data(),
                                                   key.size() != set.secret_key_bytes, pair.data());
  wipe_stack();
  if (!is_sound) return std::nullopt;
  const ByteView secret_key(&pair[layout::padded_bytes(set.public_key_bytes)],
                            set.secret_key_bytes);
  return ml_dsa_launch(set, records, secret_key,
                       checkable(bind_routine(unit.sign, plan),
                                 [set, kept = secret_copy(key)] {
                                   return ml_dsa_sign_checking(set, kept).value().function;
                                 }),
                       ml_dsa_key_digest(secret_key));
}

MlDsaLaunch ml_dsa_sign_with_raw_keys(const MlDsaSet& set) {
  const auto plan = make_ml_dsa_plan<MlDsaSignPlan>(
      set, sign_records(set, layout::padded_bytes(set.secret_key_bytes + 1)));
  plan->checks_keys = true;
  return ml_dsa_launch(set, plan->records, {}, record_function(&MlDsaRoutines::sign, plan));
}

MlDsaLaunch ml_dsa_verify(const MlDsaSet& set, ByteView public_key) {
  const size_t key_bytes = public_key.empty() ? layout::padded_bytes(set.public_key_bytes) : 0;
  const size_t rest = sizeof(layout::MlDsaMessage) + layout::padded_bytes(set.signature_bytes);
  const MlDsaRecords records{key_bytes, key_bytes + rest, sizeof(layout::StatusWord)};
  auto make_plan = [set, records, key = with_slack(public_key)] {
    auto plan = make_ml_dsa_plan<MlDsaVerifyPlan>(set, records);
    if (records.key_bytes == 0) routines<MlDsaRoutines>().prepare_verify(*plan, key.data());
    return plan;
  };
  const auto plan = make_plan();
  RecordFunction function = checkable(
      bind_routine(routines<MlDsaRoutines>().verify, plan), [make_plan = std::move(make_plan)] {
        return bind_routine(routines<MlDsaRoutines>().verify, make_plan());
      });
  return ml_dsa_launch(set, records, public_key, std::move(function),
                       public_key.empty() ? ByteView() : bytes_of(plan->key_digest));
}

Bytes ml_dsa_public_key(const MlDsaSet& set, ByteView secret_key) {
  const auto plan = make_ml_dsa_plan<MlDsaPlan>(set, keygen_records(set));
  SecretBytes keys(plan->records.out_bytes);
  const bool in_range =
      routines<MlDsaRoutines>().rebuild_keys(*plan, with_slack(secret_key).data(), keys.data());
  wipe_stack();
  const auto refuse = [&](const char* reason) {
    return InputError("this is no " + std::string(set.name) + " secret key: " + reason);
  };
  if (!in_range) throw refuse("a coefficient of s1 or s2 is out of range");

  const ByteView rebuilt(&keys[layout::padded_bytes(set.public_key_bytes)], set.secret_key_bytes);
  const size_t t0_bytes = set.k * kMlDsaN * kMlDsaD / 8, t0_at = set.secret_key_bytes - t0_bytes;
  const auto agree = [&](size_t at, size_t bytes) {
    bool same = equal(rebuilt.slice(at, bytes), secret_key.slice(at, bytes));
    declassify(&same, sizeof same);
    return same;
  };
  if (!agree(t0_at, t0_bytes)) throw refuse("its t0 does not belong to its s1 and s2");
  if (!agree(kMlDsaKeyDigestAt, 64)) throw refuse("its tr is not the digest of its public key");
  return {keys.data(), keys.data() + set.public_key_bytes};
}

ByteView ml_dsa_key_digest(ByteView secret_key) { return secret_key.slice(kMlDsaKeyDigestAt, 64); }

}  // namespace pqaccel::model
