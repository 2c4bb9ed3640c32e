// ML-KEM's internal algorithms (FIPS 203, section 6) and input checks, kLanes64 items at a time.
#include "host/model/ml_kem/simd/pke.hpp"
#include "host/model/simd/constant_time.hpp"

namespace pqaccel::model {
namespace PQACCEL_UNIT::ml_kem {
namespace {

using layout::MlKemResult;

// The input and output of G, for one item.
struct Seeds {
  uint8_t message[kSeedBytes], digest[kSeedBytes];  // in key generation: d, and the rank
  uint8_t secret[kSeedBytes], noise[kSeedBytes];    // in key generation: rho, and sigma
};

// One item's part of an array of structs or records.
template <typename Byte>
struct Column {
  Byte* first;
  size_t step;

  Byte* operator[](size_t item) const { return first + item * step; }
  Column operator+(size_t offset) const { return {first + offset, step}; }
};

using Source = Column<const uint8_t>;
using Sink = Column<uint8_t>;

struct Work {
  Pke pke;
  Seeds seeds[kLanes64];
  uint8_t rejected[kLanes64][kSeedBytes];
  uint8_t rejection_input[kLanes64][kSeedBytes + kMaxCiphertextBytes];
  uint8_t ciphertext[kMaxCiphertextBytes + kCodecSlack];

  void hash(SpongeKind kind, Source in, size_t in_bytes, Sink out, size_t out_bytes, size_t count) {
    HashJob jobs[kLanes64] = {};
    for (size_t item = 0; item < count; ++item) jobs[item] = {in[item], in_bytes, out[item]};
    pke.sponges.hash(kind, jobs, count, out_bytes);
  }

  void derive_seeds(size_t in_bytes, size_t count) {
    hash(kSha3_512, {seeds[0].message, sizeof(Seeds)}, in_bytes, {seeds[0].secret, sizeof(Seeds)},
         2 * kSeedBytes, count);
  }

