// Clock cycles per item that the kernels take, in closed form. The tests hold these to the figures
// from RTL simulation (docs/hardware-figures.md). Vitis will choose other pipeline depths, so a
// rate derived from them is a projection.
#pragma once

#include <cstdint>

#include "kernels/interface/tesla_layout.hpp"

namespace pqaccel {
namespace cycles {

constexpr uint64_t kKeccakPermutation = 26;
constexpr uint64_t kCdtSample = 1;

// To fill and drain the loops of one product.
constexpr uint64_t kPipelineDepth = 12;

// `rows` products by one operand, which is loaded at two coefficients a cycle.
constexpr uint64_t comba(uint64_t n, unsigned lanes, unsigned rows = 1) {
  return rows * n * n / lanes + n / 2 + kPipelineDepth;
}

// Enough lanes that the product by the challenge takes about half as long as the Comba product.
constexpr unsigned tesla_sparse_lanes(unsigned omega, unsigned lanes) {
  return (omega * lanes + layout::kTeslaN - 1) / layout::kTeslaN;
}

// Messages that the signing kernel works on together.
constexpr unsigned tesla_sign_group(unsigned lanes) { return lanes < 16 ? 4 * lanes : 64; }

// The stages of Ring-TESLA. Those that hash are given for the slowest set; Bambu expands the masks
// of ring-tesla-hw 8% sooner.
constexpr uint64_t kTeslaExpandMask = 1660;
constexpr uint64_t kTeslaCommit = 1083;
constexpr uint64_t kTeslaVerifyHashes = 635;

constexpr uint64_t tesla_multiply(unsigned lanes) { return comba(layout::kTeslaN, lanes, 2); }

constexpr uint64_t tesla_sparse(unsigned omega, unsigned lanes) {
  const unsigned sparse_lanes = tesla_sparse_lanes(omega, lanes);
  return uint64_t{layout::kTeslaN} * ((omega + sparse_lanes - 1) / sparse_lanes);
}

constexpr uint64_t tesla_respond(unsigned omega, unsigned lanes) {
  const uint64_t per_term = tesla_sparse_lanes(omega, lanes) > 1 ? 4 : 1;
  return per_term * omega + tesla_sparse(omega, lanes) + layout::kTeslaN + kPipelineDepth;
}

// Both loops ask for an iteration a cycle. These are the 3 and 5 cycles that Bambu reaches.
constexpr uint64_t tesla_check(unsigned omega, unsigned lanes) {
  return 3 * tesla_sparse(omega, lanes) + 5 * layout::kTeslaN + kTeslaVerifyHashes;
}

constexpr uint64_t slower(uint64_t a, uint64_t b) { return a < b ? b : a; }

// With the pipeline full, an attempt or a verification takes as long as its slowest stage.
constexpr uint64_t tesla_sign_attempt(unsigned omega, unsigned lanes) {
  return slower(slower(kTeslaExpandMask, tesla_multiply(lanes)), tesla_respond(omega, lanes));
}

constexpr uint64_t tesla_verify(unsigned omega, unsigned lanes) {
  return slower(tesla_multiply(lanes), tesla_check(omega, lanes));
}

// The mean for one signature of a long batch, where a signature needs `mean_attempts` on average.
// It adds what no simulation has measured: each round's first attempt passes through the stages in
// turn, and a group's records move while the pipeline is idle.
constexpr double tesla_signature(unsigned omega, unsigned lanes, double mean_attempts) {
  const unsigned group = tesla_sign_group(lanes);
  double rounds = 0;
  double still_unsigned = 1;
  for (unsigned round = 0; round < layout::kTeslaMaxAttempts; ++round) {
    double all_signed = 1;
    for (unsigned i = 0; i < group; ++i) all_signed *= 1 - still_unsigned;
    rounds += 1 - all_signed;
    still_unsigned *= 1 - 1 / mean_attempts;
  }
  const uint64_t drain = kTeslaExpandMask + kTeslaCommit + tesla_respond(omega, lanes);
  const uint64_t records = (sizeof(layout::TeslaMessage) + sizeof(layout::TeslaSignature)) / 8;
  return mean_attempts * tesla_sign_attempt(omega, lanes) + rounds * drain / group + records;
}

}  // namespace cycles
}  // namespace pqaccel
