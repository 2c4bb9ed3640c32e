// ML-KEM's internal algorithms (FIPS 203, section 6) and input checks. Each step queues its hashes
// for a group of up to kLanes64 items. The long ones go first, so that in a small group the matrix
// and the noise fill the lanes beside them.
#include "host/model/ml_kem/simd/pke.hpp"
#include "host/model/simd/scratch_array.hpp"

namespace pqaccel::model {
namespace PQACCEL_UNIT::ml_kem {
namespace {

using layout::MlKemResult;

struct Work {
  HashQueue queue;
  Pke pke;
  uint8_t ciphertext[kMaxCiphertextBytes + kCodecSlack];
};

// The output of G. In key generation they are rho and sigma.
struct Seeds {
  uint8_t secret[kSeedBytes], noise[kSeedBytes];
};

struct alignas(64) NewKey {
  MlKemVector matrix[kMaxRank];
  Multiplier s[kMaxRank];
  Noise noise;
  Seeds seeds;
  size_t rows_written;  // of t
  PartialHash digest;
};

struct alignas(64) Item {
  Noise noise;
  uint8_t message[kSeedBytes], digest[kSeedBytes];  // the input of G
  Seeds seeds;
  uint8_t rejection_input[kSeedBytes + kMaxCiphertextBytes], rejected[kSeedBytes];
};

// Up to kLanes64 records.
struct Group {
  const MlKemPlan& plan;
  const uint8_t* in;
  uint8_t* out;
  size_t count;