  // From each message and its key's digest.
  void derive_noise(const MlKemShape& shape, size_t count) {
    derive_seeds(2 * kSeedBytes, count);
    pke.draw_noise(shape.eta1, shape.rank, shape.rank + 1, seeds[0].noise, sizeof(Seeds), count);
  }
};

struct Keys {
  MlKemKey of[kLanes64];
};

using ExpandKeys = void (*)(Work&, const MlKemShape&, Source, MlKemKey*, size_t);

void expand_eks(Work& work, const MlKemShape& shape, Source eks, MlKemKey* keys, size_t count) {
  work.hash(kSha3_256, eks, shape.ek_bytes, {keys->digest, sizeof *keys}, kSeedBytes, count);
  work.pke.sample_matrices(shape.rank, eks[0] + shape.vector_bytes, eks.step, true, keys, count);
  for (size_t item = 0; item < count; ++item) {
    keys[item].valid = decode_vector(shape.rank, eks[item], keys[item].t);
  }
}

bool holds_digest(const MlKemShape& shape, const uint8_t* dk, const uint8_t* digest) {
  return std::memcmp(dk + shape.vector_bytes + shape.ek_bytes, digest, kSeedBytes) == 0;
}

void expand_dks(Work& work, const MlKemShape& shape, Source dks, MlKemKey* keys, size_t count) {
  expand_eks(work, shape, dks + shape.vector_bytes, keys, count);
  for (size_t item = 0; item < count; ++item) {
    MlKemKey& key = keys[item];
    key.reduced = key.valid & decode_vector(shape.rank, dks[item], key.s);
    std::memcpy(key.z, dks[item] + shape.dk_bytes - kSeedBytes, kSeedBytes);
    key.valid = holds_digest(shape, dks[item], key.digest);
  }
}

// A key is valid only if it also decrypts a fixed encryption to itself.
void expand_and_try_dks(Work& work, const MlKemShape& shape, Source dks, MlKemKey* keys,
                        size_t count) {
  static constexpr uint8_t kZeros[kSeedBytes + kCodecSlack] = {};
  expand_dks(work, shape, dks, keys, count);
  work.pke.draw_noise(shape.eta1, shape.rank, shape.rank + 1, kZeros, 0, 1);
  uint8_t* message = work.seeds[0].message;
  for (size_t item = 0; item < count; ++item) {
    MlKemKey& key = keys[item];
    work.pke.encrypt(shape, key, 0, kZeros, work.ciphertext);
    work.pke.decrypt(shape, key, work.ciphertext, message);
    uint32_t changed = 0;
    for (size_t at = 0; at < kSeedBytes; ++at) changed |= message[at];
    if (reveal(changed | (uint32_t{key.reduced} - 1))) key.valid = false;
  }
}

template <ExpandKeys expand>
void expand_one(const MlKemShape& shape, const uint8_t* bytes, MlKemKey& key) {
  const Scratch<Work> work;
  expand(*work, shape, {bytes, 0}, &key, 1);
}

bool ek_is_reduced(const MlKemShape& shape, const uint8_t* ek) {
  MlKemVector t;
  return decode_vector(shape.rank, ek, t);
}

bool dk_has_its_digest(const MlKemShape& shape, const uint8_t* dk) {
  uint64_t state[25] = {};
  uint8_t digest[kSeedBytes];
  finish(state, kSha3_256, dk + shape.vector_bytes, shape.ek_bytes, digest, kSeedBytes);
  return holds_digest(shape, dk, digest);
}

void keygen(const MlKemPlan& plan, const uint8_t* in, uint8_t* out, size_t total) {
  const Scratch<Work> work;
  const Scratch<Keys> keys;
  for (size_t first = 0; first < total; first += kLanes64) {
    const size_t count = smaller(kLanes64, total - first);
    const Source seeds{in + first * plan.in_bytes, plan.in_bytes};
    const Sink dks{out + first * plan.out_bytes, plan.out_bytes};
    for (size_t item = 0; item < count; ++item) {
      std::memcpy(work->seeds[item].message, seeds[item], kSeedBytes);
      work->seeds[item].digest[0] = plan.rank;
    }
    work->derive_seeds(kSeedBytes + 1, count);
    for (size_t item = 0; item < count; ++item) declassify(work->seeds[item].secret, kSeedBytes);
    work->pke.sample_matrices(plan.rank, work->seeds[0].secret, sizeof(Seeds), false, keys->of,
                              count);
    work->pke.draw_noise(plan.eta1, 2 * plan.rank, 0, work->seeds[0].noise, sizeof(Seeds), count);
    for (size_t item = 0; item < count; ++item) {
      uint8_t* dk = dks[item];
      work->pke.make_vectors(plan, keys->of[item], item, dk);
      std::memcpy(dk + 2 * plan.vector_bytes, work->seeds[item].secret, kSeedBytes);
      std::memcpy(dk + plan.dk_bytes - kSeedBytes, seeds[item] + kSeedBytes, kSeedBytes);
      std::memset(dk + plan.dk_bytes, 0, plan.out_bytes - plan.dk_bytes);
    }
    work->hash(kSha3_256, {dks[0] + plan.vector_bytes, dks.step}, plan.ek_bytes,
               dks + plan.vector_bytes + plan.ek_bytes, kSeedBytes, count);
  }
}

// Up to kLanes64 items, and their keys.
struct Group {
  size_t count;
  Source inputs;  // what follows the key in each record
  Sink outputs;
  Column<const MlKemKey> keys;
};

using RunGroup = void (*)(Work&, const MlKemPlan&, const Group&);

void run_groups(const MlKemPlan& plan, const uint8_t* in, uint8_t* out, size_t total,
                size_t key_bytes, ExpandKeys expand, RunGroup run) {
  const Scratch<Work> work;
  const auto run_all = [&](MlKemKey* own_keys) {
    for (size_t first = 0; first < total; first += kLanes64) {
      Group group{smaller(kLanes64, total - first),
                  {in + first * plan.in_bytes, plan.in_bytes},
                  {out + first * plan.out_bytes, plan.out_bytes},
                  {&plan.key, 0}};
      if (own_keys != nullptr) {
        expand(*work, plan, group.inputs, own_keys, group.count);
        group.inputs = group.inputs + key_bytes;
        group.keys = {own_keys, 1};
      }
      run(*work, plan, group);
    }
  };
  if (!plan.key_per_item) return run_all(nullptr);
  const Scratch<Keys> keys;
  run_all(keys->of);
}

// Ends an output record, of which `written` bytes are in place.
void write_result(const MlKemPlan& plan, const MlKemKey& key, const uint8_t* secret, size_t written,
                  uint8_t* record) {
  if (!key.valid) written = 0;
  std::memset(record + written, 0, plan.out_bytes - written);
  auto& result = *reinterpret_cast<MlKemResult*>(record + plan.out_bytes - sizeof(MlKemResult));
  if (key.valid) std::memcpy(result.shared_secret, secret, kSeedBytes);
  result.status = key.valid ? layout::kOk : layout::kInvalid;
}

void encapsulate(Work& work, const MlKemPlan& plan, const Group& group) {
  for (size_t item = 0; item < group.count; ++item) {
    std::memcpy(work.seeds[item].message, group.inputs[item], kSeedBytes);
    std::memcpy(work.seeds[item].digest, group.keys[item]->digest, kSeedBytes);
  }
  work.derive_noise(plan, group.count);
  for (size_t item = 0; item < group.count; ++item) {
    const MlKemKey& key = *group.keys[item];
    work.pke.encrypt(plan, key, item, work.seeds[item].message, group.outputs[item]);
    write_result(plan, key, work.seeds[item].secret, plan.ciphertext_bytes, group.outputs[item]);
  }
}

void decapsulate(Work& work, const MlKemPlan& plan, const Group& group) {
  for (size_t item = 0; item < group.count; ++item) {
    const MlKemKey& key = *group.keys[item];
    work.pke.decrypt(plan, key, group.inputs[item], work.seeds[item].message);
    std::memcpy(work.seeds[item].digest, key.digest, kSeedBytes);
    std::memcpy(work.rejection_input[item], key.z, kSeedBytes);
    std::memcpy(work.rejection_input[item] + kSeedBytes, group.inputs[item], plan.ciphertext_bytes);
  }
  work.hash(kShake256, {work.rejection_input[0], sizeof work.rejection_input[0]},
            kSeedBytes + plan.ciphertext_bytes, {work.rejected[0], kSeedBytes}, kSeedBytes,
            group.count);
  work.derive_noise(plan, group.count);
  for (size_t item = 0; item < group.count; ++item) {
    const MlKemKey& key = *group.keys[item];
    uint8_t* secret = work.seeds[item].secret;
    work.pke.encrypt(plan, key, item, work.seeds[item].message, work.ciphertext);
    const uint32_t changed =
        mask_if_different(work.ciphertext, group.inputs[item], plan.ciphertext_bytes);
    for (size_t at = 0; at < kSeedBytes; at += sizeof changed) {
      store(secret + at,
            select(changed, load<uint32_t>(work.rejected[item] + at), load<uint32_t>(secret + at)));
    }
    write_result(plan, key, secret, 0, group.outputs[item]);
  }
}

void encaps(const MlKemPlan& plan, const uint8_t* in, uint8_t* out, size_t total) {
  run_groups(plan, in, out, total, plan.ek_bytes, expand_eks, encapsulate);
}

void decaps(const MlKemPlan& plan, const uint8_t* in, uint8_t* out, size_t total) {
  run_groups(plan, in, out, total, plan.dk_bytes, expand_dks, decapsulate);
}

void decaps_trying_keys(const MlKemPlan& plan, const uint8_t* in, uint8_t* out, size_t total) {
  run_groups(plan, in, out, total, plan.dk_bytes, expand_and_try_dks, decapsulate);
}

constexpr MlKemRoutines kRoutines{expand_one<expand_eks>,
                                  expand_one<expand_dks>,
                                  ek_is_reduced,
                                  dk_has_its_digest,
                                  keygen,
                                  encaps,
                                  decaps,
                                  decaps_trying_keys};

}  // namespace
}  // namespace PQACCEL_UNIT::ml_kem

const MlKemRoutines MlKemRoutines::PQACCEL_UNIT = PQACCEL_UNIT::ml_kem::kRoutines;

}  // namespace pqaccel::model
