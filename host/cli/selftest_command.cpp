#include "host/base/text.hpp"
#include "host/cli/command.hpp"
#include "host/cli/progress.hpp"
#include "host/cli/selftest/selftest.hpp"
#include "host/cli/table.hpp"
#include "host/run/backend.hpp"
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

    std::vector<std::string> families;
    for (const KernelTest& test : tests_) {
      if (!test.family.empty() && !contains(families, test.family)) families.push_back(test.family);
    }
    if (!options.xclbin.empty()) families.resize(1);  // the file says what it holds
    size_t expected = 0;
    for (const std::string& family : families) expected += tested_kernels(family).size();
    std::optional<Progress> progress;
    for (const std::string& family : families) {
      const std::unique_ptr<Backend> backend = open_backend(options, family);
      const std::string image = options.xclbin.empty() ? family : printable(options.xclbin);
      if (!json_) print(join(image, " on ", backend->description(), "\n"));
      const std::vector<std::string> kernels =
          backend->kernels().empty() ? tested_kernels(family) : backend->kernels();
      if (!progress) progress.emplace("kernels", families.size() == 1 ? kernels.size() : expected);
      for (const std::string& kernel : kernels) {
        test(*backend, image, kernel);
        progress->advance(1);
      }
    }
    print(json_ ? report_.json() : join(passed_, " passed, ", failed_, " failed\n"));
    return failed_ == 0 ? Exit::kSuccess : Exit::kDeviceFailure;
  }

 private:
  std::vector<std::string> tested_kernels(const std::string& family) const {
    std::vector<std::string> kernels;
    for (const KernelTest& test : tests_) {
      const bool belongs = test.family.empty() || test.family == family;
      if (belongs && !contains(kernels, test.kernel)) kernels.push_back(test.kernel);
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
        if (test.kernel != kernel) continue;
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
