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

void sample_matrix(HashQueue& queue, const MlDsaSet& set, const uint8_t* rho, Poly* matrix) {
  for (size_t row = 0; row < set.k; ++row) sample_row(queue, set, rho, row, matrix + row * set.l);
}

// An expanded key is sound if its s1 and s2 are in range and give the same key again.
bool is_sound(const MlDsaSet& set, const KeyOrder& made) {
  return made.is_seed ||
         !reveal(made.faults | mask_if_different(made.source, made.out + secret_key_at(set),
                                                 set.secret_key_bytes));
}

}  // namespace

void prepare_sign(MlDsaSignPlan& plan, const uint8_t* secret_key) {
  std::memcpy(plan.seeds, secret_key, sizeof plan.seeds);
  const Scratch<HashQueue> queue;
  queue->reset();
  sample_matrix(*queue, plan.set, secret_key, plan.key.matrix);
  queue->drain();
  expand_secrets(plan, secret_key, plan.key);
}

bool prepare_sign_checking(MlDsaSignPlan& plan, const uint8_t* key, bool is_seed, uint8_t* out) {
  const Scratch<KeyMaker> maker;
  const Scratch<HashQueue> queue;
  KeyOrder order{key, is_seed, plan.key.matrix, out, 0};
  queue->reset();
  maker->make(*queue, plan, &order, 1);
  const uint8_t* secret_key = out + secret_key_at(plan.set);
  std::memcpy(plan.seeds, secret_key, sizeof plan.seeds);
  expand_secrets(plan, secret_key, plan.key);
  return is_sound(plan.set, order);
}

// Items that all fit in one line leave none behind them, so they need no second set of keys.
OwnKeys::OwnKeys(const MlDsaSignPlan& plan, size_t items)
    : plan_(plan),
      keys_(items <= kLanes64 ? items : 2 * kLanes64),
      made_(plan.checks_keys ? smaller(items, kLanes64) : 0),
      maker_(plan.checks_keys ? 1 : 0) {
  for (size_t i = 0; i < smaller(items, kLanes64); ++i) {
    in_line_[i] = &keys_[i];
    if (items > kLanes64) in_lanes_[i] = &keys_[kLanes64 + i];
  }
}

void OwnKeys::make_and_check(HashQueue& queue, const uint8_t* records, size_t count) {
  KeyOrder orders[kLanes64]{};
  for (size_t i = 0; i < count; ++i, records += plan_.records.in_bytes) {
    orders[i] = {records, records[plan_.records.key_bytes - 1] != 0, in_line_[i]->matrix,
                 made_[i].bytes, 0};
  }
  maker_[0].make(queue, plan_, orders, count);
  for (size_t i = 0; i < count; ++i) {
    encoded_[i] = made_[i].bytes + secret_key_at(plan_.set);
    refused_[i] = !is_sound(plan_.set, orders[i]);
  }
}

void OwnKeys::line_up(HashQueue& queue, const uint8_t* records, size_t count) {
  if (plan_.checks_keys) {
    make_and_check(queue, records, count);
  } else {
    for (size_t i = 0; i < count; ++i) {
      encoded_[i] = records + i * plan_.records.in_bytes;
      sample_matrix(queue, plan_.set, encoded_[i], in_line_[i]->matrix);
    }
  }
  for (size_t i = 0; i < count; ++i) expand_secrets(plan_, encoded_[i], *in_line_[i]);
}

const MlDsaSigningKey* OwnKeys::take(size_t place, size_t lane) {
  if (refused_[place]) return nullptr;
  MlDsaSigningKey* key = in_line_[place];
  in_line_[place] = in_lanes_[lane];
  return in_lanes_[lane] = key;
}

}  // namespace pqaccel::model::PQACCEL_UNIT::ml_dsa
