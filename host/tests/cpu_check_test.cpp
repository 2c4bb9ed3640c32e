#include <gtest/gtest.h>

#include "host/model/checkable.hpp"
#include "host/model/cpu.hpp"
#include "host/run/cpu_backend.hpp"
#include "host/scheme/open_backend.hpp"

namespace pqaccel {
namespace {

// Copies its records. Every unit but the portable one spoils the last byte of record `spoiled`.
Job copying_job(uint8_t spoiled) {
  Job job;
  job.kernel = "copy";
  job.in_bytes = job.out_bytes = size_t{16} << 10;  // so that 100 take several launches
  job.model = model::checkable([spoiled, bytes = job.in_bytes] {
    const bool faulty = model::active_vector_unit() != model::VectorUnit::kPortable;
    return [=](const uint8_t* in, uint8_t* out, size_t count) {
      std::memcpy(out, in, count * bytes);
      for (size_t i = 0; i < count; ++i) {
        if (faulty && in[i * bytes] == spoiled) out[(i + 1) * bytes - 1] ^= 1;
      }
    };
  });
  return job;
}

void run_hundred(const Job& job, bool check, size_t& delivered) {
  Options options;
  options.backend = BackendKind::kCpu;
  options.check = check;
  delivered = 0;
  open_backend(options, "")
      ->executor(0)
      .run(
          job, 100, [](size_t i, uint8_t* record) { record[0] = static_cast<uint8_t>(i); },
          [&](size_t, const uint8_t*) { ++delivered; });
}

TEST(CpuCheck, NamesAFaultPlantedInTheVectorUnitBeforeItIsDelivered) {
  if (model::active_vector_unit() == model::VectorUnit::kPortable) GTEST_SKIP() << "no wider unit";
  size_t delivered = 0;
  run_hundred(copying_job(200), true, delivered);
  EXPECT_EQ(delivered, 100U);
  run_hundred(copying_job(77), false, delivered);
  EXPECT_EQ(delivered, 100U);
  try {
    run_hundred(copying_job(77), true, delivered);
    FAIL() << "the fault passed";
  } catch (const Mismatch& mismatch) {
    EXPECT_EQ(mismatch.item, 77U);
    EXPECT_LE(delivered, 77U);
  }
}

TEST(CpuCheck, AJobWithNoTwinIsNotPassedUnchecked) {
  Job job = copying_job(200);
  job.model = [](const uint8_t*, uint8_t*, size_t) {};
  size_t delivered = 0;
  EXPECT_THROW(run_hundred(job, true, delivered), DeviceError);
}

}  // namespace
}  // namespace pqaccel
