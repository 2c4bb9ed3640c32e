#include "host/model/ring_lwe/ring_lwe.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "host/model/cpu.hpp"
#include "host/model/record_function.hpp"
#include "host/model/ring_lwe/routines.hpp"
#include "host/model/sha3.hpp"

namespace pqaccel {

const std::vector<RingLweSet>& ring_lwe_sets() {
  static const std::vector<RingLweSet> sets = {
#include "generated/ring_lwe_rows.inc"
  };
  return sets;
}

const RingLweSet& ring_lwe_set(std::string_view name) {
  for (const RingLweSet& set : ring_lwe_sets()) {
    if (set.name == name) return set;
  }
  throw std::out_of_range("no Ring-LWE set is named " + std::string(name));
}

namespace model {
namespace {

std::shared_ptr<RingLwePlan> ring_lwe_shape(const RingLweSet& set) {
  auto plan = make_secret_plan<RingLwePlan>();
  plan->n = set.n;
  plan->q = set.q;
  plan->q_bits = set.q_bits;
  plan->norm_cap = set.norm_cap;
  return plan;
}

std::shared_ptr<RingLwePlan> ring_lwe_plan(const RingLweSet& set,
                                           const layout::RingLwePublicKey* public_key,
                                           const layout::RingLweSecretKey* secret_key) {
  auto plan = ring_lwe_shape(set);
  make_ntt_plan(plan->ntt, set.n, set.q, set.psi);
  plan->one = make_factor(1, set.q);
  plan->n_inverse = make_factor(plan->ntt.n_inverse, set.q);
  fill_cdt(plan->cdt, set.cdt, set.cdt_entries, 1);
  if (public_key != nullptr) {
    for (size_t i = 0; i < set.n; ++i) {
      plan->a[i] = public_key->a_and_p[i][0];
      plan->p[i] = public_key->a_and_p[i][1];
    }
    std::memcpy(plan->key_digest, public_key->digest, sizeof plan->key_digest);
  }
  if (secret_key != nullptr) {
    std::memcpy(plan->r2, secret_key->r2, sizeof plan->r2);
    std::memcpy(plan->rejection_key, secret_key->rejection_key, sizeof plan->rejection_key);
  }
  return plan;
}

}  // namespace

RecordFunction ring_lwe_keygen(const RingLweSet& set) {
  return record_function(&RingLweRoutines::keygen, ring_lwe_plan(set, nullptr, nullptr));
}

RecordFunction ring_lwe_encrypt(const RingLweSet& set, const layout::RingLwePublicKey& key) {
  return record_function(&RingLweRoutines::encrypt, ring_lwe_plan(set, &key, nullptr));
}

RecordFunction ring_lwe_decrypt(const RingLweSet& set, const layout::RingLweSecretKey& key) {
  return record_function(&RingLweRoutines::decrypt, ring_lwe_plan(set, nullptr, &key));
}

RecordFunction ring_lwe_encaps(const RingLweSet& set, const layout::RingLwePublicKey& key) {
  return record_function(&RingLweRoutines::encaps, ring_lwe_plan(set, &key, nullptr));
}

RecordFunction ring_lwe_decaps(const RingLweSet& set, const layout::RingLweDecapsShared& keys) {
  return record_function(&RingLweRoutines::decaps,
                         ring_lwe_plan(set, &keys.public_key, &keys.secret_key));
}

std::optional<layout::RingLwePublicKey> ring_lwe_public_key(const RingLweSet& set, ByteView bytes) {
  layout::RingLwePublicKey key{};
  if (bytes.size() != set.public_key_bytes() ||
      !routines<RingLweRoutines>().expand_public_key(*ring_lwe_shape(set), bytes.data(), key)) {
    return std::nullopt;
  }
  const uint64_t domain = layout::ring_lwe_domain(layout::kRingLweTagPublicKey, 0, set.q);
  shake256({bytes_of(domain), bytes}, key.digest, sizeof key.digest);
  return key;
}

}  // namespace model
}  // namespace pqaccel
