#include "host/base/text.hpp"
#include "host/cli/bench/subjects.hpp"
#include "host/cli/command.hpp"
#include "host/cli/progress.hpp"
#include "host/cli/table.hpp"
#include "host/device/device_backend.hpp"
#include "host/run/cpu_backend.hpp"
#include "host/scheme/open_backend.hpp"

namespace pqaccel::cli {
namespace {

constexpr double kSecondsEach = 0.5, kBriefSecondsEach = 0.04;
constexpr const char* kProjectionHeading =
    "\nProjection, not a measurement: a card given to one design, with cycles from timed C "
    "simulation,\nat a clock that nobody has closed timing at. In a design's name, -1 is one key "
    "for "
    "the batch and\n-k a key for each item.\n\n";

// A device that was asked for runs what has been built for it. With nothing, opening it says why.
std::vector<Subject> runnable(const std::vector<Subject>& subjects, Options options) {
  options.backend = demanded_device(options);
  if (options.backend == BackendKind::kAuto) return subjects;
  const std::vector<std::string> kernels = device::built_kernels(options);
  std::vector<Subject> kept;
  for (const Subject& subject : subjects) {
    const auto runs_it = [&](const std::string& built) { return serves(built, subject.kernel); };
    if (std::any_of(kernels.begin(), kernels.end(), runs_it)) kept.push_back(subject);
  }
  return kept.empty() ? subjects : kept;
}

class Bench final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.option("--scheme", "NAME", scheme_,
                     "One scheme or sampler, at length (default: all, briefly)");
  }

  Exit run(const Settings& settings) override {
    const std::vector<Subject> subjects = runnable(bench_subjects(scheme_), settings.options);
    {
      Session session(settings.options);
      Progress progress("rounds", kBenchRounds * subjects.size());
      for (const Subject& subject : subjects) measure(subject, session, progress);
    }
    const Table projected = projections(subjects, settings.json || scheme_);
    if (settings.json) {
      print(
          join("{\"measured\": ", measured_.json(), ", \"projected\": ", projected.json(), "}\n"));
    } else {
      print(measured_.text() + legend(settings.options.backend));
      if (!projected.empty()) print(kProjectionHeading + projected.text());
    }
    return Exit::kSuccess;
  }

 private:
  struct Row {
    std::string name, runs_on;
    Workload workload;
    std::optional<size_t> peer;  // the row that it is compared with
  };

  // Ed25519 runs beside signing and verification, on every core that the backend could use.
  void measure(const Subject& subject, Session& session, Progress& progress) {
    const double seconds = scheme_ ? kSecondsEach : kBriefSecondsEach;
    Options options = session.options();
    const unsigned all = options.threads != 0 ? options.threads : available_cores();
    options.threads = 1;
    Session one_core(options);

    std::vector<Row> rows;
    const auto add = [&](Session& on, unsigned threads) {
      const Trial trial = subject.prepare(on, seconds / kBenchRounds);
      const Backend& backend = on.backend(subject.family, subject.kernel);
      std::optional<size_t> peer;
      if (subject.op == Op::kSign || subject.op == Op::kVerify) peer = rows.size() + 1;
      rows.push_back({subject.name, backend.description(), trial.whole, peer});
      if (peer) {
        rows.push_back({"ed25519",
                        join("OpenSSL (", threads, threads == 1 ? " thread)" : " threads)"),
                        ed25519_workload(*subject.op, threads), peer});
      }
      if (scheme_ && trial.kernel_alone && !backend.kernels().empty()) {
        rows.push_back(
            {subject.name, "one compute unit, the kernel alone", trial.kernel_alone, peer});
      }
    };
    const bool on_cpu = session.backend(subject.family, subject.kernel).kernels().empty();
    if (scheme_ && on_cpu && all > 1) add(one_core, 1);
    add(session, all);

    std::vector<Workload> workloads;
    workloads.reserve(rows.size());
    for (const Row& row : rows) workloads.push_back(row.workload);
    const std::vector<Rate> rates = measure_rates(workloads, seconds, [&] { progress.advance(1); });
    for (size_t i = 0; i < rows.size(); ++i) {
      const Row& row = rows[i];
      if (!scheme_ && row.peer == i) continue;  // a brief table gives only the ratio
      measured_.add(
          {row.name, subject.operation, row.runs_on, Cell::count(rates[i].median),
           Cell::count(rates[i].least), Cell::count(rates[i].most),
           row.peer ? Cell::real(rates[i].median / rates[*row.peer].median, 2) : Cell::none()});
    }
  }

  static Table projections(const std::vector<Subject>& subjects, bool every_card) {
    Table table({"card", "design", "operation", "cycles", "mhz", "units", "lanes", "kernel_limit",
                 "pcie_limit", "projected_per_second"});
    for (const Design& design : recorded_designs()) {
      const auto subject = std::find_if(subjects.begin(), subjects.end(), [&](const Subject& each) {
        return each.is_done_by(design);
      });
      if (subject == subjects.end()) continue;
      for (const CardProjection& card : design.cards) {
        table.add({std::string(card.card), std::string(design.name),
                   subject->operation.substr(0, subject->operation.find(',')),
                   Cell::real(design.cycles, 2), Cell::count(card.clock_mhz),
                   Cell::count(card.units), Cell::count(design.lanes),
                   Cell::count(card.kernel_rate), Cell::count(card.pcie_rate),
                   Cell::count(card.rate())});
        if (!every_card) break;
      }
    }
    return table;
  }

  static std::string legend(BackendKind backend) {
    const bool emulated = backend == BackendKind::kSwEmu || backend == BackendKind::kHwEmu;
    return join("\nThe median, least and most of ", kBenchRounds,
                " rounds, on batches under one key. Signed messages have ", kBenchMessageBytes,
                " bytes.\n", emulated ? "Emulation time is not FPGA time.\n" : "");
  }

  std::optional<std::string> scheme_;
  Table measured_{{"scheme", "operation", "runs_on", "per_second", "least", "most", "vs_ed25519"}};
};

}  // namespace

std::unique_ptr<Command> bench_command() { return std::make_unique<Bench>(); }

}  // namespace pqaccel::cli
