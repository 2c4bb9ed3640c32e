#include "host/scheme/polymul/polymul.hpp"

#include "host/base/spelling.hpp"
#include "host/base/text.hpp"
#include "host/model/ntt_twiddles.hpp"
#include "host/model/polymul/polymul.hpp"
#include "host/run/pipeline.hpp"

namespace pqaccel {
namespace {

Job product_job(std::string kernel, const Ring& ring, ByteView shared,
                model::RecordFunction model) {
  const size_t bytes = ring.n * sizeof(uint32_t);
  return {std::move(kernel), secret_copy(shared), 2 * bytes, bytes,
          ring.n * ring.n,   std::move(model)};
}

Job comba_job(const Ring& ring) {
  const layout::PolymulShared shared{static_cast<uint32_t>(ring.n), ring.q, 0, {}};
  return product_job("comba", ring, bytes_of(shared), model::dense_product(shared));
}

// What keeps the NTT from this ring, or nothing.
std::string ntt_obstacle(const Ring& ring) {
  const uint32_t q = ring.q;
  for (uint32_t factor = 2; factor <= q / factor; ++factor) {
    if (q % factor == 0) return join("it is not prime (", factor, " divides it)");
  }
  if (q % (2 * ring.n) == 1) return "";
  const uint32_t longest = ((q - 1) & -(q - 1)) / 2;
  return join("it is not 1 modulo 2n = ", 2 * ring.n,
              longest >= layout::kMinDegree ? join(" (it allows n up to ", longest, ")") : "");
}

Job ntt_job(const Ring& ring) {
  if (const std::string obstacle = ntt_obstacle(ring); !obstacle.empty()) {
    throw InputError(join("the ntt multiplier cannot take the modulus ", ring.q, " for n = ",
                          ring.n, ": ", obstacle, "; use ", spelled("--multiplier"), " comba"));
  }
  const layout::NttShared shared = model::ntt_shared(ring.n, ring.q);
  return product_job("ntt", ring, bytes_of(shared), model::dense_product(shared.shape));
}

// Products [first, first + count) of the batch, from the records that `operands` fills.
void run_products(Executor& executor, const Job& job, const ProductBatch& batch,
                  const OperandSource& operands, size_t first, size_t count) {
  const size_t n = batch.ring.n;
  executor.run(
      job, count,
      [&](size_t i, uint8_t* in) {
        auto* a = reinterpret_cast<uint32_t*>(in);
        operands(first + i, a, a + n);
      },
      [&](size_t i, const uint8_t* out) {
        std::memcpy(batch.products + (first + i) * n, out, job.out_bytes);
      });
}

// The degree of the first coefficient that is not 0, 1 or -1, or n.
size_t first_large(const Ring& ring, const uint32_t* poly) {
  const auto is_large = [&](uint32_t value) { return value > 1 && value != ring.q - 1; };
  return std::find_if(poly, poly + ring.n, is_large) - poly;
}

// The sparse operand is public: B, or A if B is not sparse.
void run_sparse_product(Executor& executor, const ProductBatch& batch, size_t index) {
  const Ring& ring = batch.ring;
  std::vector<uint32_t, WipingAllocator<uint32_t>> both(2 * ring.n);
  uint32_t *dense = both.data(), *sparse = dense + ring.n;
  batch.operands(index, dense, sparse);
  if (const size_t large = first_large(ring, sparse); large != ring.n) {
    if (first_large(ring, dense) != ring.n) {
      throw InputError(
          join("the sparse multiplier needs an operand with only -1, 0 and 1, but B has ",
               "another value at degree ", large, "; use ", spelled("--multiplier"), " comba"));
    }
    std::swap(dense, sparse);
  }
  std::vector<uint32_t> terms;
  for (uint32_t degree = 0; degree < ring.n; ++degree) {
    if (sparse[degree] == 0) continue;
    terms.push_back(degree | (sparse[degree] == 1 ? 0 : layout::kNegativeTerm));
  }
  const layout::PolymulShared shared{
      static_cast<uint32_t>(ring.n), ring.q, static_cast<uint32_t>(terms.size()), {}};
  const Job job = product_job("sparse", ring, bytes_of(shared), model::sparse_product(shared));
  const auto with_terms = [&](size_t /*index*/, uint32_t* a, uint32_t* b) {
    std::copy_n(dense, ring.n, a);
    std::copy(terms.begin(), terms.end(), b);
  };
  run_products(executor, job, batch, with_terms, index, 1);
}

// value mod q, by a division's steps but with no divider, whose time depends on its operands.
uint32_t remainder_of(uint64_t value, uint32_t q, uint64_t reciprocal) {
  const uint64_t quotient = static_cast<__uint128_t>(value) * reciprocal >> 64;  // short by 0 or 1
  const uint64_t rest = value - quotient * q - q;
  return rest + (q & -(rest >> 63));
}

}  // namespace

Ring::Ring(size_t a_length, size_t b_length, int64_t modulus) : n(a_length), q(modulus) {
  if (modulus < 2 || modulus > layout::kMaxModulus) {
    throw InputError(
        join("the modulus must be from 2 to ", layout::kMaxModulus, ", not ", modulus));
  }
  if (n != b_length) {
    throw InputError(join("A has ", n, " coefficients and B has ", b_length,
                          "; give both the same number, with zeros written out"));
  }
  if (n < layout::kMinDegree || n > layout::kMaxDegree || (n & (n - 1)) != 0) {
    throw InputError(join("the polynomials have ", n, " coefficients; that must be a power of two ",
                          "from ", layout::kMinDegree, " to ", layout::kMaxDegree));
  }
}

void Multiplier::multiply(Backend& backend, const ProductBatch& batch) const {
  Job job = (dense_job != nullptr ? dense_job : comba_job)(batch.ring);
  job.kernel = name;  // a sparse product's records are as large as Comba's
  run_ranges(backend, job, batch.count, [&](Executor& executor, size_t first, size_t count) {
    if (dense_job != nullptr) {
      run_products(executor, job, batch, batch.operands, first, count);
    } else {
      for (size_t i = first; i < first + count; ++i) run_sparse_product(executor, batch, i);
    }
  });
}

void Multiplier::multiply(Executor& executor, const ProductBatch& batch) const {
  if (dense_job != nullptr) {
    run_products(executor, dense_job(batch.ring), batch, batch.operands, 0, batch.count);
  } else {
    for (size_t i = 0; i < batch.count; ++i) run_sparse_product(executor, batch, i);
  }
}

const std::vector<Multiplier>& all_multipliers() {
  static const std::vector<Multiplier> multipliers = {
      {"comba", "tesla", comba_job},
      {"ntt", "lwe", ntt_job},
      {"sparse", "tesla", nullptr},
  };
  return multipliers;
}

const Multiplier& find_multiplier(std::string_view name, const Ring& ring) {
  std::vector<std::string_view> names;
  for (const Multiplier& multiplier : all_multipliers()) names.push_back(multiplier.name);
  if (name.empty()) name = ntt_obstacle(ring).empty() ? "ntt" : "comba";
  return all_multipliers()[choose("multiplier", name, names)];
}

template <typename Integer>
void reduce(const Ring& ring, const Integer* coefficients, uint32_t* reduced) {
  using Word = std::make_unsigned_t<Integer>;
  constexpr unsigned kTopBit = 8 * sizeof(Word) - 1;
  const auto sign_of = [](Word value) { return std::is_signed_v<Integer> ? value >> kTopBit : 0; };
  const size_t n = ring.n;
  const uint32_t q = ring.q;
  Word outside = 0;
  for (size_t i = 0; i < n; ++i) {
    const Word value = coefficients[i], lifted = value + (q & -sign_of(value));
    outside |= lifted | (q - 1 - lifted);
    reduced[i] = lifted;
  }
  if (outside >> kTopBit == 0) return;

  // A negative value is -1 minus its complement.
  const uint64_t reciprocal = UINT64_MAX / q;
  for (size_t i = 0; i < n; ++i) {
    const Word value = coefficients[i], negative = -sign_of(value);
    reduced[i] = (remainder_of(value ^ negative, q, reciprocal) ^ negative) + (q & negative);
  }
}

template void reduce(const Ring&, const int32_t*, uint32_t*);
template void reduce(const Ring&, const uint32_t*, uint32_t*);
template void reduce(const Ring&, const int64_t*, uint32_t*);
template void reduce(const Ring&, const uint64_t*, uint32_t*);

}  // namespace pqaccel
