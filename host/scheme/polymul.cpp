#include "host/scheme/polymul.hpp"

#include "host/base/text.hpp"
#include "host/model/polymul.hpp"

namespace pqaccel {
namespace {

using Poly = std::vector<uint32_t>;

Poly run_product(Executor& executor, std::string kernel, const layout::PolymulShared& shared,
                 model::RecordFunction model, const Poly& first, const Poly& second) {
  const size_t bytes = shared.n * sizeof(uint32_t);
  const Job job{std::move(kernel),
                secret_copy(bytes_of(shared)),
                2 * bytes,
                bytes,
                uint64_t{shared.n} * shared.n,
                std::move(model)};
  Poly product(shared.n);
  executor.run(
      job, 1,
      [&](size_t, uint8_t* in) {
        std::memcpy(in, first.data(), bytes);
        std::memcpy(in + bytes, second.data(), bytes);
      },
      [&](size_t, const uint8_t* out) { std::memcpy(product.data(), out, bytes); });
  return product;
}

Poly comba(Executor& executor, const Poly& a, const Poly& b, uint32_t q) {
  const layout::PolymulShared shared{static_cast<uint32_t>(a.size()), q, 0, {}};
  return run_product(executor, "comba", shared, model::dense_product(shared), a, b);
}

// The degree of the first coefficient that is not 0, 1 or -1, or the length.
size_t first_large(const Poly& poly, uint32_t q) {
  const auto is_large = [&](uint32_t value) { return value > 1 && value != q - 1; };
  return std::find_if(poly.begin(), poly.end(), is_large) - poly.begin();
}

Poly sparse(Executor& executor, const Poly& a, const Poly& b, uint32_t q) {
  const size_t n = a.size();
  if (first_large(b, q) != n) {
    if (first_large(a, q) == n) return sparse(executor, b, a, q);
    throw InputError(
        join("the sparse multiplier needs an operand with only -1, 0 and 1, but B has ",
             b[first_large(b, q)], " at degree ", first_large(b, q), "; use --multiplier comba"));
  }
  Poly terms;
  for (uint32_t degree = 0; degree < n; ++degree) {
    if (b[degree] != 0) terms.push_back(degree | (b[degree] == 1 ? 0 : layout::kNegativeTerm));
  }
  const layout::PolymulShared shared{
      static_cast<uint32_t>(n), q, static_cast<uint32_t>(terms.size()), {}};
  terms.resize(n);
  return run_product(executor, "sparse", shared, model::sparse_product(shared), a, terms);
}

Poly reduced(const std::vector<int64_t>& coefficients, int64_t q) {
  Poly poly;
  for (const int64_t value : coefficients) poly.push_back((value % q + q) % q);
  return poly;
}

}  // namespace

const std::vector<Multiplier>& all_multipliers() {
  static const std::vector<Multiplier> multipliers = {
      {"comba", "tesla", comba},
      {"sparse", "tesla", sparse},
  };
  return multipliers;
}

Operands::Operands(const std::vector<int64_t>& first, const std::vector<int64_t>& second,
                   int64_t modulus)
    : q(modulus) {
  const size_t n = first.size();
  if (modulus < 2 || modulus > layout::kMaxModulus) {
    throw InputError(
        join("the modulus must be from 2 to ", layout::kMaxModulus, ", not ", modulus));
  }
  if (n != second.size()) {
    throw InputError(join("A has ", n, " coefficients and B has ", second.size(),
                          "; give both the same number, with zeros written out"));
  }
  if (n < layout::kMinDegree || n > layout::kMaxDegree || (n & (n - 1)) != 0) {
    throw InputError(join("the polynomials have ", n, " coefficients; that must be a power of two ",
                          "from ", layout::kMinDegree, " to ", layout::kMaxDegree));
  }
  a = reduced(first, modulus);
  b = reduced(second, modulus);
}

const Multiplier& find_multiplier(std::string_view name, const Operands& /*operands*/) {
  std::vector<std::string_view> names;
  for (const Multiplier& multiplier : all_multipliers()) names.push_back(multiplier.name);
  return all_multipliers()[choose("multiplier", name.empty() ? "comba" : name, names)];
}

}  // namespace pqaccel
