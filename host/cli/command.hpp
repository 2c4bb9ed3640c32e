// What a subcommand gives the program. Adding one is a file here and a row in commands.cpp.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/cli/console.hpp"
#include "pqaccel/pqaccel.hpp"

namespace pqaccel::cli {

// The highest that applies wins.
enum class Exit { kSuccess = 0, kNegative = 1, kBadInput = 2, kDeviceFailure = 3 };

// Declares a command's arguments. It keeps CLI11, which is slow to compile, in one unit.
class Arguments {
 public:
  virtual ~Arguments() = default;

  // `names` is "--scheme" or "-o,--output", and `placeholder` stands for the value in the help.
  virtual void option(const std::string& names, const std::string& placeholder,
                      std::optional<std::string>& value, const std::string& help) = 0;
  virtual void required(const std::string& names, const std::string& placeholder,
                        std::string& value, const std::string& help) = 0;
  virtual void flag(const std::string& names, bool& value, const std::string& help) = 0;

  virtual void positional(const std::string& name, std::string& value, const std::string& help) = 0;
  virtual void optional_positional(const std::string& name, std::optional<std::string>& value,
                                   const std::string& help) = 0;
  virtual void positionals(const std::string& name, std::vector<std::string>& values,
                           const std::string& help) = 0;

  // Text for the end of the command's help.
  virtual void footer(const std::string& text) = 0;
};

// The options that every command accepts.
struct Settings {
  Options options;
  bool json = false;
  bool force = false;
  std::optional<std::string> trace;
  std::string seed_file = {};  // read already; no output may replace it
};

class Command {
 public:
  virtual ~Command() = default;
  virtual void declare(Arguments& /*arguments*/) {}

  // A failure that ends the command is thrown as a pqaccel::Error.
  virtual Exit run(const Settings& settings) = 0;
};

struct CommandRow {
  const char* name;
  const char* summary;
  std::unique_ptr<Command> (*make)();
};

const std::vector<CommandRow>& all_commands();

// The value of option `name` as an integer in [least, most], or an InputError.
int64_t integer_option(const std::string& name, const std::string& text, int64_t least,
                       int64_t most);

// The same, for any finite number.
double real_option(const std::string& name, const std::string& text);

}  // namespace pqaccel::cli
