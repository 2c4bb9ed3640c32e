#include <cstdio>

#include "host/base/text.hpp"
#include "host/cli/command.hpp"
#include "host/cli/python_side.hpp"
#include "host/cli/table.hpp"
#include "host/format/json_text.hpp"
#include "pqaccel/batch.hpp"

namespace pqaccel::cli {
namespace {

constexpr const char* kLegend =
    "\nSizes are in bytes; the output is a signature or a ciphertext. Security is in bits: "
    "classical\n"
    "and quantum are conservative core-SVP estimates against the primal attack (Kyber-512 scores\n"
    "118), and claimed is the authors' figure. Do not protect real data with a research-grade "
    "set.\n";

Cell parameters_of(const SchemeInfo& info) {
  Cell cell{"", "{"};
  for (const auto& [name, value] : info.parameters) {
    char number[32];
    std::snprintf(number, sizeof number, "%.10g", value);
    const bool first = cell.text.empty();
    cell.text += join(first ? "" : " ", name, "=", number);
    cell.json += join(first ? "" : ", ", json_string(name), ": ", number);
  }
  cell.json += "}";
  return cell;
}

class Params final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.optional_positional("search", action_, "Look for a new Ring-TESLA set");
    for (SearchOption& option : search_options_) {
      arguments.option(join("--", option.name), option.placeholder, option.value, option.help);
    }
  }

  Exit run(const Settings& settings) override {
    PythonSide::Options options;
    for (const SearchOption& option : search_options_) {
      if (option.value) options[option.name] = *option.value;
    }
    if (!action_) {
      if (options.empty()) return list(settings);
      throw InputError(join("--", options.begin()->first, " belongs to pqaccel params search"));
    }
    choose("action", *action_, {"search"});
    if (settings.json) options["json"] = "";
    const PythonSide::Answer answer =
        PythonSide("pqaccel.parameters.search_command", options).finish();
    print(answer.text);
    return answer.status;
  }

 private:
  struct SearchOption {
    const char *name, *placeholder, *help;
    std::optional<std::string> value{};
  };

  static Exit list(const Settings& settings) {
    std::vector<std::string> columns = {"scheme",    "public_key", "secret_key", "output",
                                        "classical", "quantum",    "claimed",    "grade"};
    if (settings.json) columns.insert(columns.end(), {"operations", "parameters"});
    Table sizes(columns), details({"scheme", "operations", "parameters"});
    for (const SchemeInfo* scheme : scheme_infos()) {
      const SchemeInfo& info = *scheme;
      std::vector<std::string> ops;
      for (const Op op : info.ops) ops.emplace_back(shape_of(op).name);
      std::vector<Cell> row = {
          info.name,
          Cell::count(info.public_key_bytes),
          Cell::count(info.secret_key_bytes),
          Cell::count(info.output_bytes),
          Cell::count(info.classical_bits),
          Cell::count(info.quantum_bits),
          info.claimed_bits != 0 ? Cell::count(info.claimed_bits) : Cell::none(),
          info.standard         ? "standard"
          : info.research_grade ? "research"
                                : "unreviewed"};
      if (settings.json) row.insert(row.end(), {Cell::words(ops), parameters_of(info)});
      sizes.add(row);
      details.add({info.name, Cell::words(ops), parameters_of(info)});
    }
    print(settings.json ? sizes.json() : join(sizes.text(), "\n", details.text(), kLegend));
    return Exit::kSuccess;
  }

  std::optional<std::string> action_;
  std::vector<SearchOption> search_options_ = {
      {"sigma", "X[:Y]", "search: the standard deviations to sweep (default: all that work)"},
      {"mask-bits", "K", "search: the mask's bound B is 2^K - 1 (default 22)"},
      {"omega", "W", "search: the challenge's weight (default 19)"},
      {"modulus", "Q", "search: take this prime, not the first one found"},
      {"name", "NAME", "search: what to call the set"}};
};

}  // namespace

std::unique_ptr<Command> params_command() { return std::make_unique<Params>(); }

}  // namespace pqaccel::cli
