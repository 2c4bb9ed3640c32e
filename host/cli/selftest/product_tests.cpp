#include "host/base/text.hpp"
#include "host/cli/selftest/selftest.hpp"
#include "host/scheme/polymul/polymul.hpp"

namespace pqaccel {
namespace {

using Poly = std::vector<uint32_t>;

Poly schoolbook(const Poly& a, const Poly& b, uint64_t q) {
  const size_t n = a.size();
  Poly product(n);
  for (size_t i = 0; i < n; ++i) {
    for (size_t j = 0; j < n; ++j) {
      uint32_t& sum = product[(i + j) % n];
      sum = (sum + (i + j < n ? a[i] : q - a[i]) * b[j]) % q;
    }
  }
  return product;
}

Poly test_poly(size_t n, uint32_t q, bool ternary, uint64_t stream) {
  Poly poly(n);
  std::memcpy(poly.data(), test_bytes(4 * n, stream).data(), 4 * n);
  for (uint32_t& value : poly) value = ternary ? (value % 3 + q - 1) % q : value % q;
  return poly;
}

// The moduli have an NTT at every length, so that each multiplier takes them.
void test_multiplier(const Multiplier& multiplier, Executor& executor, size_t items) {
  for (const uint32_t q : {12289U, 2147473409U}) {
    for (size_t n = 16; n <= std::min<size_t>(1024, 128 * items); n *= 8) {
      const Poly a = test_poly(n, q, false, n), extreme(n, q - 1);
      const Poly b = test_poly(n, q, multiplier.name == "sparse", n + 1);
      const auto operands = [&](size_t index, uint32_t* first, uint32_t* second) {
        std::copy_n((index == 0 ? a : extreme).data(), n, first);
        std::copy_n((index == 0 ? b : extreme).data(), n, second);
      };
      Poly products(2 * n), expected = schoolbook(a, b, q);
      for (const uint32_t value : schoolbook(extreme, extreme, q)) expected.push_back(value);
      multiplier.multiply(executor, {Ring(n, n, q), 2, operands, products.data()});
      expect(products == expected,
             join("the product for n = ", n, " and q = ", q, " differs from the schoolbook's"));
    }
  }
}

}  // namespace

void add_product_tests(std::vector<KernelTest>& tests) {
  for (const Multiplier& multiplier : all_multipliers()) {
    tests.push_back({std::string(multiplier.family), std::string(multiplier.name),
                     [&multiplier](Executor& executor, size_t items) {
                       test_multiplier(multiplier, executor, items);
                     }});
  }
}

}  // namespace pqaccel
