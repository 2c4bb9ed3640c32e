#pragma once

#include "host/cli/command.hpp"

namespace pqaccel::cli {

struct Invocation {
  std::unique_ptr<Command> command;  // none if the line asked for `text`
  Settings settings;
  std::string text;  // the help or the version
};

// Bad usage is an InputError.
Invocation parse_command_line(int argc, const char* const* argv);

}  // namespace pqaccel::cli
