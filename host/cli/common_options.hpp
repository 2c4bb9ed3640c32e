#pragma once

#include "host/cli/command.hpp"

namespace pqaccel::cli {

// The options that every command accepts, as typed.
class CommonOptions {
 public:
  void declare(Arguments& arguments);
  Settings settings() const;

 private:
  std::optional<std::string> backend_, api_, xclbin_, devices_, threads_, timeout_, trace_;
  std::optional<std::string> seed_, seed_file_;
  bool check_ = false, json_ = false, force_ = false;
};

}  // namespace pqaccel::cli
