// What differs between the three compilers of the kernels: Vitis HLS, Bambu, and an ordinary C++
// compiler for simulation. docs/kernels.md shows how these names are used.
#pragma once

#include <cstdint>

#include "kernels/hls/audit.hpp"

#if defined(__SYNTHESIS__) && !defined(__BAMBU__) && !defined(PQ_VITIS)
#define PQ_VITIS
#endif

#define PQ_PRAGMA(...) _Pragma(#__VA_ARGS__)

// PQ_HLS(...)  a pragma that only Vitis may see.
// PQ_UNROLLED  goes before a loop within a pipelined loop, which Vitis unrolls unasked.
//              PQ_UNROLLED_ALWAYS unrolls a loop of up to 8 in simulation too, for speed.
// PQ_INLINE    goes before a function that is part of its caller's datapath.
#if defined(PQ_VITIS)
#define PQ_HLS(...) PQ_PRAGMA(HLS __VA_ARGS__)
#define PQ_UNROLLED
#define PQ_INLINE inline __attribute__((always_inline))
#elif defined(__BAMBU__)
#define PQ_HLS(...)
#define PQ_UNROLLED PQ_PRAGMA(clang loop unroll(full))
#define PQ_INLINE inline __attribute__((always_inline))
#else
#define PQ_SIMULATION
#define PQ_HLS(...)
#define PQ_UNROLLED
#define PQ_INLINE inline
#endif

#ifdef PQ_SIMULATION
#define PQ_UNROLLED_ALWAYS PQ_PRAGMA(GCC unroll 8)
#else
#define PQ_UNROLLED_ALWAYS PQ_UNROLLED
#endif

// PQ_LOOP(name)          goes before every loop that is not unrolled, and is its label.
// PQ_PIPELINE_OF(II, D)  opens the body of a loop that starts an iteration every II cycles, and
//                        takes D cycles over each. It flushes, so that a result never waits for the
//                        next input. Only simulation uses D: the compilers choose their own.
// PQ_FREE_PIPELINE(D)    the same at II 1, for a wide and deep loop on streams alone. It never
//                        stalls within, so no stall signal has to reach all its registers.
// PQ_BURST               the same, for a loop over a memory port.
// PQ_SERIAL(C)           opens the body of an innermost loop whose iterations take C cycles in
// turn.
//
// Bambu pipelines innermost loops unasked.
#ifdef PQ_SIMULATION
#include "kernels/hls/clock.hpp"
#define PQ_LOOP(name) for (::pqaccel::kernel::sim::Loop pq_loop(#name); pq_loop.once();)
#define PQ_PIPELINE_OF(interval, depth) pq_loop.pipeline(interval, depth)
#define PQ_FREE_PIPELINE(depth) pq_loop.pipeline(1, depth)
// A bank of HBM gives 14.4 GB/s, which is under a 64-byte word a cycle, after some 100 cycles.
#define PQ_BURST pq_loop.pipeline(2, 100)
#define PQ_SERIAL(cycles) pq_loop.serial(cycles)
#else
#define PQ_LOOP(name) \
  name:  // NOLINT(bugprone-macro-parentheses)
#define PQ_PIPELINE_OF(interval, depth) PQ_HLS(PIPELINE II = interval style = flp)
#define PQ_FREE_PIPELINE(depth) PQ_HLS(PIPELINE II = 1 style = frp)
#define PQ_BURST PQ_HLS(PIPELINE II = 1 style = flp)
#define PQ_SERIAL(cycles) PQ_HLS(PIPELINE off)
#endif

// For a loop that reads, does a little logic, and writes.
#define PQ_PIPELINE PQ_PIPELINE_OF(1, 3)
