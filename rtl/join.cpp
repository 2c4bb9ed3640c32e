// Runs a core's Verilated stages on one clock, with FIFOs between them that keep the time of
// rtl/fifo.v. A stage's clock stops in any cycle in which one of its ports would have to wait.
//
// The file `plan`, which scripts/pqaccel_dev/rtl/simulate.py writes, has these lines:
//   fifo NAME DEPTH BYTES     of depth 0 at the core's edge: filled from N.in, and saved as N.out
//   stage NAME FOLDER GROUP ARGUMENTS RUNS, each argument's FIFO or -1, and for each run its round
//                             and each argument's value, or its first position in the FIFO
// It prints the cycles, and a digest of the cycle in which each word moved.
#include <dlfcn.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <stdexcept>
#include <string>

#include "rtl/pins.hpp"

namespace pqaccel::rtl {
namespace {

constexpr unsigned kPositions = 1U << 15;
constexpr uint64_t kMostQuietCycles = 20'000'000;
constexpr uint64_t kFnvPrime = 0x100000001b3;

struct Fifo {
  std::string name;
  int64_t depth = 0;
  unsigned bytes = 0;
  int64_t consumed = 0;
  std::vector<uint64_t> words;
  std::vector<bool> written;

  unsigned lanes() const { return (bytes + 7) / 8; }
  unsigned bytes_of(size_t at) const { return std::min<size_t>(8, bytes - at % lanes() * 8); }
  bool holds(size_t at) const { return at < written.size() && written[at]; }

  void put(size_t at, uint64_t word) {
    if (at >= words.size()) {
      words.resize(at + 1);
      written.resize(at + 1);
    }
    words[at] = word;
    written[at] = true;
  }

  void load(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    for (uint64_t word = 0; file.read(reinterpret_cast<char*>(&word), bytes_of(words.size()));) {
      put(words.size(), word);
      word = 0;
    }
  }

  void save(const std::string& path) const {
    std::ofstream file(path, std::ios::binary);
    for (size_t at = 0; at < words.size(); ++at) {
      file.write(reinterpret_cast<const char*>(&words[at]), bytes_of(at));
    }
  }
};

struct End {
  Port port;
  Fifo* fifo;
  int64_t first = 0;  // where this run began
  int64_t position = 0;

  bool active() const { return *port.enable != 0 && *port.address < kPositions; }
  size_t at() const { return (first + position) * fifo->lanes() + port.lane; }

  // The compiler turns reads whose values are unused into a jump of the address.
  void follow_address() {
    constexpr int64_t kMostBack = 64;
    position += ((*port.address - position + kMostBack) & (kPositions - 1)) - kMostBack;
  }

  bool waits() const {
    if (!port.writes) return !fifo->holds(at());
    return fifo->depth != 0 && first + position - fifo->consumed >= fifo->depth;
  }
};

struct Stage {
  std::string name;
  int group = 0;
  Pins pins;
  std::vector<End> ends;
  std::vector<Fifo*> arguments;
  std::vector<std::vector<uint32_t>> runs;
  std::vector<uint32_t> rounds;  // of each run
  size_t ended = 0;              // runs
  bool running = false, enabled = false;
  std::vector<std::pair<uint64_t*, uint64_t>> arriving;

  void set_clock(uint8_t level) const {
    *pins.clock = level;
    pins.evaluate(pins.model);
  }

  // Its memories' contents are read from the working folder.
  void load(const std::filesystem::path& folder) {
    void* library = dlopen((folder / "stage.so").c_str(), RTLD_NOW);
    if (library == nullptr) throw std::runtime_error(dlerror());
    const std::filesystem::path home = std::filesystem::current_path();
    std::filesystem::current_path(folder);
    reinterpret_cast<void (*)(Pins*)>(dlsym(library, "make_stage"))(&pins);
    *pins.reset = *pins.start = 0;
    for (const uint8_t level : {0, 1, 0, 1, 0}) set_clock(level);
    *pins.reset = 1;
    std::filesystem::current_path(home);
    for (const Port& port : pins.ports) ends.push_back({port, arguments.at(port.argument)});
  }

  void start() {
    for (const Scalar& scalar : pins.scalars) *scalar.value = runs[ended][scalar.argument];
    for (End& end : ends) end = {end.port, end.fifo, runs[ended][end.port.argument]};
    running = true;
    *pins.start = 1;
    set_clock(0);
  }

  void decide() {
    enabled = running;
    for (End& end : ends) {
      if (!running || !end.active()) continue;
      end.follow_address();
      enabled = enabled && !end.waits();
    }
  }

