// Products in Z_q[x]/(x^n + 1) on a backend.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "host/run/executor.hpp"

namespace pqaccel {

struct Multiplier {
  std::string_view name;  // and of its kernel
  std::string_view family;

  // `a` and `b` have the same allowed length, and coefficients in [0, q). Operands that the method
  // cannot take are an InputError.
  std::vector<uint32_t> (*multiply)(Executor& executor, const std::vector<uint32_t>& a,
                                    const std::vector<uint32_t>& b, uint32_t q);
};

const std::vector<Multiplier>& all_multipliers();

// Two polynomials, checked and reduced to [0, q). Bad sizes or a bad modulus are an InputError.
struct Operands {
  Operands(const std::vector<int64_t>& first, const std::vector<int64_t>& second, int64_t modulus);

  std::vector<uint32_t> a, b;
  uint32_t q;
};

// The multiplier with that name, or for an empty name the fastest that takes such operands.
const Multiplier& find_multiplier(std::string_view name, const Operands& operands);

}  // namespace pqaccel
