#include "host/cli/common_options.hpp"

#include <algorithm>

#include "host/base/text.hpp"
#include "host/format/hex.hpp"
#include "host/format/number.hpp"
#include "host/io/line_reader.hpp"

namespace pqaccel::cli {
namespace {

std::vector<unsigned> device_list(const std::string& text) {
  std::vector<unsigned> devices;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(',', start), text.size());
    devices.push_back(integer_option("--device", text.substr(start, end - start), 0, kMaxDevice));
    start = end + 1;
  }
  return devices;
}

Seed seed_from(const char* option, std::string_view text) {
  SecretBytes bytes;
  Seed seed;
  if (const char* problem = decode_hex(trimmed(text), bytes)) {
    throw InputError(join(option, " ", problem, "; it takes 32 bytes, as 64 hex digits"));
  }
  if (bytes.size() != seed.size()) {
    throw InputError(join(option, " takes 32 bytes, as 64 hex digits, not ", 2 * bytes.size()));
  }
  std::copy(bytes.begin(), bytes.end(), seed.begin());
  return seed;
}

Seed seed_in(const std::string& path) {
  if (path == "-") throw InputError("--seed-file takes a file; for a pipe, use <(COMMAND)");
  FileInput file(path);
  const SecretBytes text = file.read_all(size_t{64} << 10, "a seed file");
  MemoryInput input(text, file.name());
  LineReader lines(input, text.size());
  std::optional<Seed> seed;
  for (std::string_view line; lines.next(line);) {
    if (trimmed(line).empty()) continue;
    if (seed) throw InputError(lines.place() + ": a seed file holds one line, of 64 hex digits");
    seed = seed_from("--seed-file", line);
  }
  if (!seed) throw InputError(file.name() + " is empty; a seed file holds 64 hex digits");
  return *seed;
}

double seconds_from(const std::string& text) {
  const double seconds = parse_number(trimmed(text)).value_or(Number{}).real;
  if (seconds <= 0 || seconds > kMaxTimeoutSeconds) {
    throw InputError(join("--timeout takes seconds, above 0 and up to 1e6, not ", excerpt(text)));
  }
  return seconds;
}

}  // namespace

void CommonOptions::declare(Arguments& arguments) {
  arguments.option("--backend", "NAME", backend_,
                   "auto (a card if one is ready, else cpu), fpga, hw_emu, sw_emu or cpu");
  arguments.option("--api", "NAME", api_, "The way into XRT: xrt (default) or opencl");
  arguments.option("--xclbin", "PATH", xclbin_, "Use this xclbin, not the one built with pqaccel");
  arguments.option("--device", "N[,N...]", devices_, "The cards that share the work (default 0)");
  arguments.option("--threads", "N", threads_, "Threads of the cpu backend (default: every core)");
  arguments.option("--timeout", "SECONDS", timeout_, "How long one kernel launch may take");
  arguments.option("--seed", "HEX", seed_,
                   "32 bytes in place of OS randomness, for repeatable runs");
  arguments.option("--seed-file", "FILE", seed_file_,
                   "The same from a file, which ps does not show");
  arguments.option("--trace", "FILE", trace_, "Write a timeline in the Chrome trace format");
  arguments.flag("--check", check_, "Compare every result with an independent path");
  arguments.flag("--json", json_, "Write reports as JSON");
  arguments.flag("--force", force_, "Overwrite existing output files");
}

Settings CommonOptions::settings() const {
  Options options;
  if (backend_) options.backend = backend_named(*backend_);
  if (api_) options.api = api_named(*api_);
  if (xclbin_ == "") throw InputError("--xclbin needs a path");
  options.xclbin = xclbin_.value_or("");
  if (devices_) options.devices = device_list(*devices_);
  if (devices_ && options.backend == BackendKind::kAuto) options.backend = BackendKind::kFpga;
  if (threads_) options.threads = integer_option("--threads", *threads_, 1, kMaxThreads);
  if (timeout_) options.timeout_seconds = seconds_from(*timeout_);
  if (seed_ && seed_file_) throw InputError("give --seed or --seed-file, not both");
  if (seed_) options.seed = seed_from("--seed", *seed_);
  if (seed_file_) options.seed = seed_in(*seed_file_);
  options.on_warning = tell;
  options.check = check_;
  check_options(options);
  return {options, json_, force_, trace_, seed_file_.value_or("")};
}

}  // namespace pqaccel::cli
