#include "host/model/ml_kem/ml_kem.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string>

#include "host/model/cpu.hpp"
#include "host/model/ml_kem/routines.hpp"
#include "host/model/record_function.hpp"

namespace pqaccel {

const MlKemSet& ml_kem_set(std::string_view name) {
  for (const MlKemSet& set : kMlKemSets) {
    if (set.name == name) return set;
  }
  throw std::out_of_range("no ML-KEM set is named " + std::string(name));
}

namespace model {
namespace {

using layout::ml_kem_padded;

MlKemShape ml_kem_shape(const layout::MlKemMode& mode) {
  return {mode.rank,           mode.eta1,       mode.du,         mode.dv,
          mode.vector_bytes(), mode.ek_bytes(), mode.dk_bytes(), mode.ciphertext_bytes()};
}

MlKemKernel ml_kem_kernel(const MlKemSet& set, ByteView key,
                          MlKemRoutines::Expand MlKemRoutines::*expand,
                          MlKemRoutines::Run MlKemRoutines::*run, size_t in_bytes, size_t out_bytes,
                          bool tries_keys = false) {
  layout::MlKemMode mode = set.mode;
  mode.key_per_item = key.empty() ? 1 : 0;
  SecretBytes shared(ml_kem_padded(sizeof mode + key.size()));
  std::memcpy(shared.data(), &mode, sizeof mode);
  std::copy(key.begin(), key.end(), shared.data() + sizeof mode);

  in_bytes = ml_kem_padded(in_bytes);
  out_bytes = ml_kem_padded(out_bytes);
  const auto make_plan = [=](ByteView bytes) {
    auto plan = make_secret_plan<MlKemPlan>();
    static_cast<MlKemShape&>(*plan) = ml_kem_shape(mode);
    plan->in_bytes = in_bytes;
    plan->out_bytes = out_bytes;
    plan->key_per_item = bytes.empty();
    plan->tries_keys = tries_keys;
    if (!bytes.empty()) {
      (routines<MlKemRoutines>().*expand)(*plan, bytes.data());
      wipe_stack();
    }
    return plan;
  };
  const auto plan = make_plan(key);
  RecordFunction function =
      checkable(bind_routine(routines<MlKemRoutines>().*run, plan), [=, kept = secret_copy(key)] {
        return bind_routine(routines<MlKemRoutines>().*run, make_plan(kept));
      });
  return {std::move(shared), in_bytes, out_bytes, std::move(function), plan->key.valid};
}

MlKemKernel decaps_kernel(const MlKemSet& set, ByteView dk, bool tries_keys) {
  return ml_kem_kernel(set, dk, &MlKemRoutines::expand_dk, &MlKemRoutines::decaps,
                       (dk.empty() ? set.mode.dk_bytes() : 0) + set.mode.ciphertext_bytes(),
                       sizeof(layout::MlKemResult), tries_keys);
}

}  // namespace

MlKemKernel ml_kem_keygen(const MlKemSet& set) {
  return ml_kem_kernel(set, {}, nullptr, &MlKemRoutines::keygen, 2 * layout::kMlKemSeedBytes,
                       set.mode.dk_bytes());
}

MlKemKernel ml_kem_encaps(const MlKemSet& set, ByteView ek) {
  return ml_kem_kernel(set, ek, &MlKemRoutines::expand_ek, &MlKemRoutines::encaps,
                       (ek.empty() ? set.mode.ek_bytes() : 0) + layout::kMlKemSeedBytes,
                       set.mode.ciphertext_bytes() + sizeof(layout::MlKemResult));
}

MlKemKernel ml_kem_decaps(const MlKemSet& set, ByteView dk) {
  return decaps_kernel(set, dk, false);
}

MlKemKernel ml_kem_decaps_trying_keys(const MlKemSet& set, ByteView dk) {
  return decaps_kernel(set, dk, true);
}

bool ml_kem_ek_is_reduced(const MlKemSet& set, ByteView ek) {
  return routines<MlKemRoutines>().ek_is_reduced(ml_kem_shape(set.mode), ek.data());
}

bool ml_kem_dk_is_reduced(const MlKemSet& set, ByteView dk) {
  const auto is_reduced = routines<MlKemRoutines>().ek_is_reduced;
  const MlKemShape shape = ml_kem_shape(set.mode);
  const bool secret_is_reduced = is_reduced(shape, dk.data());
  wipe_stack();
  return is_reduced(shape, dk.data() + shape.vector_bytes) && secret_is_reduced;
}

bool ml_kem_dk_has_its_digest(const MlKemSet& set, ByteView dk) {
  return routines<MlKemRoutines>().dk_has_its_digest(ml_kem_shape(set.mode), dk.data());
}

}  // namespace model
}  // namespace pqaccel
