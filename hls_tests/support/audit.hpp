// What a simulation built with -DPQ_AUDIT has seen its kernel do: the graph of stages and FIFOs,
// where the time went, and each way in which the count of cycles would be untrue.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace pqaccel::bench {

struct LoopRecord {
  unsigned interval = 0;  // 0 if it is not pipelined
  unsigned depth = 0;
  uint64_t entries = 0;
  uint64_t iterations = 0;
  // The most in one iteration, which is how many the hardware needs.
  unsigned keccak_rounds = 0;
  unsigned narrow_products = 0;  // of two operands that one DSP takes
  unsigned wide_products = 0;
};

struct Span {
  uint64_t start, end;
};

// A variable that a stage is called with.
struct Argument {
  int fifo;        // -1 unless it is a stream
  uint32_t value;  // the words that the stage has moved on it so far, or its first four bytes
};

struct StageRecord {
  std::string call;
  std::string name;  // the function, and "#2" and so on where it serves several stages
  unsigned parent = 0;
  uint64_t busy = 0;  // cycles in which it waited for neither a FIFO nor its own stages
  std::map<std::string, LoopRecord> loops;
  std::vector<Span> work;  // when it was busy, if AuditSettings asks
  bool uses_ram = false;
  bool shares_ram = false;  // with another stage, at any time
  // If AuditSettings asks: each run's variables, in the order in which the call first names them,
  // and the bytes of the words that it read or wrote, by FIFO.
  std::vector<std::vector<Argument>> runs;
  std::vector<unsigned> rounds;  // for each run, the regions that its parent had ended before
  std::map<unsigned, std::string> reads, writes;
};

struct FifoRecord {
  std::string name;
  unsigned region = 0;  // the stage that declares it
  unsigned bits = 0, bytes = 0, depth = 0;
  unsigned writer = 0, reader = 0;
  uint64_t words = 0;
  uint64_t full_cycles = 0;   // for which the writer waited
  uint64_t empty_cycles = 0;  // for which the reader waited
};

// A RAM that a stage declares for stages of its own to use.
struct LentRam {
  unsigned banks, depth, bits;
  unsigned user;  // the last stage that used it
};

struct AuditRecord {
  std::deque<StageRecord> stages{1};  // the first is the caller of the outermost region
  std::vector<FifoRecord> fifos;
  std::vector<LentRam> lent_rams;
  uint64_t shallow_ram_bits = 0;  // in banks of up to 64 words, which are made of LUTs
  uint64_t deep_ram_bits = 0;
  uint64_t timing = 0;  // a digest of the cycle of every access to a stream
  std::set<std::string> faults;
};

struct Pipelining {
  unsigned interval, depth;
};

struct AuditSettings {
  bool keeps_work = false;
  bool keeps_traffic = false;
  std::map<std::string, unsigned> depths;   // by FIFO name
  std::map<std::string, Pipelining> loops;  // by "stage/loop"
};

// Forgets what was recorded. The audit serves one thread.
void start_audit(AuditSettings settings = {});
const AuditRecord& audit_record();

}  // namespace pqaccel::bench
