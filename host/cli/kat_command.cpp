#include "host/base/text.hpp"
#include "host/cli/command.hpp"
#include "host/cli/kat/known_answers.hpp"
#include "host/cli/progress.hpp"
#include "host/cli/table.hpp"
#include "host/io/file_ledger.hpp"
#include "host/scheme/session.hpp"

namespace pqaccel::cli {
namespace {

struct Tally {
  size_t passed = 0, failed = 0, skipped = 0;

  std::string text() const {
    return join(passed, " passed, ", failed, " failed",
                skipped != 0 ? join(", ", skipped, " skipped") : "");
  }
};

class Kat final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.positionals("FILE", paths_, "Vector files, told apart by content");
    arguments.footer(
        "Reads ACVP's and Wycheproof's files for ML-KEM and ML-DSA, response files (.rsp) for\n"
        "ML-KEM, SHA-3 and SHAKE, and JSON lists of Trivium and SamplerZ vectors. Give an ACVP\n"
        "prompt together with its expected results. docs/formats.md has the details.");
  }

  Exit run(const Settings& settings) override {
    for (const std::string& path : paths_) FileLedger::add_input(path);
    Session session(settings.options);
    Exit status = Exit::kSuccess;
    VectorReader reader;
    for (const std::string& path : paths_) {
      try {
        FileInput input(path);
        if (const auto file = reader.read(input)) run_file(session, *file, settings.json);
      } catch (const InputError& error) {
        tell(error.what());
        status = Exit::kBadInput;
      }
    }
    for (const std::string& message : reader.unpaired()) {
      tell(message);
      status = Exit::kBadInput;
    }
    print(settings.json ? report_.json() : total_.text() + "\n");
    return std::max(status, total_.failed != 0 ? Exit::kNegative : Exit::kSuccess);
  }

 private:
  static bool passes(Session& session, const std::string& file, const KnownAnswer& known) {
    try {
      return known.matches(session.backend(known.family).executor(0));
    } catch (const Mismatch& mismatch) {
      throw DeviceError(join(file, ", ", known.name, ": ", mismatch.what()));
    }
  }

  void run_file(Session& session, const VectorFile& file, bool json) {
    const std::string& name = file.name;
    Tally tally;
    std::vector<std::string> failures;
    Progress progress("cases", file.cases.size());
    for (const KnownAnswer& known : file.cases) {
      auto outcome = &Tally::skipped;
      if (known.matches) outcome = passes(session, name, known) ? &Tally::passed : &Tally::failed;
      if (outcome == &Tally::failed) failures.push_back(known.name);
      ++(tally.*outcome);
      ++(total_.*outcome);
      progress.advance(1);
    }
    report_.add({name, file.kind, Cell::count(tally.passed), Cell::count(tally.failed),
                 Cell::count(tally.skipped), Cell::words(failures)});
    if (json) return;
    for (const std::string& failure : failures) print(join("FAILED ", name, ", ", failure, "\n"));
    print(join(name, ": ", file.kind, ", ", tally.passed, " of ", file.cases.size(), " match\n"));
  }

  std::vector<std::string> paths_;
  Tally total_;
  Table report_{{"file", "kind", "passed", "failed", "skipped", "failures"}};
};

}  // namespace

std::unique_ptr<Command> kat_command() { return std::make_unique<Kat>(); }

}  // namespace pqaccel::cli
