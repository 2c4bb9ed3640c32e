#pragma once

#include "host/cli/command.hpp"
#include "host/io/output.hpp"

namespace pqaccel::cli {

// The file of --trace. It records from its construction, which makes the refusals of an Output.
class TraceFile {
 public:
  explicit TraceFile(const Settings& settings);

  // Ends the recording and writes it, unless the command had a use of its own for the file.
  Exit commit();

 private:
  Output output_;
};

}  // namespace pqaccel::cli
