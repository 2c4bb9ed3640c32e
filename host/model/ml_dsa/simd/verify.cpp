// ML-DSA verification (algorithm 8), an item to a Keccak lane. All of its data is public.
#include "host/model/ml_dsa/simd/ml_dsa.hpp"

namespace pqaccel::model::PQACCEL_UNIT::ml_dsa {
namespace {

// HintBitUnpack (algorithm 21): false for any encoding but the one that signing gives.
bool decode_hints(const MlDsaSet& set, const uint8_t* list, BytePoly* hints) {
  std::memset(hints, 0, set.k * kN);
  size_t at = 0;
  for (size_t row = 0; row < set.k; ++row) {
    const size_t end = list[set.omega + row];
    if (end < at || end > set.omega) return false;
    for (int last = -1; at < end; last = list[at++]) {
      if (list[at] <= last) return false;
      hints[row][list[at]] = 1;
    }
  }
  for (; at < set.omega; ++at) {
    if (list[at] != 0) return false;
  }
  return true;
}

class Verifier {
 public:
  void expand_key(const MlDsaPlan& plan, const uint8_t* public_key, MlDsaVerifyingKey& key) {
    const MlDsaSet& set = plan.set;
    sampler_.expand(set, public_key, sponges_, key.matrix, set.l + 1);
    for (size_t row = 0; row < set.k; ++row) {
      uint32_t* t1 = key.matrix[row * (set.l + 1) + set.l];
      const FieldReader fields(public_key + kSeedBytes + packed_bytes(row, kT1Bits), kT1Bits);
      for (size_t i = 0; i < kN; i += kLanes32) store(t1 + i, kZero - (fields.at(i) << kD));
      unreduced_forward_ntt(*plan.ntt, t1);
    }
  }

  void hash_keys(const HashJob* jobs, size_t count) {
    sponges_.hash(kShake256, jobs, count, kDigestBytes);
  }

  // `own_key` is room for the key of a record that brings one.
  void run(const MlDsaVerifyPlan& plan, MlDsaVerifyingKey* own_key, const uint8_t* in,
           layout::StatusWord* out, size_t count) {
    const MlDsaSet& set = plan.set;
    const auto record = [&](size_t i) { return in + i * plan.records.in_bytes; };
    const auto message = [&](size_t i) {
      return reinterpret_cast<const layout::MlDsaMessage*>(record(i) + plan.records.key_bytes);
    };
    const auto signature = [&](size_t i) {
      return reinterpret_cast<const uint8_t*>(message(i) + 1);
    };
    HashJob jobs[kLanes64]{};
    if (own_key != nullptr) {
      for (size_t i = 0; i < count; ++i) jobs[i] = {record(i), set.public_key_bytes, tr_[i]};
      hash_keys(jobs, count);
    }
    digests_.clear();
    for (size_t i = 0; i < count; ++i) {
      digests_.add(own_key != nullptr ? tr_[i] : plan.key_digest, *message(i), commitments_[i].mu);
      jobs[i] = {signature(i), set.commitment_bytes, commitments_[i].stream};
    }
    digests_.hash(sponges_);
    sponges_.hash(kShake256, jobs, count, sizeof(Commitment::stream));

    bool well_formed[kLanes64];
    for (size_t i = 0; i < count; ++i) {
      if (own_key != nullptr) expand_key(plan, record(i), *own_key);
      well_formed[i] =
          recommit(plan, own_key != nullptr ? *own_key : plan.key, signature(i), commitments_[i]);
      jobs[i] = commitments_[i].digest_job(set);
    }
    sponges_.hash(kShake256, jobs, count, set.commitment_bytes);
    for (size_t i = 0; i < count; ++i) {
      const bool valid = well_formed[i] && std::memcmp(commitments_[i].digest, signature(i),
                                                       set.commitment_bytes) == 0;
      out[i] = {valid ? layout::kOk : layout::kInvalid, {}};
    }
  }

 private:
  // Packs the high parts of A * z - c * t1 * 2^d, unless z is too long or the hints are malformed.
  bool recommit(const MlDsaPlan& plan, const MlDsaVerifyingKey& key, const uint8_t* signature,
                Commitment& commitment) {
    const MlDsaSet& set = plan.set;
    const uint8_t* z = signature + set.commitment_bytes;
    if (!decode_hints(set, z + packed_bytes(set.l, set.z_bits), bytes_)) return false;
    const FieldReader fields(z, set.z_bits);
    const uint32_t gamma1 = set.gamma1, bound = gamma1 - set.beta;
    U32 faults{};
    for (size_t j = 0; j < set.l; ++j) {
      for (size_t i = 0; i < kN; i += kLanes32) {
        const U32 values = gamma1 - fields.at(j * kN + i);
        faults |= out_of_bounds(values, bound);
        store(vector_[j] + i, kZero + values);
      }
      scaled_spectrum(plan, vector_[j]);
    }
    if (any_negative(faults)) return false;

    uint32_t starts[kMaxTau];
    decode_challenge(commitment.stream, set.tau, starts);
    challenge_spectrum(plan, starts, vector_[set.l]);
    for (size_t row = 0; row < set.k; ++row) {
      multiply_row(plan, key.matrix + row * (set.l + 1), vector_, set.l + 1, w_);
      use_hints(set, w_, bytes_[row], bytes_[row]);
    }
    pack_bytes(bytes_, set.k, set.high_bits, commitment.packed_high);
    return true;
  }

  alignas(64) Poly vector_[kMaxL + 1], w_;
  BytePoly bytes_[kMaxK];  // the hints, and then the high parts
  uint8_t tr_[kLanes64][kDigestBytes];
  Commitment commitments_[kLanes64];
  MessageDigests digests_;
  MatrixSampler sampler_;
  Sponges sponges_;
};

void verify_all(const MlDsaVerifyPlan& plan, MlDsaVerifyingKey* own_key, const uint8_t* in,
                layout::StatusWord* out, size_t count) {
  Scratch<Verifier> verifier;
  for (size_t first = 0; first < count; first += kLanes64) {
    verifier->run(plan, own_key, in + first * plan.records.in_bytes, out + first,
                  smaller(kLanes64, count - first));
  }
}

}  // namespace

void prepare_verify(MlDsaVerifyPlan& plan, const uint8_t* public_key) {
  Scratch<Verifier> verifier;
  const HashJob job{public_key, plan.set.public_key_bytes, plan.key_digest};
  verifier->hash_keys(&job, 1);
  verifier->expand_key(plan, public_key, plan.key);
}

void verify(const MlDsaVerifyPlan& plan, const uint8_t* in, layout::StatusWord* out, size_t count) {
  if (plan.records.key_bytes == 0) return verify_all(plan, nullptr, in, out, count);
  Scratch<MlDsaVerifyingKey> own_key;
  verify_all(plan, &*own_key, in, out, count);
}

}  // namespace pqaccel::model::PQACCEL_UNIT::ml_dsa
