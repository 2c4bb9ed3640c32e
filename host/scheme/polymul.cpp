#include "host/scheme/polymul.hpp"

#include "host/base/text.hpp"
#include "host/model/ntt_twiddles.hpp"
#include "host/model/polymul.hpp"

namespace pqaccel {
namespace {

using Poly = std::vector<uint32_t>;

Poly run_product(Executor& executor, std::string kernel, ByteView shared,
                 model::RecordFunction model, const Poly& first, const Poly& second) {
  const size_t n = first.size(), bytes = n * sizeof(uint32_t);
  const Job job{std::move(kernel), secret_copy(shared), 2 * bytes, bytes, n * n, std::move(model)};
  Poly product(n);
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
  return run_product(executor, "comba", bytes_of(shared), model::dense_product(shared), a, b);
}

// What keeps the NTT from this ring, or nothing.
std::string ntt_obstacle(size_t n, uint32_t q) {
  for (uint32_t factor = 2; factor <= q / factor; ++factor) {
    if (q % factor == 0) return join("it is not prime (", factor, " divides it)");
  }
  if (q % (2 * n) == 1) return "";
  const uint32_t longest = ((q - 1) & -(q - 1)) / 2;
  return join("it is not 1 modulo 2n = ", 2 * n,
              longest >= layout::kMinDegree ? join(" (it allows n up to ", longest, ")") : "");
}

Poly ntt(Executor& executor, const Poly& a, const Poly& b, uint32_t q) {
  if (const std::string obstacle = ntt_obstacle(a.size(), q); !obstacle.empty()) {
    throw InputError(join("the ntt multiplier cannot take the modulus ", q, " for n = ", a.size(),
                          ": ", obstacle, "; use --multiplier comba"));
  }
  const layout::NttShared shared = model::ntt_shared(a.size(), q);
  return run_product(executor, "ntt", bytes_of(shared), model::dense_product(shared.shape), a, b);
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
  return run_product(executor, "sparse", bytes_of(shared), model::sparse_product(shared), a, terms);
}

// At the default lanes a product takes about n cycles by the NTT, 3n + n * weight / 16 by the
// sparse multiplier, and n * n / 64 by Comba.
std::string_view fastest_multiplier(const Operands& operands) {
  const size_t n = operands.a.size();
  if (ntt_obstacle(n, operands.q).empty()) return "ntt";
  const Poly& terms = first_large(operands.b, operands.q) == n ? operands.b : operands.a;
  const size_t weight = n - std::count(terms.begin(), terms.end(), 0);
  return first_large(terms, operands.q) == n && 192 + 4 * weight < n ? "sparse" : "comba";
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
      {"ntt", "lwe", ntt},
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

const Multiplier& find_multiplier(std::string_view name, const Operands& operands) {
  std::vector<std::string_view> names;
  for (const Multiplier& multiplier : all_multipliers()) names.push_back(multiplier.name);
  if (name.empty()) name = fastest_multiplier(operands);
  return all_multipliers()[choose("multiplier", name, names)];
}

}  // namespace pqaccel
