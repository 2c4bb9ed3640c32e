#include "host/model/ml_dsa/simd/signing_keys.hpp"

namespace pqaccel::model::PQACCEL_UNIT::ml_dsa {
namespace {

// All of the key but its matrix. The windows are those of sparse.hpp.
void expand_secrets(const MlDsaPlan& plan, const uint8_t* secret_key, MlDsaSigningKey& key) {
  const MlDsaSet& set = plan.set;
  const FieldReader small(secret_key + kSecretsAt, set.eta_bits);
  const auto eta = static_cast<int8_t>(set.eta);
  for (size_t j = 0; j < set.l + set.k; ++j) {
    int8_t* table = key.windows[j];
    for (size_t i = 0; i < kN; i += kLanes32) {
      store_bytes(reinterpret_cast<uint8_t*>(table + i), small.at(j * kN + i));
    }
    for (size_t i = 0; i < kN; i += kVectorBytes) {
      const I8 values = eta - load<I8>(table + i);
      store(table + i, values);
      store(table + kN + i, -values);
      store(table + 2 * kN + i, values);
    }
  }
  const FieldReader t0(secret_key + kSecretsAt + packed_bytes(set.l + set.k, set.eta_bits), kD);
  for (size_t row = 0; row < set.k; ++row) {
    for (size_t i = 0; i < kN; i += kLanes32) {
      store(key.t0[row] + i, kZero + (1u << (kD - 1)) - t0.at(row * kN + i));
    }
    unreduced_forward_ntt(*plan.ntt, key.t0[row]);
  }
}

}  // namespace

void prepare_sign(MlDsaSignPlan& plan, const uint8_t* secret_key) {
  std::memcpy(plan.seeds, secret_key, sizeof plan.seeds);
  const Scratch<Sponges> sponges;
  Scratch<MatrixSampler>()->expand(plan.set, secret_key, *sponges, plan.key.matrix, plan.set.l);
  expand_secrets(plan, secret_key, plan.key);
}

void OwnKeys::reset() {
  for (size_t i = 0; i < kLanes64; ++i) {
    in_line_[i] = &keys_[i];
    in_lanes_[i] = &keys_[kLanes64 + i];
  }
}

// An expanded key is sound if its s1 and s2 are in range and give the same key again.
void OwnKeys::make_and_check(const MlDsaSignPlan& plan, const uint8_t* records, size_t count) {
  KeyOrder orders[kLanes64]{};
  for (size_t i = 0; i < count; ++i, records += plan.records.in_bytes) {
    orders[i] = {records, records[plan.records.key_bytes - 1] != 0, in_line_[i]->matrix, made_[i],
                 0};
  }
  maker_.make(plan, orders, count);
  for (size_t i = 0; i < count; ++i) {
    const KeyOrder& order = orders[i];
    encoded_[i] = made_[i] + secret_key_at(plan.set);
    refused_[i] = !order.is_seed &&
                  reveal(order.faults |
                         mask_if_different(order.source, encoded_[i], plan.set.secret_key_bytes));
  }
}

void OwnKeys::line_up(const MlDsaSignPlan& plan, const uint8_t* records, size_t count) {
  if (plan.checks_keys) {
    make_and_check(plan, records, count);
  } else {
    for (size_t i = 0; i < count; ++i) {
      encoded_[i] = records + i * plan.records.in_bytes;
      refused_[i] = false;
      sampler_.expand(plan.set, encoded_[i], sponges_, in_line_[i]->matrix, plan.set.l);
    }
  }
  for (size_t i = 0; i < count; ++i) expand_secrets(plan, encoded_[i], *in_line_[i]);
}

const MlDsaSigningKey* OwnKeys::take(size_t place, size_t lane) {
  if (refused_[place]) return nullptr;
  MlDsaSigningKey* key = in_line_[place];
  in_line_[place] = in_lanes_[lane];
  return in_lanes_[lane] = key;
}

}  // namespace pqaccel::model::PQACCEL_UNIT::ml_dsa
