#include <cmath>

#include "host/base/text.hpp"
#include "host/cli/bench/designs.hpp"
#include "host/cli/command.hpp"
#include "host/cli/table.hpp"

namespace pqaccel::cli {
namespace {

// "30000" or "30k".
double lut_budget(const std::string& text) {
  const bool thousands = ends_with(lower_case(text), "k") && text.size() > 1;
  const double count = thousands ? 1000 * real_option("--lut", text.substr(0, text.size() - 1))
                                 : static_cast<double>(integer_option("--lut", text, 1, 1 << 30));
  if (count < 1) throw InputError("--lut must be at least 1");
  return count;
}

class Cores final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.option("--lut", "N", lut_, "Only those within this many LUTs, such as 30000 or 30k");
  }

  Exit run(const Settings& settings) override {
    const double budget = lut_ ? lut_budget(*lut_) : HUGE_VAL;
    const std::vector<Design> designs = recorded_designs();
    const CardProjection& card = designs.at(0).cards.at(0);
    const auto whole = [](double value) { return Cell::count(std::llround(value)); };
    Table table({"design", "cycles", "unit_per_second", "lut", "ff", "dsp", "bram", "uram",
                 "area_origin", join(card.card, "_per_second")});
    double least = HUGE_VAL;
    for (const Design& design : designs) {
      least = std::min(least, design.lut);
      if (design.lut > budget) continue;
      table.add({std::string(design.name), Cell::real(design.cycles, 2),
                 whole(1e6 * card.clock_mhz / design.cycles), whole(design.lut), whole(design.ff),
                 whole(design.dsp), whole(design.bram), whole(design.uram),
                 std::string(design.area_origin), whole(design.cards.at(0).rate())});
    }
    if (settings.json) {
      print(table.json());
    } else if (table.empty()) {
      print(join("No design is that small; the smallest takes ", whole(least).text, " LUTs.\n"));
    } else {
      print(
          join(table.text(), "\nCycles are for an item of a long batch, from timed C simulation. ",
               "Rates are projections at\n", card.clock_mhz,
               " MHz, at which nobody has closed timing: of one unit, and of a card full of them.\n"
               "`make ip KERNEL=` and `make xclbin KERNELS=` take a design's name.\n"));
    }
    return Exit::kSuccess;
  }

 private:
  std::optional<std::string> lut_;
};

}  // namespace

std::unique_ptr<Command> cores_command() { return std::make_unique<Cores>(); }

}  // namespace pqaccel::cli
