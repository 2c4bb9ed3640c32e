// ML-DSA verification (algorithm 8). All of its data is public.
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

// Queues the matrix, and transforms t1.
void expand_key(HashQueue& queue, const MlDsaPlan& plan, const uint8_t* public_key,
                MlDsaVerifyingKey& key) {
  const MlDsaSet& set = plan.set;
  for (size_t row = 0; row < set.k; ++row) {
    Poly* entries = key.matrix + row * (set.l + 1);
    sample_row(queue, set, public_key, row, entries);
    uint32_t* t1 = entries[set.l];
    const FieldReader fields(public_key + kSeedBytes + packed_bytes(row, kT1Bits), kT1Bits);
    for (size_t i = 0; i < kN; i += kLanes32) store(t1 + i, kZero - (fields.at(i) << kD));
    unreduced_forward_ntt(*plan.ntt, t1);
  }
}

struct Item {
  uint8_t tr[kDigestBytes];
  MuInput mu_input;
  Commitment commitment;
  Challenge challenge;
  bool well_formed;
};

class Verifier {
 public:
  // Up to kLanes64 records. `own_key` is room for the key of one that brings it, or null. The
  // hashes of keys and of commitments run beside the matrices.
  void run(const MlDsaVerifyPlan& plan, MlDsaVerifyingKey* own_key, Item* items, const uint8_t* in,
           layout::StatusWord* out, size_t count) {
    const MlDsaSet& set = plan.set;
    const auto record = [&](size_t i) { return in + i * plan.records.in_bytes; };
    const auto message = [&](size_t i) {
      return reinterpret_cast<const layout::MlDsaMessage*>(record(i) + plan.records.key_bytes);
    };
    const auto signature = [&](size_t i) {
      return reinterpret_cast<const uint8_t*>(message(i) + 1);
    };
    const auto queue_mu = [&](size_t i, const uint8_t* tr) {
      queue_.wait_for(tr);
      items[i].mu_input.queue_hash(queue_, tr, *message(i), items[i].commitment.mu);
    };
    queue_.reset();
    for (size_t i = 0; i < count; ++i) {
      if (own_key == nullptr) {
        queue_mu(i, plan.key_digest);
      } else {
        queue_.hash({kShake256, record(i), set.public_key_bytes}, items[i].tr, kDigestBytes);
      }
    }
    for (size_t i = 0; i < count; ++i) items[i].challenge.queue_sampling(queue_, set, signature(i));
    if (own_key == nullptr) queue_.drain();

    for (size_t i = 0; i < count; ++i) {
      Item& item = items[i];
      if (own_key != nullptr) {
        expand_key(queue_, plan, record(i), *own_key);
        queue_mu(i, item.tr);
        queue_.wait_for(own_key, sizeof *own_key);
        queue_.wait_for(&item, sizeof item);
      }
      item.well_formed =
          recommit(plan, own_key != nullptr ? *own_key : plan.key, signature(i), item);
      if (item.well_formed) item.commitment.queue_hash(queue_, set);
    }
    queue_.drain();
    for (size_t i = 0; i < count; ++i) {
      const bool valid =
          items[i].well_formed &&
          std::memcmp(items[i].commitment.digest, signature(i), set.commitment_bytes) == 0;
      out[i] = {valid ? layout::kOk : layout::kInvalid, {}};
    }
  }

 private:
  // Packs the high parts of A * z - c * t1 * 2^d, unless z is too long or the hints are malformed.
  bool recommit(const MlDsaPlan& plan, const MlDsaVerifyingKey& key, const uint8_t* signature,
                Item& item) {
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

    challenge_spectrum(plan, item.challenge.starts(), vector_[set.l]);
    for (size_t row = 0; row < set.k; ++row) {
      multiply_row(plan, key.matrix + row * (set.l + 1), vector_, set.l + 1, w_);
      use_hints(set, w_, bytes_[row], bytes_[row]);
    }
    pack_bytes(bytes_, set.k, set.high_bits, item.commitment.packed_high);
    return true;
  }

  alignas(64) Poly vector_[kMaxL + 1], w_;
  BytePoly bytes_[kMaxK];  // the hints, and then the high parts
  HashQueue queue_;
};

}  // namespace

void prepare_verify(MlDsaVerifyPlan& plan, const uint8_t* public_key) {
  const Scratch<HashQueue> queue;
  queue->reset();
  queue->hash({kShake256, public_key, plan.set.public_key_bytes}, plan.key_digest, kDigestBytes);
  expand_key(*queue, plan, public_key, plan.key);
  queue->drain();
}

void verify(const MlDsaVerifyPlan& plan, const uint8_t* in, layout::StatusWord* out, size_t count) {
  const Scratch<Verifier> verifier;
  const ScratchArray<Item> items(smaller(kLanes64, count));
  const ScratchArray<MlDsaVerifyingKey> own_key(plan.records.key_bytes != 0 ? 1 : 0);
  for (size_t first = 0; first < count; first += kLanes64) {
    verifier->run(plan, own_key.data(), items.data(), in + first * plan.records.in_bytes,
                  out + first, smaller(kLanes64, count - first));
  }
}

}  // namespace pqaccel::model::PQACCEL_UNIT::ml_dsa
