#include <fcntl.h>
#include <sys/resource.h>

#include <csignal>
#include <iostream>

#include "host/base/interrupt.hpp"
#include "host/base/spelling.hpp"
#include "host/base/timeline.hpp"
#include "host/cli/command_line.hpp"
#include "host/cli/failure.hpp"
#include "host/cli/trace_file.hpp"
#include "host/io/output.hpp"

namespace pqaccel::cli {
namespace {

volatile std::sig_atomic_t caught_signal = 0;

// The first signal unwinds, so that secrets are wiped; a second one ends the process at once.
void handle_signals() {
  struct sigaction action {};
  action.sa_handler = [](int number) {
    caught_signal = number;
    request_interrupt();
  };
  action.sa_flags = SA_RESETHAND;
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before {};
    sigaction(number, &action, &before);
    if (number == SIGHUP && before.sa_handler == SIG_IGN) std::signal(number, SIG_IGN);  // nohup
  }
  // These become errors from write(), which can be explained.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

// A file that we open must not take the place of a closed standard stream.
void occupy_standard_descriptors() {
  for (int descriptor = 0; descriptor <= STDERR_FILENO; ++descriptor) {
    if (fcntl(descriptor, F_GETFD) < 0) {
      open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
  }
}

template <typename Step>
Exit reporting_failure(Step&& step) {
  try {
    return step();
  } catch (const std::exception& failure) {
    tell(cause_of(failure));
    return exit_for(failure);
  }
}

// A device's failure is worth a trace. A refused command is not, and its retry would need --force.
Exit run_traced(Invocation invocation) {
  TraceFile trace(invocation.settings);
  bool refused = false;
  const Exit status = reporting_failure([&] {
    const timeline::Span span("command");
    try {
      return std::exchange(invocation.command, nullptr)->run(invocation.settings);
    } catch (const InputError&) {
      refused = true;
      throw;
    }
  });
  if (refused || caught_signal != 0) return status;
  return std::max(status, reporting_failure([&] { return trace.commit(); }));
}

Exit run(int argc, const char* const* argv) {
  Invocation invocation = parse_command_line(argc, argv);
  const FileLedger ledger;
  FileLedger::add_input(invocation.settings.options.xclbin);
  FileLedger::add_input(invocation.settings.seed_file);
  if (invocation.settings.trace) return run_traced(std::move(invocation));
  if (invocation.command) return invocation.command->run(invocation.settings);
  Output("-").write(invocation.text);
  return Exit::kSuccess;
}

}  // namespace
}  // namespace pqaccel::cli

int main(int argc, char** argv) {
  using namespace pqaccel::cli;
  pqaccel::options_are_flags = true;
  const rlimit no_core_file{0, 0};  // it would hold keys
  setrlimit(RLIMIT_CORE, &no_core_file);
  occupy_standard_descriptors();
  std::cout.rdbuf(std::cerr.rdbuf());  // only XRT uses it, and its notes are not our data
  handle_signals();
  const Exit status = reporting_failure([&] { return run(argc, argv); });
  if (caught_signal != 0) std::raise(caught_signal);  // so that a shell's loop stops too
  return static_cast<int>(status);
}
