// Measures what the driver can move through emulation when no kernel holds it back, and how busy it
// keeps a kernel that does. Prints JSON.
#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "host/base/install_tree.hpp"
#include "host/base/text.hpp"
#include "host/device/tests/sleep_record.hpp"
#include "host/run/pipeline.hpp"
#include "host/scheme/open_backend.hpp"
#include "kernels/interface/ml_dsa_layout.hpp"
#include "kernels/interface/ml_kem_layout.hpp"

namespace pqaccel {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr layout::MlKemMode kMlKem768{3, 2, 10, 4, 0, {}};
constexpr size_t kCiphertextBytes = layout::ml_kem_padded(kMlKem768.ciphertext_bytes());

// The kernels leave their first record zero, which is all that the driver asks the model about.
Job job_of(const char* kernel, size_t key_bytes, size_t in_bytes, size_t out_bytes) {
  Job job;
  job.kernel = kernel;
  job.shared.resize(layout::ml_kem_padded(sizeof kMlKem768 + key_bytes));
  job.in_bytes = in_bytes;
  job.out_bytes = out_bytes;
  job.model = [=](const uint8_t* /*in*/, uint8_t* out, size_t count) {
    std::memset(out, 0, count * out_bytes);
  };
  return job;
}

Job encaps_job(const char* kernel) {
  return job_of(kernel, kMlKem768.ek_bytes(), layout::ml_kem_padded(layout::kMlKemSeedBytes),
                kCiphertextBytes + sizeof(layout::MlKemResult));
}

Job decaps_job(const char* kernel) {
  return job_of(kernel, kMlKem768.dk_bytes(), kCiphertextBytes, sizeof(layout::MlKemResult));
}

Job sign_job(const char* kernel) {
  constexpr size_t kKeyBytes = 4032, kSignatureBytes = 3309;  // of ML-DSA-65
  return job_of(kernel, kKeyBytes, sizeof(layout::MlDsaMessage),
                layout::padded_bytes(kSignatureBytes) + sizeof(layout::MlDsaResult));
}

// Copies each item into its record and each result out of one, until a deadline.
class CopyingChunk final : public Chunk {
 public:
  struct Stream {
    const Job& job;
    size_t chunk_items;
    Clock::time_point deadline;
    std::function<void(const SecretBytes& results)> receive;
  };

  explicit CopyingChunk(const Stream& stream)
      : stream_(stream),
        items_(stream.chunk_items * stream.job.in_bytes, 1),
        results_(stream.chunk_items * stream.job.out_bytes) {}

  bool take() override { return Clock::now() < stream_.deadline; }

  void process(Executor& executor) override {
    const size_t in = stream_.job.in_bytes, out = stream_.job.out_bytes;
    executor.run(
        stream_.job, stream_.chunk_items,
        [&](size_t i, uint8_t* record) { std::memcpy(record, &items_[i * in], in); },
        [&](size_t i, const uint8_t* record) { std::memcpy(&results_[i * out], record, out); });
  }

  void deliver() override { stream_.receive(results_); }

 private:
  const Stream& stream_;
  SecretBytes items_, results_;
};

void stream_for(Backend& backend, const Job& job, Seconds time,
                const std::function<void(const SecretBytes& results)>& receive) {
  const Spread spread = spread_of(backend, job);
  const CopyingChunk::Stream stream{
      job, spread.chunk_items, Clock::now() + std::chrono::ceil<Clock::duration>(time), receive};
  run_in_order(backend, spread.workers, [&] { return std::make_unique<CopyingChunk>(stream); });
}

struct Speed {
  double per_second, per_cpu_second;  // the second counts every thread, the emulator's too
};

Speed speed_of(Backend& backend, const Job& job, Seconds time) {
  stream_for(backend, job, time / 10, [](const SecretBytes& /*results*/) {});  // makes the buffers
  size_t items = 0;
  const Clock::time_point start = Clock::now();
  const std::clock_t cpu_start = std::clock();
  stream_for(backend, job, time,
             [&](const SecretBytes& results) { items += results.size() / job.out_bytes; });
  const double cpu_seconds = static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC;
  const auto count = static_cast<double>(items);
  return {count / Seconds(Clock::now() - start).count(), count / cpu_seconds};
}

// From the start of its first launch to the end of its last.
double sleeping_kernel_busy(Backend& backend, Seconds time) {
  const Job job = encaps_job("sleeps");
  stream_for(backend, job, time / 10, [](const SecretBytes& /*results*/) {});
  int64_t busy = 0, first = INT64_MAX, last = 0;
  stream_for(backend, job, time, [&](const SecretBytes& results) {
    testing::SleepRecord sleep{};
    std::memcpy(&sleep, &results[results.size() - sizeof sleep], sizeof sleep);
    busy += sleep.end - sleep.start;
    first = std::min(first, sleep.start);
    last = std::max(last, sleep.end);
  });
  return static_cast<double>(busy) / static_cast<double>(last - first);
}

void measure(HostApi api, Seconds time) {
  Options options;
  options.backend = BackendKind::kSwEmu;
  options.api = api;
  options.xclbin = install_root() / "tests" / "xclbin" / "driver_rate.xclbin";
  const std::unique_ptr<Backend> backend = open_backend(options, "");
  std::string json = R"({"backend": ")" + backend->description() + "\", ";
  for (const auto& [name, job] : {std::pair("encaps", encaps_job("idle")),
                                  {"decaps", decaps_job("idle")},
                                  {"sign", sign_job("idle")}}) {
    const Speed speed = speed_of(*backend, job, time);
    json += join("\"", name, "_per_second\": ", fixed(speed.per_second, 0), ", \"", name,
                 "_per_cpu_second\": ", fixed(speed.per_cpu_second, 0), ", ");
  }
  std::printf("%s\"sleeping_kernel_busy\": %.4f}\n", json.c_str(),
              sleeping_kernel_busy(*backend, time));
}

}  // namespace
}  // namespace pqaccel

int main(int argc, char** argv) {
  const std::string_view api = argc > 1 ? argv[1] : "";
  const double seconds = argc > 2 ? std::strtod(argv[2], nullptr) : 0.5;
  if (argc > 3 || (api != "xrt" && api != "opencl") || !(seconds >= 0.01 && seconds <= 3600)) {
    std::fputs("usage: driver_rate xrt|opencl [SECONDS for each figure, 0.01 to 3600]\n", stderr);
    return 2;
  }
  try {
    pqaccel::measure(api == "xrt" ? pqaccel::HostApi::kXrt : pqaccel::HostApi::kOpenCl,
                     pqaccel::Seconds(seconds));
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "driver_rate: %s\n", failure.what());
    return 3;
  }
}
