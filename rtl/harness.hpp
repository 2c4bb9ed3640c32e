// Drives one Verilated stage from stream files. The flow generates the main() that names its ports.
#pragma once

#include <cinttypes>
#include <cstdio>
#include <functional>
#include <list>
#include <random>

#include "rtl/stream_files.hpp"

namespace pqaccel::rtl {

template <typename Module>
class Harness {
 public:
  // With `stalls`, every port is held up at random, a quarter of the time.
  Harness(Module& module, bool stalls) : module_(module), stalls_(stalls) {}

  template <typename Data>
  void input(const char* name, Data& data, uint8_t& not_empty, const uint8_t& read) {
    Port& port = ports_.emplace_back(Port{name, false, read_stream(name)});
    port.offer = [&](bool ready) {
      not_empty = ready && port.moved < port.beats.size();
      data = not_empty ? port.beats[port.moved] : 0;
    };
    port.transfer = [&] { return not_empty && read; };
  }

  // A gated port's bit 63 is its write enable: see write_if in kernels/hls/stream.hpp.
  template <typename Data>
  void output(const char* name, const Data& data, uint8_t& not_full, const uint8_t& write,
              bool gated) {
    constexpr uint64_t kEnable = uint64_t{1} << 63;
    Port& port = ports_.emplace_back(Port{name, true, {}});
    port.offer = [&](bool ready) { not_full = ready; };
    port.transfer = [&, gated] {
      const bool written = not_full && write && (!gated || (data & kEnable) != 0);
      if (written) port.beats.push_back(gated ? data & ~kEnable : data);
      return written;
    };
  }

  // Prints the cycles taken and a digest of when each port moved. Returns the exit status.
  int run(uint64_t cycle_limit) {
    module_.reset = 0;
    module_.start_port = 0;
    for (int i = 0; i < 2; ++i) {
      settle();
      tick();
    }
    module_.reset = 1;
    uint64_t cycles = 0;
    for (bool done = false; !done; ++cycles) {
      if (cycles == cycle_limit) return fail("the stage never ended", "");
      module_.start_port = cycles == 0;
      for (Port& port : ports_) port.offer(!stalls_ || random_() % 4 != 0);
      settle();
      for (Port& port : ports_) note(port, port.transfer());
      done = module_.done_port;
      tick();
    }
    for (const Port& port : ports_) {
      if (port.moved != port.beats.size()) return fail("the stage left input in ", port.name);
      if (port.is_output) write_stream(port.name, port.beats);
    }
    std::printf("%" PRIu64 " %" PRIu64 "\n", cycles, timing_);
    return 0;
  }

 private:
  struct Port {
    const char* name;
    bool is_output;
    Beats beats;
    size_t moved = 0;
    std::function<void(bool)> offer = {};
    std::function<bool()> transfer = {};
  };

  void settle() {
    module_.clock = 0;
    module_.eval();
  }

  void tick() {
    module_.clock = 1;
    module_.eval();
  }

  void note(Port& port, bool moved) {
    port.moved += moved ? 1 : 0;
    timing_ = (timing_ ^ (moved ? 1 : 2)) * 0x100000001b3;  // FNV-1a
  }

  static int fail(const char* problem, const char* name) {
    std::fprintf(stderr, "%s%s\n", problem, name);
    return 1;
  }

  Module& module_;
  bool stalls_;
  std::list<Port> ports_;
  std::minstd_rand random_;
  uint64_t timing_ = 0;
};

}  // namespace pqaccel::rtl
