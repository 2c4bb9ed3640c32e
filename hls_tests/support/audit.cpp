#include "hls_tests/support/audit.hpp"

#include <algorithm>
#include <cstring>
#include <memory>
#include <stdexcept>

#include "kernels/hls/clock.hpp"

namespace pqaccel::bench {
namespace {

constexpr unsigned kRamPorts = 2;
constexpr unsigned kNoAddress = ~0U;
constexpr unsigned kMostShallowWords = 64;
constexpr unsigned kFreeOperations = 8;     // between two cycles that are counted
constexpr unsigned kLeastProductDepth = 6;  // a read, a DSP's four stages, and a write
constexpr unsigned kDspBits = 18, kDspWideBits = 27;

// A turn is an iteration, or the straight code between two counted cycles.
struct Turn {
  uint64_t number = 0;
  unsigned cycles = 1;
  bool paid = false;
  unsigned operations = 0, keccak_rounds = 0, narrow_products = 0, wide_products = 0;
};

struct OpenLoop {
  const char* name;
  LoopRecord* record;
  uint64_t pipeline = 0;  // numbers this run of it, if it is pipelined
  uint64_t cycle = 0;     // of the latest iteration, stalls left out
};

struct StageState {
  std::map<std::pair<size_t, std::string_view>, unsigned> children;  // by place and call
  size_t declared = 0;  // of the children, since the last join
  unsigned joins = 0;
  uint64_t run = 0;  // 0 once it has been joined
  uint64_t busy_since = 0;
  std::vector<OpenLoop> loops;
  Turn turn;
};

struct Use {
  uint64_t turn = 0;
  unsigned count = 0;
  unsigned last_read = kNoAddress;  // reading a word again takes no port
};

struct Write {
  uint64_t pipeline = 0, cycle = 0;
};

struct Memory {
  unsigned depth, bits;
  std::vector<Use> banks;
  std::vector<Write> cells;
  unsigned user = 0;
  uint64_t user_run = 0;
};

struct FifoUse {
  Use reads, writes;
};

struct Audit {
  AuditSettings settings;
  AuditRecord record;
  std::vector<StageState> states{1};
  std::vector<FifoUse> fifo_uses;
  std::map<const void*, int> live_fifos;
  std::vector<std::unique_ptr<Memory>> memories;
  uint64_t live_bits[2] = {};  // shallow, deep
  unsigned running = 0;
  uint64_t counter = 0;

  StageState* running_state = states.data();

  void run(unsigned stage) {
    running = stage;
    running_state = &states[stage];
  }

  StageState& state() const { return *running_state; }
  StageRecord& stage() { return record.stages[running]; }

  __attribute__((cold, noinline)) void fault(std::string_view what) {
    const std::string loop = state().loops.empty() ? "" : state().loops.back().name;
    record.faults.insert(stage().name + (loop.empty() ? "" : "/" + loop) + ": " +
                         std::string(what));
  }

  void next_turn(unsigned cycles = 1, bool paid = false) {
    state().turn = {++counter, cycles, paid};
  }

  // Whether one access more is still within `ports` for each of the turn's cycles.
  bool serves(Use& use, unsigned ports) {
    const Turn& turn = state().turn;
    use = {turn.number, use.turn == turn.number ? use.count + 1 : 1};
    return use.count <= ports * turn.cycles;
  }

  void rest(uint64_t from, uint64_t until) {
    const uint64_t start = std::min(state().busy_since, from);
    stage().busy += from - start;
    if (settings.keeps_work && from > start) stage().work.push_back({start, from});
    state().busy_since = until;
  }

  void operate() {
    if (!state().turn.paid && ++state().turn.operations > kFreeOperations) {
      fault("work that no loop pays for");
    }
  }

