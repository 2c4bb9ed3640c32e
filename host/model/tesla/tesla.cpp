#include "host/model/tesla/tesla.hpp"

#include <algorithm>

#include "host/model/cpu.hpp"
#include "host/model/record_function.hpp"
#include "host/model/sha3.hpp"
#include "host/model/tesla/routines.hpp"

namespace pqaccel::model {
namespace {

template <typename Plan>
std::shared_ptr<Plan> make_plan(const TeslaSet& set, const layout::TeslaRing& ring) {
  auto plan = make_secret_plan<Plan>();
  plan->q = set.q;
  plan->q_bits = set.q_bits;
  plan->omega = set.omega;
  plan->d = set.d;
  plan->L = set.L;
  plan->B = set.B;
  plan->U = set.U;
  plan->z_bits = set.z_bits;
  make_ntt_plan(plan->ntt, layout::kTeslaN, set.q, set.psi);
  routines<TeslaRoutines>().prepare_ring(*plan, ring);
  return plan;
}

bool unpack_tesla_key(const TeslaSet& set, ByteView public_key, layout::TeslaVerifyShared& shared) {
  if (public_key.size() != set.public_key_bytes()) return false;
  routines<TeslaRoutines>().unpack_public_key(public_key.data(), set.q_bits, shared);
  uint32_t room = 0;
  for (size_t i = 0; i < layout::kTeslaN; ++i) {
    room |= (set.q - 1 - shared.t1[i]) | (set.q - 1 - shared.t2[i]);
  }
  return room >> 31 == 0;
}

}  // namespace

RecordFunction tesla_keygen(const TeslaSet& set, const layout::TeslaKeygenShared& shared) {
  return checkable([set, kept = kept_secret(shared)] {
    const auto plan = make_plan<TeslaKeygenPlan>(set, kept->ring);
    const uint64_t* padding = std::find(std::begin(kept->cdt), std::end(kept->cdt) - 1, UINT64_MAX);
    plan->cdt_entries = std::copy(kept->cdt, padding, plan->cdt) - plan->cdt;
    return bind_routine(routines<TeslaRoutines>().keygen, plan);
  });
}

RecordFunction tesla_sign(const TeslaSet& set, const layout::TeslaSignShared& shared) {
  return checkable([set, kept = kept_secret(shared)] {
    const auto plan = make_plan<TeslaSignPlan>(set, kept->ring);
    routines<TeslaRoutines>().prepare_sign(*plan, kept->key);
    wipe_stack();
    return bind_routine(routines<TeslaRoutines>().sign, plan);
  });
}

RecordFunction tesla_verify(const TeslaSet& set, const layout::TeslaVerifyShared& shared) {
  return checkable([set, kept = kept_secret(shared)] {
    const auto plan = make_plan<TeslaVerifyPlan>(set, kept->ring);
    routines<TeslaRoutines>().prepare_verify(*plan, *kept);
    return bind_routine(routines<TeslaRoutines>().verify, plan);
  });
}

bool is_tesla_public_key(const TeslaSet& set, ByteView public_key) {
  layout::TeslaVerifyShared unpacked;
  return unpack_tesla_key(set, public_key, unpacked);
}

std::optional<layout::TeslaVerifyShared> tesla_verify_shared(const TeslaSet& set,
                                                             ByteView public_key) {
  layout::TeslaVerifyShared shared{};
  if (!unpack_tesla_key(set, public_key, shared)) return std::nullopt;
  shared.ring = set.ring;
  const uint64_t domain = layout::tesla_domain(layout::kTeslaTagPublicKey, 0, set.q);
  shake256({bytes_of(domain), public_key}, shared.key_digest, sizeof shared.key_digest);
  return shared;
}

}  // namespace pqaccel::model
