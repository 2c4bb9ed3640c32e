#include "host/openssl/settings.hpp"

#include <charconv>
#include <cstdio>

#include "host/base/text.hpp"
#include "host/run/cpu_backend.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel::openssl {

Settings::Settings(const std::function<const char*(const char*)>& value_of) {
  const auto text = [&](const char* name, const char* usual) {
    const char* value = value_of(name);
    return std::string_view(value != nullptr ? value : usual);
  };
  const auto number = [&](const char* name, unsigned usual, unsigned least, unsigned most) {
    if (value_of(name) == nullptr) return usual;
    const std::string_view given = value_of(name);
    const char* end = given.data() + given.size();
    unsigned value = 0;
    const auto [stop, error] = std::from_chars(given.data(), end, value);
    if (error == std::errc() && stop == end && value >= least && value <= most) return value;
    throw InputError(
        join(name, " must be a whole number from ", least, " to ", most, ", not ", excerpt(given)));
  };
  card.backend = backend_named(text("backend", "cpu"));
  card.api = api_named(text("api", "xrt"));
  card.xclbin = text("xclbin", "");
  card.devices = {number("device", 0, 0, kMaxDevice)};
  // Handshakes wait for a card that hangs, so it gets less time than a command would give it.
  const bool emulated = card.backend == BackendKind::kSwEmu || card.backend == BackendKind::kHwEmu;
  card.timeout_seconds = number("timeout", emulated ? 0 : 2, 1, 3600);
  card.on_warning = log_line;
  threads = number("threads", available_cores(), 1, kMaxThreads);
  card_batch = number("card_batch", 8, 2, 1024);
  check_options(card);
  if (!has_card() && (!card.xclbin.empty() || card.devices != Options().devices)) {
    throw InputError("xclbin and device are for a card; add backend = fpga, hw_emu or sw_emu");
  }
}

void log_line(const std::string& text) {
  std::fputs(join("pqaccel: ", printable(text), "\n").c_str(), stderr);
}

}  // namespace pqaccel::openssl
