#include <pthread.h>

#include <algorithm>

#include "host/model/ml_dsa/ml_dsa.hpp"
#include "host/model/ml_kem/ml_kem.hpp"
#include "host/model/polymul/polymul.hpp"
#include "host/model/sha3.hpp"
#include "host/model/testing/lwe_support.hpp"
#include "host/model/testing/rejection_batches.hpp"
#include "host/model/testing/tesla_support.hpp"
#include "host/model/tests/block_routines.hpp"

namespace pqaccel::model::test {
namespace {

constexpr size_t kReturnAddresses = 32;  // of the wipe itself

// Runs `body` on a zeroed stack, and counts the nonzero bytes that it leaves below its first
// frames.
size_t stack_residue(const std::function<void()>& body) {
  struct Job {
    const std::function<void()>& body;
    VectorUnit unit;
    SecretBytes stack;
    size_t residue;
  } job{body, active_vector_unit(), SecretBytes(size_t{1} << 18), 0};
  body();  // binds library calls, which takes stack of its own
  const auto start = [](void* argument) -> void* {
    Job& job = *static_cast<Job*>(argument);
    const ScopedVectorUnit scope(job.unit);
    job.body();
    const uint8_t* bottom = job.stack.data();
    const auto* top = static_cast<const uint8_t*>(__builtin_frame_address(0)) - 768;
    job.residue = top - bottom - std::count(bottom, top, 0);
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  EXPECT_EQ(pthread_attr_setstack(&attributes, job.stack.data(), job.stack.size()), 0);
  EXPECT_EQ(pthread_create(&thread, &attributes, start, &job), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return job.residue;
}

void expect_clean_stack(const RecordFunction& function, const void* in, SecretBytes& out,
                        size_t count) {
  EXPECT_LE(stack_residue([&] { function(static_cast<const uint8_t*>(in), out.data(), count); }),
            kReturnAddresses);
}

class Wiping : public testing::Test {
  void SetUp() override {
#if defined(__SANITIZE_ADDRESS__)
    GTEST_SKIP() << "ASan rearranges the stack";
#endif
  }
};

// Of ML-KEM or ML-DSA, on one record. Returns the output.
template <typename Launch>
SecretBytes expect_clean_launch(const Launch& launch, SecretBytes in) {
  in.resize(launch.in_bytes);
  SecretBytes out(launch.out_bytes);
  expect_clean_stack(launch.function, in.data(), out, 1);
  return out;
}

TEST_F(Wiping, RoutinesOnSecretsLeaveTheStackClean) {
  const TeslaSet& set = tesla_set("ring-tesla-ii");
  const auto seeds = tesla_seeds(9);
  const auto messages = tesla_messages(9);
  Records<uint32_t> operands(9 * 2048);
  std::generate(operands.begin(), operands.end(), [n = 0]() mutable { return n += 997; });
  SecretBytes out(9 * sizeof(layout::TeslaKeygenOutput));
  on_every_unit([&] {
    const std::pair<RecordFunction, const void*> cases[] = {
        {tesla_keygen(set, set.keygen_shared()), seeds.data()},
        {TeslaKey(set).sign, messages.data()},
        {dense_product({512, set.q, 0, {}}), operands.data()},
        {dense_product({1024, 998244353, 0, {}}), operands.data()},
        {dense_product({512, set.q + 1, 0, {}}), operands.data()},
        {[](auto* in, auto* to, size_t count) { shake256_each(in, 64, to, 64, count); },
         seeds.data()}};
    for (const auto& item : cases) {
      SCOPED_TRACE(&item - cases);
      expect_clean_stack(item.first, item.second, out, 9);
    }
    const size_t lengths[] = {32, 32};
    const auto unwiped = [&] {
      routines<BlockRoutines>().hash(136, 0x1f, seeds[0].seed, lengths, 2, out.data(), 32);
    };
    EXPECT_GT(stack_residue(unwiped), kReturnAddresses);
  });
}

TEST_F(Wiping, LweLeavesTheStackClean) {
  const LweSet& set = lwe_set("lwe-320");
  const LweKey key(set, 1);
  const auto items = lwe_random_records<layout::LweEncryptInput>(9, 2);
  const SecretBytes key_record = key.key_record(), ciphertexts = key.encrypt(items);
  const SecretBytes r2 = lwe_packed_r2(set, key.secret[0].seed);
  SecretBytes out(key_record.size());
  on_every_unit([&] {
    expect_clean_stack(lwe_keygen(set), key.secret.data(), out, 1);
    expect_clean_stack(lwe_encrypt(set, key_record), items.data(), out, items.size());
    expect_clean_stack(lwe_decrypt(set, r2), ciphertexts.data(), out, items.size());
  });
}

TEST_F(Wiping, TheStandardsLeaveTheStackClean) {
  const SecretBytes seed = secret_copy(random_bytes(64, 1));
  const MlKemSet& kem = ml_kem_set("ml-kem-768");
  const MlDsaSet& dsa = ml_dsa_set("ml-dsa-65");
  constexpr size_t kEkBytes = 1184, kDkBytes = 2400;
  on_every_unit([&] {
    expect_clean_launch(ml_kem_keygen(kem), seed);
    expect_clean_launch(ml_kem_encaps(kem, Bytes(kEkBytes, 1)), seed);
    expect_clean_launch(ml_kem_decaps(kem, Bytes(kDkBytes, 1)), seed);
    const SecretBytes pair = expect_clean_launch(ml_dsa_keygen(dsa), seed);
    const ByteView secret_key{&pair[layout::padded_bytes(dsa.public_key_bytes)],
                              dsa.secret_key_bytes};
    expect_clean_launch(ml_dsa_sign(dsa, secret_key), {});
    expect_clean_launch(ml_dsa_sign_with_raw_keys(dsa), secret_copy(secret_key));
  });
}

TEST_F(Wiping, SamplersLeaveTheStackClean) {
  using namespace bench;
  on_every_unit([] {
    for (const uint32_t generator : {layout::kShakePrng, layout::kTriviumPrng, layout::kAesPrng}) {
      for (const Batch& batch :
           {table_batch(cdt_sampler, bell_table(128, 256, 2), generator, 2),
            table_batch(knuth_yao_sampler, bell_table(64, 57, 1), generator, 2),
            rejection_batch(rough_bernoulli(254), generator, 2),
            rejection_batch(kGenericAims.plan(100, 0.3), generator, 2),
            aims_batch(kCosacAims, generator, 2), aims_batch(kHiddenAims, generator, 2),
            aims_batch(kFalconAims, generator, 2), lattice_batch(97, 5, 100, generator, 2)}) {
        SecretBytes out(batch.expected().size());
        expect_clean_stack(batch.model, batch.in.data(), out, batch.count);
      }
    }
  });
}

}  // namespace
}  // namespace pqaccel::model::test
