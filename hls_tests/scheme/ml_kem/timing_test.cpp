// Key generation's seed chooses the public matrix as well as the secrets. With the matrix held
// still, the cycles must not change. designs.toml makes that check for the other two kernels.
#include "hls_tests/support/launch.hpp"
#include "host/model/testing/ml_kem_batches.hpp"
#include "kernels/scheme/ml_kem/keygen.hpp"

namespace pqaccel::bench {
namespace {

namespace kem = kernel::ml_kem;
using kernel::Beat;
using kernel::Stream;

enum class Tampering { kNone, kFixedMatrix, kFixedMatrixAndLeak };

struct Trace {
  std::vector<Beat> beats;
  std::vector<uint64_t> cycles;  // in which each left
};

// The stages of keygen_core, with one that may replace rho and one that may stall on the noise.
Trace generate_keys(const MlKemSet& set, uint64_t secret, Tampering tampering) {
  constexpr uint32_t kItems = 6;
  Batch batch = ml_kem_keygen_batch(set, kItems);
  Random random(secret);
  randomize(batch.in.data(), batch.in.size(), random);
  Stream<Beat, 2> in("in"), inputs("inputs"), out("out");
  Stream<Beat, 2> rhos("rhos"), noise("noise");
  Stream<Beat, 64> z_beats("z_beats"), given_rhos("given_rhos"), given_noise("given_noise");
  const auto feed = [&](Aligned& bytes) {
    for (size_t i = 0; i < bytes.size() / 8; ++i) in.write(record_at<Beat>(bytes, i));
  };
  const auto replace_rhos = [&] {
    kem::pass_plan(rhos, given_rhos);
    for (Beat i = 0; i < kItems * kem::kSeedBeats; ++i) {
      const Beat rho = rhos.read();
      given_rhos.write(tampering == Tampering::kNone ? rho : i);
    }
  };
  const auto pass_noise = [&] {
    const kem::Plan plan = kem::pass_plan(noise, given_noise);
    for (unsigned i = 0; i < kItems * plan.operands() * kem::noise_beats(plan.eta1()); ++i) {
      const Beat coins = noise.read();
      if (tampering == Tampering::kFixedMatrixAndLeak) kernel::sim::thread_clock().now += coins % 4;
      given_noise.write(coins);
    }
  };
  Trace trace;
  const auto collect = [&] {
    while (trace.beats.size() < kItems * batch.out_record_bytes / 8) {
      trace.beats.push_back(out.read());
      trace.cycles.push_back(kernel::sim::cycles());
    }
  };
  PQ_STAGE(feed(batch.shared); feed(batch.in));
  PQ_STAGE(kem::parse_seeds(in, inputs, z_beats, kItems));
  PQ_STAGE(kem::derive_noise(inputs, rhos, noise, kItems));
  PQ_STAGE(replace_rhos());
  PQ_STAGE(pass_noise());
  PQ_STAGE(kem::make_keys<2>(given_rhos, given_noise, z_beats, out, kItems));
  PQ_STAGE(collect());
  PQ_JOIN();
  return trace;
}

TEST(MlKemTiming, KeyGenerationTakesTheSameCyclesForAnySecretsUnderOneMatrix) {
  for (const MlKemSet& set : kMlKemSets) {
    const Trace first = generate_keys(set, 0, Tampering::kFixedMatrix);
    for (const uint64_t secret : {1, 2, 3}) {
      const Trace other = generate_keys(set, secret, Tampering::kFixedMatrix);
      EXPECT_NE(other.beats[0], first.beats[0]) << set.name;
      EXPECT_EQ(other.cycles, first.cycles) << set.name;
    }
  }
}

TEST(MlKemTiming, AnotherMatrixOrAStallOnTheNoiseIsSeen) {
  const MlKemSet& set = ml_kem_set("ml-kem-768");
  for (const Tampering control : {Tampering::kNone, Tampering::kFixedMatrixAndLeak}) {
    EXPECT_NE(generate_keys(set, 0, control).cycles, generate_keys(set, 1, control).cycles);
  }
}

// Or the `fixed` designs of decapsulation would compare only rejections.
TEST(MlKemTiming, TheWorkloadsOtherKeysOpenTheirValidCiphertexts) {
  const MlKemSet& set = ml_kem_set("ml-kem-768");
  for (const uint64_t secret : {1, 2}) {
    Aligned sent = ml_kem_encaps_batch(set, KemKeys::kPerItem, 3, secret).expected();
    Aligned received = ml_kem_decaps_batch(set, KemKeys::kPerItem, 3, secret).expected();
    const size_t words = sent.size() / 3 / layout::kWordBytes;
    for (uint32_t item = 0; item < 3; ++item) {
      const auto& ours = record_at<layout::MlKemResult>(sent, (item + 1) * words - 1);
      const auto& theirs = record_at<layout::MlKemResult>(received, item);
      EXPECT_EQ(theirs.status, layout::kOk);
      EXPECT_EQ(equal(ours.shared_secret, theirs.shared_secret), (item + secret) % 2 == 0);
    }
  }
}

}  // namespace
}  // namespace pqaccel::bench
