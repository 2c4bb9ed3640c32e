#include "host/model/polymul/polymul.hpp"

#include <rapidcheck.h>

#include "host/model/ntt_plan.hpp"
#include "host/model/testing/support.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel::model::test {
namespace {

using Poly = Records<uint32_t>;

// The limits; even ones; composites that are 1 mod 2n, with a root (12289 * 40961) and without; NTT
// primes of every size, the nearest to 2^26 and 2^30 on each side among them; and one of the CRT's
// own.
constexpr uint32_t kModuli[] = {2,          3,          97,         2049,       4096,
                                7681,       12289,      8399873,    51750913,   67104769,
                                67127297,   503369729,  998244353,  1073707009, 1073741824,
                                1073750017, 2013265921, 2147483646, 2147483647};

Poly schoolbook(const Poly& a, const Poly& b, uint32_t q) {
  const size_t n = a.size();
  Poly product(n);
  for (size_t k = 0; k < n; ++k) {
    __uint128_t sum = 0;
    for (size_t i = 0; i < n; ++i) sum += uint64_t{i <= k ? a[i] : q - a[i]} * b[(k - i) & (n - 1)];
    product[k] = static_cast<uint32_t>(sum % q);
  }
  return product;
}

Poly random_poly(size_t n, uint32_t q, std::mt19937& random) {
  Poly poly(n);
  for (uint32_t& value : poly) value = random() % 4 == 0 ? random() % 2 * (q - 1) : random() % q;
  return poly;
}

// Whether every unit gives `expected` for (a, b), as the second record of a batch.
bool all_units_give(const Poly& expected, decltype(dense_product) make,
                    const layout::PolymulShared& shared, const Poly& a, const Poly& b) {
  Poly in(2 * shared.n), out(shared.n);
  in.insert(in.end(), a.begin(), a.end());
  in.insert(in.end(), b.begin(), b.end());
  out.insert(out.end(), expected.begin(), expected.end());
  bool right = true;
  on_every_unit([&] { right &= run<uint32_t>(make(shared), in.data(), 2, out.size()) == out; });
  return right;
}

bool dense_is_right(const Poly& a, const Poly& b, uint32_t q) {
  const layout::PolymulShared shared{static_cast<uint32_t>(a.size()), q, 0, {}};
  return all_units_give(schoolbook(a, b, q), dense_product, shared, a, b);
}

bool sparse_is_right(const Poly& a, const Poly& terms, uint32_t weight, uint32_t q) {
  Poly b(a.size());
  for (size_t i = 0; i < weight; ++i) {
    uint32_t& value = b[terms[i] & ~layout::kNegativeTerm];
    value = (value + (terms[i] & layout::kNegativeTerm ? q - 1 : 1)) % q;
  }
  const layout::PolymulShared shared{static_cast<uint32_t>(a.size()), q, weight, {}};
  return all_units_give(schoolbook(a, b, q), sparse_product, shared, a, terms);
}

}  // namespace

TEST(Product, IsRightForExtremeOperands) {
  for (uint32_t n = layout::kMinDegree; n <= layout::kMaxDegree; n *= 2) {
    for (const uint32_t q : kModuli) {
      SCOPED_TRACE("n " + std::to_string(n) + ", q " + std::to_string(q));
      const Poly largest(n, q - 1);
      EXPECT_TRUE(dense_is_right(largest, largest, q));
      EXPECT_TRUE(sparse_is_right(largest, Poly(n, 0), n, q));
      EXPECT_TRUE(sparse_is_right(Poly(n, 0), Poly(n, layout::kNegativeTerm), n, q));
    }
  }
}

TEST(Product, WrapsAroundWithAChangeOfSign) {
  Poly top(512), x(512), minus_one(512);
  top[511] = x[1] = 1;
  minus_one[0] = 12288;
  EXPECT_TRUE(all_units_give(minus_one, dense_product, {512, 12289, 0, {}}, top, x));
}

TEST(Product, EqualsTheSchoolbookSum) {
  EXPECT_TRUE(rc::check([](uint32_t seed, bool listed) {
    std::mt19937 random(seed);
    const uint32_t n = layout::kMinDegree << random() % 7;
    const uint32_t q = listed ? kModuli[random() % std::size(kModuli)]
                              : 2 + (random() % (layout::kMaxModulus - 1) >> random() % 24);
    const Poly a = random_poly(n, q, random);
    RC_ASSERT(dense_is_right(a, random_poly(n, q, random), q));
    Poly terms(n);
    for (uint32_t& term : terms) term = random() & ((n - 1) | layout::kNegativeTerm);
    RC_ASSERT(sparse_is_right(a, terms, random() % (n + 1), q));
  }));
}

TEST(Product, FindsARootWhereADirectTransformExists) {
  for (const uint32_t q : {12289, 8399873, 16780289, 51750913, 1073707009}) {
    EXPECT_EQ(power_mod(find_ntt_root(512, q), 512, q), q - 1);
  }
  for (const uint32_t q : {2, 1025, 7681, 2013265921}) EXPECT_EQ(find_ntt_root(512, q), 0u);
}

TEST(Product, RefusesSizesOutsideTheLayout) {
  for (const uint32_t n : {0, 8, 48, 2048}) EXPECT_THROW(dense_product({n, 7, 0, {}}), InputError);
  for (const uint32_t q : {1u, 1u << 31}) EXPECT_THROW(dense_product({16, q, 0, {}}), InputError);
  EXPECT_THROW(sparse_product({16, 7, 17, {}}), InputError);
}

}  // namespace pqaccel::model::test
