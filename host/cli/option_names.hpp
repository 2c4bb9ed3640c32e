#pragma once

#include "host/cli/command.hpp"

namespace pqaccel::cli {

// Collects the long names of the options that are declared to it.
class OptionNames final : public Arguments {
 public:
  void option(const std::string& names, const std::string&, std::optional<std::string>&,
              const std::string&) override {
    add(names);
  }
  void required(const std::string& names, const std::string&, std::string&,
                const std::string&) override {
    add(names);
  }
  void flag(const std::string& names, bool&, const std::string&) override { add(names); }
  void positional(const std::string&, std::string&, const std::string&) override {}
  void optional_positional(const std::string&, std::optional<std::string>&,
                           const std::string&) override {}
  void positionals(const std::string&, std::vector<std::string>&, const std::string&) override {}
  void footer(const std::string&) override {}

  std::vector<std::string> found;

 private:
  void add(const std::string& names) { found.push_back(names.substr(names.find("--"))); }
};

}  // namespace pqaccel::cli