  // Returns whether a word moved, or a place came free.
  bool step(uint64_t cycle, uint64_t& timing) {
    bool moved = false;
    arriving.clear();
    for (End& end : ends) {
      if (!running || !end.active()) continue;
      if (!end.port.writes) {
        const int64_t consumed = end.first + end.position + (enabled ? 1 : 0);
        moved |= consumed > end.fifo->consumed;
        end.fifo->consumed = std::max(end.fifo->consumed, consumed);
      }
      if (!enabled) continue;
      if (end.port.writes) {
        end.fifo->put(end.at(), *end.port.data);
      } else {
        arriving.emplace_back(end.port.data, end.fifo->words[end.at()]);
      }
      timing = (timing ^ (cycle << 10 | (&end - ends.data()))) * kFnvPrime;
      moved = true;
    }
    if (enabled) tick();
    return moved;
  }

  void tick() {
    const bool done = *pins.done != 0;
    set_clock(1);
    *pins.start = 0;
    for (const auto& [pin, word] : arriving) *pin = word;
    set_clock(0);
    if (!done) return;
    running = false;
    ++ended;
    // What it has not read by now, it has skipped.
    for (const End& end : ends) {
      if (end.port.writes) continue;
      end.fifo->consumed = ended == runs.size() ? INT32_MAX : runs[ended][end.port.argument];
    }
  }
};

struct Core {
  std::vector<Fifo> fifos;
  std::vector<Stage> stages;

  explicit Core(std::istream& plan) {
    for (std::string kind; plan >> kind;) {
      if (kind == "fifo") {
        Fifo& fifo = fifos.emplace_back();
        plan >> fifo.name >> fifo.depth >> fifo.bytes;
        fifo.load(std::to_string(fifos.size() - 1) + ".in");
      } else {
        read_stage(plan);
      }
    }
  }

  void read_stage(std::istream& plan) {
    Stage& stage = stages.emplace_back();
    std::string folder;
    size_t arguments = 0;
    size_t runs = 0;
    plan >> stage.name >> std::quoted(folder) >> stage.group >> arguments >> runs;
    for (int fifo = 0; stage.arguments.size() < arguments && plan >> fifo;) {
      stage.arguments.push_back(fifo < 0 ? nullptr : &fifos.at(fifo));
    }
    stage.runs.assign(runs, std::vector<uint32_t>(arguments));
    for (auto& run : stage.runs) {
      plan >> stage.rounds.emplace_back();
      for (uint32_t& value : run) plan >> value;
    }
    stage.load(folder);
  }

  // A round starts once the stages of its group have ended all those before.
  bool may_start(const Stage& stage) const {
    return !stage.running && stage.ended < stage.runs.size() &&
           std::none_of(stages.begin(), stages.end(), [&](const Stage& other) {
             return other.group == stage.group && other.ended < other.runs.size() &&
                    other.rounds[other.ended] < stage.rounds[stage.ended];
           });
  }

  std::string waits() const {
    std::string text;
    for (const Stage& stage : stages) {
      for (const End& end : stage.ends) {
        if (!stage.running || !end.active() || !end.waits()) continue;
        text += "\n  " + stage.name + " waits to " + (end.port.writes ? "write" : "read") +
                " word " + std::to_string(end.first + end.position) + " of " + end.fifo->name;
      }
    }
    return text;
  }

  void run() {
    uint64_t timing = 0;
    uint64_t cycle = 0;
    const auto unfinished = [](const Stage& stage) { return stage.ended < stage.runs.size(); };
    for (uint64_t quiet = 0; std::any_of(stages.begin(), stages.end(), unfinished); ++cycle) {
      bool alive = false;
      for (Stage& stage : stages) {
        if (may_start(stage)) stage.start();
        stage.decide();
        alive |= stage.enabled;
      }
      ++quiet;
      for (Stage& stage : stages) quiet = stage.step(cycle, timing) ? 0 : quiet;
      if (quiet != 0 && !alive) throw std::runtime_error("a deadlock:" + waits());
      if (quiet == kMostQuietCycles) throw std::runtime_error("a stage never ends" + waits());
    }
    for (size_t i = 0; i < fifos.size(); ++i) fifos[i].save(std::to_string(i) + ".out");
    std::cout << cycle << ' ' << timing << '\n';
  }
};

}  // namespace
}  // namespace pqaccel::rtl

int main() {
  try {
    std::ifstream plan("plan");
    pqaccel::rtl::Core(plan).run();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
