// Drives one Verilated stage from stream files. The flow generates the main() that names its ports.
#pragma once

#include <cinttypes>
#include <cstdio>
#include <functional>
#include <list>

#include "rtl/stream_files.hpp"

namespace pqaccel::rtl {

template <typename Module>
class Harness {
 public:
  explicit Harness(Module& module) : module_(module) {}

  // A word appears in the cycle after its address. A pipeline may read past the end, and gets zero.
  template <typename Address, typename Data>
  void input(const char* name, const Address& address, const uint8_t& enable, Data& data) {
    Port& port = ports_.emplace_back(Port{name, false, read_stream(name)});
    port.before_edge = [&] {
      if (enable) port.word = address < port.beats.size() ? port.beats[address] : 0;
      return enable ? 1 + uint64_t{address} : 0;
    };
    port.after_edge = [&] { data = port.word; };
  }

  template <typename Address, typename Data>
  void output(const char* name, const Address& address, const uint8_t& enable, const Data& data) {
    Port& port = ports_.emplace_back(Port{name, true, {}});
    port.before_edge = [&] {
      if (!enable) return uint64_t{0};
      if (address >= port.beats.size()) port.beats.resize(address + size_t{1});
      port.beats[address] = data;
      return 1 + uint64_t{address};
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
      if (cycles == cycle_limit) {
        std::fputs("the stage never ended\n", stderr);
        return 1;
      }
      module_.start_port = cycles == 0;
      settle();
      for (Port& port : ports_) timing_ = (timing_ ^ port.before_edge()) * kFnvPrime;
      done = module_.done_port;
      tick();
      for (Port& port : ports_) port.after_edge();
    }
    for (const Port& port : ports_) {
      if (port.is_output) write_stream(port.name, port.beats);
    }
    std::printf("%" PRIu64 " %" PRIu64 "\n", cycles, timing_);
    return 0;
  }

 private:
  static constexpr uint64_t kFnvPrime = 0x100000001b3;

  struct Port {
    const char* name;
    bool is_output;
    Beats beats;
    uint64_t word = 0;
    std::function<uint64_t()> before_edge = {};  // returns 0, or 1 + the address in use
    std::function<void()> after_edge = [] {};
  };

  void settle() {
    module_.clock = 0;
    module_.eval();
  }

  void tick() {
    module_.clock = 1;
    module_.eval();
  }

  Module& module_;
  std::list<Port> ports_;
  uint64_t timing_ = 0;
};

}  // namespace pqaccel::rtl