  const uint8_t* input(size_t item) const { return in + item * plan.in_bytes; }
  uint8_t* output(size_t item) const { return out + item * plan.out_bytes; }
};

template <typename Body>
PQACCEL_INLINE void for_each_group(const MlKemPlan& plan, const uint8_t* in, uint8_t* out,
                                   size_t total, const Body& body) {
  const Scratch<Work> work;
  work->queue.reset();
  for (size_t first = 0; first < total; first += kLanes64) {
    body(*work, Group{plan, in + first * plan.in_bytes, out + first * plan.out_bytes,
                      smaller(kLanes64, total - first)});
  }
}

// Writes t up to row `end`, and hashes ek that far.
void write_rows(Work& work, const MlKemPlan& plan, NewKey& key, size_t end, uint8_t* dk) {
  uint8_t* ek = dk + plan.vector_bytes;
  if (key.rows_written == 0) {
    work.queue.wait_for(key.noise, sizeof key.noise);
    work.pke.make_s(plan, key.noise, key.s, dk);
  }
  for (size_t& row = key.rows_written; row < end; ++row) {
    work.queue.wait_for(key.matrix[row], sizeof key.matrix[row]);
    work.pke.make_t_row(plan, key.matrix[row], key.s, key.noise[plan.rank + row],
                        ek + row * layout::kMlKemPolynomialBytes);
  }
  const bool is_whole = end == plan.rank;
  if (is_whole) std::memcpy(ek + plan.vector_bytes, key.seeds.secret, kSeedBytes);
  work.queue.hash_so_far({kSha3_256, ek, plan.ek_bytes},
                         is_whole ? plan.ek_bytes : end * layout::kMlKemPolynomialBytes, key.digest,
                         ek + plan.ek_bytes, kSeedBytes);
}

void make_keys(Work& work, const Group& group, NewKey* keys) {
  const MlKemPlan& plan = group.plan;
  HashQueue& queue = work.queue;
  for (size_t item = 0; item < group.count; ++item) {
    queue.hash({kSha3_512, group.input(item), kSeedBytes, plan.rank, 1}, keys[item].seeds.secret,
               sizeof(Seeds));
    uint8_t* end = group.output(item) + plan.dk_bytes;
    std::memcpy(end - kSeedBytes, group.input(item) + kSeedBytes, kSeedBytes);
    std::memset(end, 0, plan.out_bytes - plan.dk_bytes);
  }
  queue.drain();
  for (size_t item = 0; item < group.count; ++item) {
    keys[item].rows_written = keys[item].digest.absorbed = 0;
    declassify(keys[item].seeds.secret, kSeedBytes);
    draw_noise(queue, plan.eta1, 2 * plan.rank, 0, keys[item].seeds.noise, keys[item].noise);
  }
  for (size_t row = 0; row < plan.rank; ++row) {
    for (size_t item = 0; item < group.count; ++item) {
      sample_row(queue, plan.rank, keys[item].seeds.secret, row, false, keys[item].matrix[row]);
    }
  }
  // A full group's digests fill the lanes by themselves. Others start beside the last entries.
  for (size_t end = group.count == kLanes64 ? plan.rank : 1; end <= plan.rank; ++end) {
    for (size_t item = 0; item < group.count; ++item) {
      write_rows(work, plan, keys[item], end, group.output(item));
    }
  }
  queue.drain();
}

void keygen(const MlKemPlan& plan, const uint8_t* in, uint8_t* out, size_t total) {
  const ScratchArray<NewKey> keys(smaller(kLanes64, total));
  for_each_group(plan, in, out, total,
                 [&](Work& work, const Group& group) { make_keys(work, group, keys.data()); });
}

void start_digest(HashQueue& queue, const MlKemShape& shape, const uint8_t* ek, MlKemKey& key) {
  queue.hash({kSha3_256, ek, shape.ek_bytes}, key.digest, kSeedBytes);
}

// Queues the matrix, and returns whether t is reduced.
bool start_ek(HashQueue& queue, const MlKemShape& shape, const uint8_t* ek, MlKemKey& key) {
  for (size_t row = 0; row < shape.rank; ++row) {
    sample_row(queue, shape.rank, ek + shape.vector_bytes, row, true, key.matrix[row]);
  }
  return decode_vector(shape.rank, ek, key.t);
}

// The same, and whether s is reduced too, which is secret until it is revealed.
bool start_dk(HashQueue& queue, const MlKemShape& shape, const uint8_t* dk, MlKemKey& key) {
  std::memcpy(key.z, dk + shape.dk_bytes - kSeedBytes, kSeedBytes);
  const bool t_is_reduced = start_ek(queue, shape, dk + shape.vector_bytes, key);
  return t_is_reduced & decode_vector(shape.rank, dk, key.s);
}

const uint8_t* digest_in(const MlKemShape& shape, const uint8_t* dk) {
  return dk + shape.vector_bytes + shape.ek_bytes;
}

bool holds_digest(const MlKemShape& shape, const uint8_t* dk, const uint8_t* digest) {
  return std::memcmp(digest_in(shape, dk), digest, kSeedBytes) == 0;
}

// A key's trial is to decrypt what it encrypts from zeros. The noise is the same for every key.
constexpr uint8_t kZeros[kSeedBytes + kCodecSlack] = {};

void start_trial(HashQueue& queue, const MlKemShape& shape, Noise& noise) {
  draw_noise(queue, shape.eta1, shape.rank, shape.rank + 1, kZeros, noise);
}

bool passes_trial(Work& work, const MlKemShape& shape, const MlKemKey& key, bool is_reduced,
                  const Noise& noise) {
  uint8_t message[kSeedBytes + kCodecSlack];
  work.queue.wait_for(noise, sizeof noise);
  work.queue.wait_for(key.matrix, sizeof key.matrix);
  work.pke.encrypt(shape, key, noise, kZeros, work.ciphertext);
  work.pke.decrypt(shape, key, work.ciphertext, message);
  uint32_t changed = 0;
  for (size_t at = 0; at < kSeedBytes; at += 4) changed |= load<uint32_t>(message + at);
  return !reveal(changed | (uint32_t{is_reduced} - 1));
}

void expand_ek(MlKemPlan& plan, const uint8_t* ek) {
  const Scratch<HashQueue> queue;
  queue->reset();
  start_digest(*queue, plan, ek, plan.key);
  plan.key.valid = start_ek(*queue, plan, ek, plan.key);
  queue->drain();
}

void expand_dk(MlKemPlan& plan, const uint8_t* dk) {
  struct Trial : Work {
    Noise noise;
  };
  const Scratch<Trial> work;
  MlKemKey& key = plan.key;
  work->queue.reset();
  start_digest(work->queue, plan, dk + plan.vector_bytes, key);
  const bool is_reduced = start_dk(work->queue, plan, dk, key);
  if (plan.tries_keys) start_trial(work->queue, plan, work->noise);
  work->queue.drain();
  key.valid = holds_digest(plan, dk, key.digest) &&
              (!plan.tries_keys || passes_trial(*work, plan, key, is_reduced, work->noise));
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

// From each item's message and digest. It leaves the queue empty.
void derive_noise(HashQueue& queue, const Group& group, Item* items) {
  const MlKemPlan& plan = group.plan;
  for (size_t item = 0; item < group.count; ++item) {
    queue.hash({kSha3_512, items[item].message, 2 * kSeedBytes}, items[item].seeds.secret,
               sizeof(Seeds));
  }
  for (size_t item = 0; item < group.count; ++item) {
    queue.wait_for(items[item].seeds.secret);
    draw_noise(queue, plan.eta1, plan.rank, plan.rank + 1, items[item].seeds.noise,
               items[item].noise);
  }
  queue.drain();
}

// Ends an output record, of which `written` bytes are in place.
void write_result(const MlKemPlan& plan, bool valid, const uint8_t* secret, size_t written,
                  uint8_t* record) {
  if (!valid) written = 0;
  std::memset(record + written, 0, plan.out_bytes - written);
  auto& result = *reinterpret_cast<MlKemResult*>(record + plan.out_bytes - sizeof(MlKemResult));
  if (valid) std::memcpy(result.shared_secret, secret, kSeedBytes);
  result.status = valid ? layout::kOk : layout::kInvalid;
}

// Here and below, `own` is room for the keys that records bring, or null if the plan has the key.
void encapsulate(Work& work, const Group& group, Item* items, MlKemKey* own) {
  const MlKemPlan& plan = group.plan;
  const size_t own_count = own != nullptr ? group.count : 0;
  for (size_t item = 0; item < own_count; ++item) {
    start_digest(work.queue, plan, group.input(item), own[item]);
  }
  for (size_t item = 0; item < own_count; ++item) {
    own[item].valid = start_ek(work.queue, plan, group.input(item), own[item]);
  }
  for (size_t item = 0; item < group.count; ++item) {
    const MlKemKey& key = own != nullptr ? own[item] : plan.key;
    const uint8_t* message = group.input(item) + (own != nullptr ? plan.ek_bytes : 0);
    work.queue.wait_for(key.digest);
    std::memcpy(items[item].message, message, kSeedBytes);
    std::memcpy(items[item].digest, key.digest, kSeedBytes);
  }
  derive_noise(work.queue, group, items);
  for (size_t item = 0; item < group.count; ++item) {
    const MlKemKey& key = own != nullptr ? own[item] : plan.key;
    uint8_t* record = group.output(item);
    work.pke.encrypt(plan, key, items[item].noise, items[item].message, record);
    write_result(plan, key.valid, items[item].seeds.secret, plan.ciphertext_bytes, record);
  }
}

void start_own_dks(Work& work, const Group& group, Noise& trial_noise, MlKemKey* own) {
  const MlKemPlan& plan = group.plan;
  bool is_reduced[kLanes64];
  for (size_t item = 0; item < group.count; ++item) {
    start_digest(work.queue, plan, group.input(item) + plan.vector_bytes, own[item]);
  }
  for (size_t item = 0; item < group.count; ++item) {
    is_reduced[item] = start_dk(work.queue, plan, group.input(item), own[item]);
  }
  if (plan.tries_keys) start_trial(work.queue, plan, trial_noise);
  for (size_t item = 0; item < group.count; ++item) {
    own[item].valid =
        !plan.tries_keys || passes_trial(work, plan, own[item], is_reduced[item], trial_noise);
  }
}

// A record's key is used with the digest that it states, while the true one is being found.
void decapsulate(Work& work, const Group& group, Item* items, MlKemKey* own) {
  const MlKemPlan& plan = group.plan;
  const size_t key_bytes = own != nullptr ? plan.dk_bytes : 0;
  for (size_t item = 0; item < group.count; ++item) {
    const uint8_t* ciphertext = group.input(item) + key_bytes;
    uint8_t* input = items[item].rejection_input;
    std::memcpy(input, own != nullptr ? ciphertext - kSeedBytes : plan.key.z, kSeedBytes);
    std::memcpy(input + kSeedBytes, ciphertext, plan.ciphertext_bytes);
    work.queue.hash({kShake256, input, kSeedBytes + plan.ciphertext_bytes}, items[item].rejected,
                    kSeedBytes);
  }
  if (own != nullptr) start_own_dks(work, group, items[0].noise, own);
  for (size_t item = 0; item < group.count; ++item) {
    const uint8_t* record = group.input(item);
    work.pke.decrypt(plan, own != nullptr ? own[item] : plan.key, record + key_bytes,
                     items[item].message);
    std::memcpy(items[item].digest, own != nullptr ? digest_in(plan, record) : plan.key.digest,
                kSeedBytes);
  }
  derive_noise(work.queue, group, items);
  for (size_t item = 0; item < group.count; ++item) {
    const MlKemKey& key = own != nullptr ? own[item] : plan.key;
    const uint8_t *record = group.input(item), *rejected = items[item].rejected;
    uint8_t* secret = items[item].seeds.secret;
    work.pke.encrypt(plan, key, items[item].noise, items[item].message, work.ciphertext);
    const uint32_t changed =
        mask_if_different(work.ciphertext, record + key_bytes, plan.ciphertext_bytes);
    for (size_t at = 0; at < kSeedBytes; at += sizeof changed) {
      store(secret + at,
            select(changed, load<uint32_t>(rejected + at), load<uint32_t>(secret + at)));
    }
    const bool valid = key.valid && (own == nullptr || holds_digest(plan, record, key.digest));
    write_result(plan, valid, secret, 0, group.output(item));
  }
}

template <void (*run)(Work&, const Group&, Item*, MlKemKey*)>
void with_keys(const MlKemPlan& plan, const uint8_t* in, uint8_t* out, size_t total) {
  const ScratchArray<Item> items(smaller(kLanes64, total));
  const ScratchArray<MlKemKey> own(plan.key_per_item ? smaller(kLanes64, total) : 0);
  for_each_group(plan, in, out, total, [&](Work& work, const Group& group) {
    run(work, group, items.data(), own.data());
  });
}

constexpr MlKemRoutines kRoutines{expand_ek,
                                  expand_dk,
                                  ek_is_reduced,
                                  dk_has_its_digest,
                                  keygen,
                                  with_keys<encapsulate>,
                                  with_keys<decapsulate>};

}  // namespace
}  // namespace PQACCEL_UNIT::ml_kem

const MlKemRoutines MlKemRoutines::PQACCEL_UNIT = PQACCEL_UNIT::ml_kem::kRoutines;

}  // namespace pqaccel::model
