#include <nanobind/ndarray.h>

#include "host/format/histogram.hpp"
#include "host/python/bindings.hpp"

namespace pqaccel::python {
namespace {

template <typename T>
using Array = nb::ndarray<T, nb::c_contig, nb::device::cpu>;

// Rows of any stride, zero too, each of adjacent coefficients.
using Rows = nb::ndarray<nb::ro, nb::ndim<2>, nb::device::cpu>;

template <typename T>
const T* rows_in(const std::optional<Array<const T>>& array, size_t rows) {
  if (!array) return nullptr;
  if (array->size() != rows) throw InputError("an array needs an entry for each sample");
  return array->data();
}

Samples make_stream(OpenSession& self, const std::string& sampler, const std::string& prng,
                    std::optional<double> sigma, std::optional<double> center,
                    std::optional<double> sigma_min, std::optional<int> precision,
                    std::optional<int> eta, bool centers, bool sigmas,
                    std::optional<int64_t> modulus, std::optional<int64_t> base) {
  return self.get().samples({sigma, center, sigma_min, precision, eta, sampler, prng},
                            {centers, sigmas, modulus.has_value(), modulus, base});
}

void sample_at_one_aim(OpenSession& self, const std::string& sampler, const std::string& prng,
                       std::optional<double> sigma, std::optional<double> center,
                       std::optional<double> sigma_min, std::optional<int> precision,
                       std::optional<int> eta, const Array<int32_t>& samples) {
  const Distribution distribution{sigma, center, sigma_min, precision, eta, sampler, prng};
  without_gil([&] { self.get().sample(distribution, samples.size(), samples.data()); });
}

void sample_into(const Samples& stream, const Array<int32_t>& samples,
                 const std::optional<Array<const double>>& centers,
                 const std::optional<Array<const double>>& sigmas,
                 const std::optional<Array<const int64_t>>& syndromes) {
  const size_t rows = samples.size() / stream.columns();
  const RowArrays arrays{rows_in(centers, rows), rows_in(sigmas, rows), rows_in(syndromes, rows)};
  without_gil([&] { stream.draw(rows, arrays, samples.data()); });
}

nb::tuple count_samples(const Samples& stream, uint64_t first_block, uint64_t blocks,
                        uint64_t limit) {
  std::vector<int32_t> values;
  std::vector<uint64_t> counts;
  without_gil([&] {
    Histogram histogram;
    stream.draw(limit, nullptr, [&] { return counting_sink(histogram); }, {first_block, blocks});
    histogram.for_each([&](int32_t value, uint64_t count) {
      values.push_back(value);
      counts.push_back(count);
    });
  });
  return nb::make_tuple(nb::bytes(values.data(), values.size() * sizeof(int32_t)),
                        nb::bytes(counts.data(), counts.size() * sizeof(uint64_t)));
}

template <typename Integer, typename... Others>
Polynomials polynomials_in(const Rows& array) {
  if (array.dtype() == nb::dtype<Integer>() && (array.stride(1) == 1 || array.size() == 0)) {
    return {static_cast<const Integer*>(array.data()), array.shape(1), array.stride(0)};
  }
  if constexpr (sizeof...(Others) != 0) return polynomials_in<Others...>(array);
  throw InputError("coefficients must be adjacent 32-bit or 64-bit integers");
}

void multiply_into(OpenSession& self, const Rows& a, const Rows& b, int64_t modulus,
                   const std::string& multiplier, const Array<int32_t>& products) {
  if (b.shape(0) != a.shape(0) || products.size() != a.size()) {
    throw InputError("the operands and the output differ in size");
  }
  constexpr auto kView = polynomials_in<int32_t, uint32_t, int64_t, uint64_t>;
  without_gil([&] {
    self.get().polymul(kView(a), kView(b), a.shape(0), modulus,
                       reinterpret_cast<uint32_t*>(products.data()), multiplier);
  });
}

}  // namespace

void bind_arrays(nb::module_& module, nb::class_<OpenSession>& session) {
  const auto maybe = nb::arg().none();
  const auto in_place = nb::arg().noconvert();
  const auto maybe_in_place = nb::arg().none().noconvert();
  nb::class_<Samples>(module, "Samples")
      .def_prop_ro("columns", &Samples::columns)
      .def_prop_ro("block_yield", &Samples::block_yield)
      .def("draw", sample_into, in_place, maybe_in_place, maybe_in_place, maybe_in_place)
      .def("histogram", count_samples);
  session.def("samples", make_stream, nb::arg(), nb::arg(), maybe, maybe, maybe, maybe, maybe,
              nb::arg(), nb::arg(), maybe, maybe);
  session.def("sample", sample_at_one_aim, nb::arg(), nb::arg(), maybe, maybe, maybe, maybe, maybe,
              in_place);
  session.def("polymul", multiply_into, in_place, in_place, nb::arg(), nb::arg(), in_place);
}

}  // namespace pqaccel::python
