#include "host/base/text.hpp"
#include "host/cli/command.hpp"
#include "host/cli/progress.hpp"
#include "host/cli/selftest/selftest.hpp"
#include "host/cli/table.hpp"
#include "host/device/device_backend.hpp"
#include "host/scheme/open_backend.hpp"

namespace pqaccel::cli {
namespace {

template <typename Value>
bool contains(const std::vector<Value>& values, const Value& value) {
  return std::find(values.begin(), values.end(), value) != values.end();
}

class Selftest final : public Command {
 public:
  Exit run(const Settings& settings) override {
    json_ = settings.json;
    Options options = settings.options;
    options.check = true;
    items_ = options.backend == BackendKind::kHwEmu ? 1 : 8;

    const std::vector<device::ImageReport> images = images_to_test(options);
    size_t expected = 0;
    for (const device::ImageReport& image : images) expected += image.kernels.size();
    std::optional<Progress> progress;
    for (const device::ImageReport& each : images) {
      const std::string& family = each.name;
      const std::unique_ptr<Backend> backend = open_backend(options, family);
      const std::string image = printable(options.xclbin.empty() ? family : options.xclbin);
      if (!json_) print(join(image, " on ", backend->description(), "\n"));
      const std::vector<std::string> kernels =
          backend->kernels().empty() ? tested_kernels(family) : backend->kernels();
      if (!progress) progress.emplace("kernels", images.size() == 1 ? kernels.size() : expected);
      for (const std::string& kernel : kernels) {
        test(*backend, image, kernel);
        progress->advance(1);
      }
    }
    print(json_ ? report_.json() : join(passed_, " passed, ", failed_, " failed\n"));
    return failed_ == 0 ? Exit::kSuccess : Exit::kDeviceFailure;
  }

 private:
  // Those that are built for the device, or else the families.
  std::vector<device::ImageReport> images_to_test(const Options& options) const {
    if (!options.xclbin.empty()) return {device::ImageReport()};  // the file says what it holds
    if (!is_cpu_only(options)) {
      const auto kind =
          options.backend == BackendKind::kAuto ? BackendKind::kFpga : options.backend;
      for (const device::TargetReport& target : device::survey()) {
        if (target.kind == kind && target.available) return target.images;
      }
    }
    std::vector<std::string> families;
    std::vector<device::ImageReport> images;
    for (const KernelTest& test : tests_) {
      if (test.family.empty() || contains(families, test.family)) continue;
      families.push_back(test.family);
      images.push_back({test.family, {}, tested_kernels(test.family), {}});
    }
    return images;
  }

  std::vector<std::string> tested_kernels(const std::string& family) const {
    std::vector<std::string> kernels;
    for (const KernelTest& test : tests_) {
      const bool belongs = test.family.empty() || test.family == family;
      const std::string kernel =
          test.one_set_of_several ? kernel_for_any_set(test.kernel) : test.kernel;
      if (belongs && !contains(kernels, kernel)) kernels.push_back(kernel);
    }
    return kernels;
  }

  // Runs on every executor, and so on every compute unit with each of its sets of buffers.
  void test(Backend& backend, const std::string& image, const std::string& kernel) {
    std::string problem;
    try {
      const size_t executors = backend.kernels().empty() ? 1 : backend.executor_count(kernel);
      bool tested = false;
      for (const KernelTest& test : tests_) {  // one kernel may serve several schemes
        if (!serves(kernel, test.kernel)) continue;
        for (size_t i = 0; i < executors; ++i) test.run(backend.executor(i), items_);
        tested = true;
      }
      expect(tested, "this pqaccel has no test for it; rebuild the xclbin");
    } catch (const Mismatch& mismatch) {
      problem = join("item ", mismatch.item + 1, ": ", mismatch.what());
    } catch (const DeviceError& error) {
      problem = error.what();
    }
    ++(problem.empty() ? passed_ : failed_);
    report_.add(
        {image, kernel, Cell::boolean(problem.empty()), problem.empty() ? Cell::none() : problem});
    if (json_) return;
    print(problem.empty() ? join("  ok      ", printable(kernel), "\n")
                          : join("  FAILED  ", printable(kernel), ": ", problem, "\n"));
  }

  const std::vector<KernelTest> tests_ = all_kernel_tests();
  Table report_{{"image", "kernel", "passed", "error"}};
  size_t items_ = 0, passed_ = 0, failed_ = 0;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> selftest_command() { return std::make_unique<Selftest>(); }

}  // namespace pqaccel::cli
