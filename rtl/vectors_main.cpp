// Usage: PROGRAM write|check COUNT SECRET SET, in the run's folder. `check` prints its verdict.
#include <cstdio>

#include "rtl/vectors.hpp"

int main(int argc, char** argv) {
  if (argc != 5) return 2;
  const auto number = [&](int index) { return static_cast<uint32_t>(std::stoul(argv[index])); };
  const pqaccel::rtl::Run run{number(2), number(3), argv[4]};
  if (std::string(argv[1]) == "write") {
    pqaccel::rtl::write_inputs(run);
  } else {
    std::puts(pqaccel::rtl::outputs_match_model(run) ? "match" : "mismatch");
  }
}
