#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "host/api/sample_arrays.hpp"
#include "host/python/bindings.hpp"
#include "host/sampler/histogram.hpp"
#include "host/scheme/polymul/polymul.hpp"

namespace pqaccel::python {
namespace {

template <typename T>
using Flat = nb::ndarray<T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

// Rows of any stride, zero too, each of adjacent coefficients.
using Polynomials = nb::ndarray<nb::ro, nb::ndim<2>, nb::device::cpu>;

template <typename T>
const T* rows_in(const std::optional<Flat<const T>>& array, size_t rows) {
  if (!array) return nullptr;
  if (array->size() != rows) throw InputError("an array needs an entry for each sample");
  return array->data();
}

void make_stream(SampleStream* self, OpenSession& session, uint64_t number,
                 const std::string& sampler, const std::string& prng, std::optional<double> sigma,
                 std::optional<double> center, std::optional<double> sigma_min,
                 std::optional<int> precision, std::optional<int> eta,
                 std::optional<int64_t> modulus, std::optional<int64_t> base, bool has_centers,
                 bool has_sigmas, bool has_syndromes) {
  SampleRequest request = request_for({sigma, center, sigma_min, precision, eta, sampler, prng});
  request.modulus = modulus;
  request.base = base;
  request.has_centers = has_centers;
  request.has_sigmas = has_sigmas;
  request.has_syndromes = has_syndromes;
  Wiped<Seed> seed;
  session.get().fill_seed(seed);
  new (self) SampleStream(request, seed, number);
}

void sample_into(OpenSession& self, const SampleStream& stream,
                 const std::optional<Flat<const double>>& centers,
                 const std::optional<Flat<const double>>& sigmas,
                 const std::optional<Flat<const int64_t>>& syndromes,
                 const Flat<int32_t>& samples) {
  const size_t rows = samples.size() / stream.plan().columns;
  const RowArrays arrays{rows_in(centers, rows), rows_in(sigmas, rows), rows_in(syndromes, rows)};
  without_gil(
      [&] { draw_into(self.get().backend(kSamplerFamily), stream, arrays, rows, samples.data()); });
}

nb::tuple count_samples(OpenSession& self, const SampleStream& stream, uint64_t first_block,
                        uint64_t blocks, uint64_t limit) {
  std::vector<int32_t> values;
  std::vector<uint64_t> counts;
  without_gil([&] {
    Histogram histogram;
    stream.draw(self.get().backend(kSamplerFamily), limit, nullptr,
                [&] { return counting_sink(histogram); }, {first_block, blocks});
    histogram.for_each([&](int32_t value, uint64_t count) {
      values.push_back(value);
      counts.push_back(count);
    });
  });
  return nb::make_tuple(nb::bytes(values.data(), values.size() * sizeof(int32_t)),
                        nb::bytes(counts.data(), counts.size() * sizeof(uint64_t)));
}

using RowReducer = std::function<void(size_t row, uint32_t* reduced)>;

template <typename Integer, typename... Others>
RowReducer reducer_for(const Ring& ring, const Polynomials& array) {
  if (array.dtype() == nb::dtype<Integer>() && (array.stride(1) == 1 || array.size() == 0)) {
    return [&ring, first = static_cast<const Integer*>(array.data()), stride = array.stride(0)](
               size_t row, uint32_t* reduced) {
      reduce(ring, first + static_cast<int64_t>(row) * stride, reduced);
    };
  }
  if constexpr (sizeof...(Others) != 0) return reducer_for<Others...>(ring, array);
  throw InputError("coefficients must be adjacent 32-bit or 64-bit integers");
}

void multiply_into(OpenSession& self, const Polynomials& a, const Polynomials& b, int64_t modulus,
                   const std::string& multiplier, const Flat<int32_t>& products) {
  const Ring ring(a.shape(1), b.shape(1), modulus);
  if (b.size() != a.size() || products.size() != a.size()) {
    throw InputError("the operands and the output differ in size");
  }
  const RowReducer first = reducer_for<int32_t, uint32_t, int64_t, uint64_t>(ring, a),
                   second = reducer_for<int32_t, uint32_t, int64_t, uint64_t>(ring, b);
  const auto operands = [&](size_t row, uint32_t* reduced_a, uint32_t* reduced_b) {
    first(row, reduced_a);
    second(row, reduced_b);
  };
  const ProductBatch batch{ring, a.shape(0), operands,
                           reinterpret_cast<uint32_t*>(products.data())};
  const Multiplier& chosen = find_multiplier(multiplier, ring);
  without_gil([&] { chosen.multiply(self.get().backend(chosen.family), batch); });
}

}  // namespace

void bind_arrays(nb::module_& module, nb::class_<OpenSession>& session) {
  const auto maybe = [](const char* name) { return nb::arg(name) = nb::none(); };
  nb::class_<SampleStream>(module, "Stream")
      .def("__init__", make_stream, nb::arg("session"), nb::arg("number"), nb::arg("sampler"),
           nb::arg("prng"), maybe("sigma"), maybe("center"), maybe("sigma_min"), maybe("precision"),
           maybe("eta"), maybe("modulus"), maybe("base"), nb::arg("has_centers") = false,
           nb::arg("has_sigmas") = false, nb::arg("has_syndromes") = false)
      .def_prop_ro("columns", [](const SampleStream& stream) { return stream.plan().columns; })
      .def_prop_ro("notice", [](const SampleStream& stream) { return stream.plan().notice; })
      .def_prop_ro("block_yield", &SampleStream::block_yield);
  session.def("sample", sample_into, nb::arg("stream"), nb::arg("centers").none().noconvert(),
              nb::arg("sigmas").none().noconvert(), nb::arg("syndromes").none().noconvert(),
              nb::arg("samples").noconvert());
  session.def("histogram", count_samples, nb::arg("stream"), nb::arg("first_block"),
              nb::arg("blocks"), nb::arg("limit"));
  session.def("polymul", multiply_into, nb::arg("a").noconvert(), nb::arg("b").noconvert(),
              nb::arg("modulus"), nb::arg("multiplier"), nb::arg("products").noconvert());
}

}  // namespace pqaccel::python
