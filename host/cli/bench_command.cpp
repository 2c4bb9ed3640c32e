#include <deque>

#include "host/base/text.hpp"
#include "host/cli/bench/projection.hpp"
#include "host/cli/bench/rates.hpp"
#include "host/cli/command.hpp"
#include "host/cli/progress.hpp"
#include "host/cli/table.hpp"
#include "host/run/cpu_backend.hpp"

namespace pqaccel::cli {
namespace {

constexpr double kSecondsEach = 0.5;
constexpr const char* kProjectionHeading =
    "\nProjection, not a measurement: cycles from RTL simulation, at a clock that nobody has "
    "closed\n"
    "timing at.\n\n";

class Bench final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.option("--scheme", "NAME", scheme_, "A signature scheme (default ring-tesla-ii)");
  }

  Exit run(const Settings& settings) override {
    const Scheme& scheme = find_scheme(scheme_.value_or("ring-tesla-ii"));
    plan(settings.options, scheme);
    const std::vector<Rate> rates = measure();

    Table table({"scheme", "operation", "runs_on", "per_second", "least", "most", "vs_ed25519"});
    for (size_t i = 0; i < rows_.size(); ++i) {
      const Row& row = rows_[i];
      table.add({row.scheme, std::string(shape_of(row.op).name), row.runs_on,
                 Cell::count(rates[i].median), Cell::count(rates[i].least),
                 Cell::count(rates[i].most),
                 Cell::real(rates[i].median / rates[row.peer].median, 2)});
    }
    const Table projected = projections(scheme);
    if (settings.json) {
      print(join("{\"measured\": ", table.json(), ", \"projected\": ", projected.json(), "}\n"));
    } else {
      print(table.text() + legend(settings.options.backend));
      if (!projected.empty()) print(kProjectionHeading + projected.text());
    }
    return Exit::kSuccess;
  }

 private:
  struct Row {
    std::string scheme;
    Op op;
    std::string runs_on;
    size_t peer;  // the row that it is compared with
  };

  std::vector<Rate> measure() const {
    Progress progress("rounds", kBenchRounds * workloads_.size());
    return measure_rates(workloads_, kSecondsEach, [&] { progress.advance(1); });
  }

  // The CPU runs on one core and on all. A device is compared with all of them.
  void plan(Options options, const Scheme& scheme) {
    const unsigned all = options.threads != 0 ? options.threads : available_cores();
    SignatureBatch& widest = batches_.emplace_back(options, scheme);
    const bool on_cpu = widest.backend().kernels().empty();
    options.threads = 1;
    SignatureBatch* one_core =
        on_cpu && all > 1 ? &batches_.emplace_back(options, scheme) : nullptr;
    for (const Op op : {Op::kSign, Op::kVerify}) {
      if (one_core != nullptr) add_pair(scheme, op, *one_core, 1);
      add_pair(scheme, op, widest, all);
      if (on_cpu) continue;
      rows_.push_back({scheme.name(), op, "one compute unit, the kernel alone", rows_.size() - 1});
      workloads_.emplace_back([&widest, op] { return widest.run_kernel_alone(op); });
    }
  }

  void add_pair(const Scheme& scheme, Op op, SignatureBatch& batch, unsigned threads) {
    const size_t peer = rows_.size() + 1;
    rows_.push_back({scheme.name(), op, batch.backend().description(), peer});
    workloads_.emplace_back([&batch, op] { return batch.run(op); });
    rows_.push_back(
        {"ed25519", op, join("OpenSSL (", threads, threads == 1 ? " thread)" : " threads)"), peer});
    workloads_.push_back(ed25519_workload(op, threads));
  }

  Table projections(const Scheme& scheme) const {
    Table table({"card", "operation", "mhz", "units", "lanes", "kernel_limit", "pcie_limit",
                 "projected_per_second"});
    for (const Op op : {Op::kSign, Op::kVerify}) {
      for (const Projection& card : project_rates(scheme, op, batches_.front().job(op))) {
        table.add({std::string(card.card), std::string(shape_of(op).name),
                   Cell::count(card.clock_mhz), Cell::count(card.units), Cell::count(card.lanes),
                   Cell::count(card.kernel_rate), Cell::count(card.pcie_rate),
                   Cell::count(std::min(card.kernel_rate, card.pcie_rate))});
      }
    }
    return table;
  }

  static std::string legend(BackendKind backend) {
    const bool emulated = backend == BackendKind::kSwEmu || backend == BackendKind::kHwEmu;
    return join("\nThe median, least and most of ", kBenchRounds, " rounds, on batches of ",
                kBenchMessageBytes, "-byte messages under one key.\n",
                emulated ? "Emulation time is not FPGA time.\n" : "");
  }

  std::optional<std::string> scheme_;
  std::deque<SignatureBatch> batches_;
  std::vector<Row> rows_;
  std::vector<Workload> workloads_;
};

}  // namespace

std::unique_ptr<Command> bench_command() { return std::make_unique<Bench>(); }

}  // namespace pqaccel::cli
