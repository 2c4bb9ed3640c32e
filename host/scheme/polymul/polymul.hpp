// Products in Z_q[x]/(x^n + 1) on a backend.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "host/run/backend.hpp"

namespace pqaccel {

struct Ring {
  // A bad length or modulus is an InputError.
  Ring(size_t a_length, size_t b_length, int64_t modulus);

  size_t n;
  uint32_t q;
};

// Writes the n coefficients of each operand of product `index`, in [0, q). Called on several
// threads at once.
using OperandSource = std::function<void(size_t index, uint32_t* a, uint32_t* b)>;

// The caller's operands, and room for `count` products of n coefficients.
struct ProductBatch {
  Ring ring;
  size_t count;
  OperandSource operands;
  uint32_t* products;
};

struct Multiplier {
  std::string_view name;  // and of its kernel
  std::string_view family;

  // The job for a pair of dense operands; null for the sparse multiplier, whose job depends on
  // them.
  Job (*dense_job)(const Ring& ring);

  // Operands or a ring that the method cannot take are an InputError.
  void multiply(Backend& backend, const ProductBatch& batch) const;
  void multiply(Executor& executor, const ProductBatch& batch) const;
};

const std::vector<Multiplier>& all_multipliers();

// The multiplier with that name. No name gives the NTT where the ring has one, and otherwise Comba.
const Multiplier& find_multiplier(std::string_view name, const Ring& ring);

// Reduces n coefficients to [0, q). Its time shows only whether all were within (-q, q) already.
template <typename Integer>
void reduce(const Ring& ring, const Integer* coefficients, uint32_t* reduced);

}  // namespace pqaccel