  void access(unsigned fifo, Use& use, uint64_t stall) {
    const kernel::sim::Clock& clock = kernel::sim::thread_clock();
    if (stall != 0) rest(clock.now - stall, clock.now);
    const uint64_t mixed = (clock.now * 2 + 1) * (0x9e3779b97f4a7c15 + 2 * uint64_t{fifo});
    record.timing += (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9;
    if (clock.step != 0) {
      if (!state().turn.paid) next_turn();
    } else if (!serves(use, 1)) {
      fault("stream '" + record.fifos[fifo].name + "' is used more than once a cycle");
    }
  }

  uint32_t words_in(const std::map<unsigned, std::string>& traffic, unsigned fifo) const {
    const auto words = traffic.find(fifo);
    return words == traffic.end() ? 0 : words->second.size() / record.fifos[fifo].bytes;
  }

  // The language leaves a closure's layout open, so `make rtl` checks this against the function.
  void keep_arguments(const void* closure, size_t bytes) {
    stage().rounds.push_back(states[stage().parent].joins);
    std::vector<Argument>& arguments = stage().runs.emplace_back();
    for (size_t at = 0; at + sizeof(void*) <= bytes; at += sizeof(void*)) {
      const void* variable = nullptr;
      std::memcpy(&variable, static_cast<const char*>(closure) + at, sizeof variable);
      const auto fifo = live_fifos.find(variable);
      Argument argument{fifo == live_fifos.end() ? -1 : fifo->second, 0};
      if (argument.fifo < 0) {
        std::memcpy(&argument.value, variable, sizeof argument.value);
      } else {
        argument.value =
            words_in(stage().reads, argument.fifo) + words_in(stage().writes, argument.fifo);
      }
      arguments.push_back(argument);
    }
  }

  void keep_word(std::map<unsigned, std::string>& traffic, unsigned fifo, const void* word) {
    traffic[fifo].append(static_cast<const char*>(word), record.fifos[fifo].bytes);
  }

  bool encloses(unsigned outer, unsigned inner) const {
    while (inner != outer && inner != 0) inner = record.stages[inner].parent;
    return inner == outer;
  }

  Write& access(unsigned id, unsigned bank, unsigned address, bool reads) {
    Memory& memory = *memories[id];
    Use& use = memory.banks.at(bank);
    const bool repeats = reads && use.turn == state().turn.number && use.last_read == address;
    if (!repeats && !serves(use, kRamPorts)) fault("a RAM has too few ports for this");
    use.last_read = reads ? address : kNoAddress;
    if (address >= memory.depth) throw std::out_of_range(stage().name + " leaves its RAM");
    if (memory.user != running && states[memory.user].run == memory.user_run &&
        !encloses(memory.user, running)) {
      fault("a RAM is shared with " + record.stages[memory.user].name + ", which runs beside it");
    }
    if (memory.user != running) {
      stage().uses_ram = true;
      if (memory.user != 0) stage().shares_ram = record.stages[memory.user].shares_ram = true;
    }
    memory.user = running;
    memory.user_run = state().run;
    return memory.cells[bank * memory.depth + address];
  }
};

Audit current;

}  // namespace

void start_audit(AuditSettings settings) {
  current = {};
  current.settings = std::move(settings);
  current.run(0);
  current.next_turn();
}

const AuditRecord& audit_record() { return current.record; }

}  // namespace pqaccel::bench

namespace pqaccel::kernel::audit {

using bench::current;

unsigned declare_stage(const char* call) {
  const auto [child, is_new] = current.state().children.try_emplace(
      {current.state().declared++, call}, current.states.size());
  const unsigned number = child->second;
  if (is_new) {
    bench::StageRecord stage;
    stage.call = call;
    stage.name = stage.call.substr(0, stage.call.find_first_of("<("));
    const auto namesakes = std::count_if(
        current.record.stages.begin(), current.record.stages.end(), [&](const auto& other) {
          return other.name.substr(0, other.name.find('#')) == stage.name;
        });
    if (namesakes != 0) stage.name += "#" + std::to_string(namesakes + 1);
    stage.parent = current.running;
    current.record.stages.push_back(std::move(stage));
    current.states.emplace_back();
    current.run(current.running);
  }
  return number;
}

void start_stage(unsigned stage, const void* closure, size_t bytes) {
  current.run(stage);
  if (current.settings.keeps_traffic) current.keep_arguments(closure, bytes);
  current.state().run = ++current.counter;
  current.state().busy_since = sim::thread_clock().now;
  current.next_turn();
}

void end_stage() { current.rest(sim::thread_clock().now, 0); }
void resume_stage(unsigned stage) { current.run(stage); }
unsigned running_stage() { return current.running; }

void joined(uint64_t since) {
  if (current.running != 0) current.rest(since, sim::thread_clock().now);
  for (const auto& child : current.state().children) current.states[child.second].run = 0;
  ++current.state().joins;
  current.state().declared = 0;
  current.next_turn();
}

void enter_loop(const char* name) {
  std::vector<bench::OpenLoop>& loops = current.state().loops;
  if (!loops.empty() && loops.back().pipeline != 0) {
    current.fault(std::string("loop ") + name + " is inside a pipelined loop, and not unrolled");
  }
  loops.push_back({name, &current.stage().loops[name]});
  ++loops.back().record->entries;
  current.next_turn();
}

void leave_loop() {
  current.state().loops.pop_back();
  current.next_turn();
}

void start_pipeline(const char* name, unsigned& interval, unsigned& depth) {
  if (!current.settings.loops.empty()) {
    const auto given = current.settings.loops.find(current.stage().name + "/" + name);
    if (given != current.settings.loops.end()) {
      interval = given->second.interval;
      depth = given->second.depth;
    }
  }
  bench::OpenLoop& loop = current.state().loops.back();
  loop.pipeline = ++current.counter;
  loop.record->interval = interval;
  loop.record->depth = depth;
}

void iterate(unsigned interval) {
  bench::OpenLoop& loop = current.state().loops.back();
  loop.cycle += interval;
  ++loop.record->iterations;
  current.next_turn(interval, true);
}

void iterate_unnamed() { current.fault("a pipelined loop has no PQ_LOOP"); }

unsigned declare_stream(const void* object, const char* name, unsigned bits, unsigned bytes,
                        unsigned& depth) {
  const auto given = current.settings.depths.find(name);
  if (given != current.settings.depths.end()) depth = given->second;
  std::vector<bench::FifoRecord>& fifos = current.record.fifos;
  unsigned id = 0;
  while (id < fifos.size() && (fifos[id].region != current.running || fifos[id].name != name)) ++id;
  if (id == fifos.size()) {
    fifos.push_back({name, current.running, bits, bytes, depth});
    current.fifo_uses.emplace_back();
  }
  current.live_fifos[object] = static_cast<int>(id);
  return id;
}

void release_stream(const void* object) { current.live_fifos.erase(object); }

void read_stream(unsigned stream, uint64_t stall, const void* word) {
  if (current.settings.keeps_traffic) current.keep_word(current.stage().reads, stream, word);
  bench::FifoRecord& fifo = current.record.fifos[stream];
  fifo.reader = current.running;
  fifo.empty_cycles += stall;
  current.access(stream, current.fifo_uses[stream].reads, stall);
}

void write_stream(unsigned stream, uint64_t stall, const void* word) {
  if (current.settings.keeps_traffic) current.keep_word(current.stage().writes, stream, word);
  bench::FifoRecord& fifo = current.record.fifos[stream];
  fifo.writer = current.running;
  fifo.full_cycles += stall;
  ++fifo.words;
  current.access(stream, current.fifo_uses[stream].writes, stall);
}

unsigned declare_memory(unsigned banks, unsigned depth, unsigned bits) {
  auto& memories = current.memories;
  const size_t id = std::find(memories.begin(), memories.end(), nullptr) - memories.begin();
  memories.resize(std::max(memories.size(), id + 1));
  memories[id] = std::make_unique<bench::Memory>(
      bench::Memory{depth, bits, std::vector<bench::Use>(banks),
                    std::vector<bench::Write>(size_t{banks} * depth)});
  const bool deep = depth > bench::kMostShallowWords;
  uint64_t& most = deep ? current.record.deep_ram_bits : current.record.shallow_ram_bits;
  most = std::max(most, current.live_bits[deep] += uint64_t{banks} * depth * bits);
  return id;
}

void release_memory(unsigned memory) {
  const std::unique_ptr<bench::Memory> gone = std::move(current.memories[memory]);
  current.live_bits[gone->depth > bench::kMostShallowWords] -= gone->cells.size() * gone->bits;
  if (!current.state().children.empty()) {
    const auto banks = static_cast<unsigned>(gone->banks.size());
    current.record.lent_rams.push_back({banks, gone->depth, gone->bits, gone->user});
  }
}

void read_memory(unsigned memory, unsigned bank, unsigned address) {
  const bench::Write& written = current.access(memory, bank, address, true);
  if (written.pipeline == 0 || current.state().loops.empty()) return;
  const bench::OpenLoop& loop = current.state().loops.back();
  const uint64_t distance = loop.cycle - written.cycle;
  if (written.pipeline == loop.pipeline && distance != 0 && distance < loop.record->depth) {
    current.fault("a RAM is read before the pipeline has written it");
  }
}

void write_memory(unsigned memory, unsigned bank, unsigned address) {
  bench::Write& written = current.access(memory, bank, address, false);
  const std::vector<bench::OpenLoop>& loops = current.state().loops;
  written =
      loops.empty() ? bench::Write{} : bench::Write{loops.back().pipeline, loops.back().cycle};
}

void select_register() { current.operate(); }

void multiply(unsigned bits, unsigned other_bits) {
  bench::Turn& turn = current.state().turn;
  if (!turn.paid) return current.operate();
  bench::LoopRecord& loop = *current.state().loops.back().record;
  if (std::min(bits, other_bits) < bench::kDspBits &&
      std::max(bits, other_bits) < bench::kDspWideBits) {
    loop.narrow_products = std::max(loop.narrow_products, ++turn.narrow_products);
  } else {
    loop.wide_products = std::max(loop.wide_products, ++turn.wide_products);
  }
  if (std::max(loop.depth, turn.cycles) < bench::kLeastProductDepth) {
    current.fault("the loop is too shallow for a multiplication");
  }
}

void keccak_round() {
  bench::Turn& turn = current.state().turn;
  if (!turn.paid) return current.fault("a Keccak round that no loop pays for");
  bench::LoopRecord& loop = *current.state().loops.back().record;
  loop.keccak_rounds = std::max(loop.keccak_rounds, ++turn.keccak_rounds);
}

}  // namespace pqaccel::kernel::audit
