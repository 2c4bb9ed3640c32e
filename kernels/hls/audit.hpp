// The calls through which a simulation built with -DPQ_AUDIT reports what its kernel does, so that
// its count of cycles can be checked and explained. hls_tests/support/audit.cpp receives them.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef PQ_AUDIT
#define PQ_AUDITED(...) ::pqaccel::kernel::audit::__VA_ARGS__

namespace pqaccel {
namespace kernel {
namespace audit {

// `call` is the text of the stage's PQ_STAGE. A stage that is run again keeps its number.
unsigned declare_stage(const char* call);
// `closure` is the lambda that makes the call: an address for each variable among its arguments.
void start_stage(unsigned stage, const void* closure, size_t bytes);
void end_stage();
void resume_stage(unsigned stage);
unsigned running_stage();
void joined(uint64_t since);

void enter_loop(const char* name);
void leave_loop();
// Both figures may be replaced, by those that a compiler reached.
void start_pipeline(const char* name, unsigned& interval, unsigned& depth);
void iterate(unsigned interval);
void iterate_unnamed();

// The depth may be replaced too.
unsigned declare_stream(const void* object, const char* name, unsigned bits, unsigned bytes,
                        unsigned& depth);
void release_stream(const void* object);
// `stall` is the cycles for which the stage has just waited.
void read_stream(unsigned stream, uint64_t stall, const void* word);
void write_stream(unsigned stream, uint64_t stall, const void* word);

unsigned declare_memory(unsigned banks, unsigned depth, unsigned bits);
void release_memory(unsigned memory);
void read_memory(unsigned memory, unsigned bank, unsigned address);
void write_memory(unsigned memory, unsigned bank, unsigned address);

void select_register();
void multiply(unsigned bits, unsigned other_bits);
void keccak_round();

}  // namespace audit
}  // namespace kernel
}  // namespace pqaccel
#else
#define PQ_AUDITED(...) static_cast<void>(0)
#endif
