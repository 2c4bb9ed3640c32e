// Products and samples.
#include "host/api/sample_arrays.hpp"
#include "host/api/state.hpp"
#include "host/base/text.hpp"
#include "host/sampler/keystream.hpp"
#include "host/scheme/polymul/polymul.hpp"
#include "kernels/interface/polymul_layout.hpp"

namespace pqaccel {
namespace {

static_assert(kMaxCoefficients == layout::kMaxDegree && kMaxPolymulModulus == layout::kMaxModulus);

SampleRequest request_for(const Distribution& distribution, const RowInputs& inputs) {
  return {distribution.sampler,
          find_generator(distribution.prng),
          distribution.sigma,
          distribution.center,
          distribution.sigma_min,
          distribution.precision,
          distribution.eta,
          inputs.modulus,
          inputs.base,
          inputs.centers,
          inputs.sigmas,
          inputs.syndromes};
}

std::vector<int32_t> drawn(const Samples& stream, const RowArrays& arrays, size_t rows) {
  if (rows > PTRDIFF_MAX / sizeof(int32_t) / stream.columns()) {
    throw InputError(join(rows, " samples do not fit in memory"));
  }
  std::vector<int32_t> samples(rows * stream.columns());
  stream.draw(rows, arrays, samples.data());
  return samples;
}

}  // namespace

void Accelerator::polymul(const Polynomials& a, const Polynomials& b, size_t count, int64_t modulus,
                          uint32_t* out, std::string_view multiplier) {
  const Ring ring(a.n, b.n, modulus);
  const auto reduce_row = [&](const Polynomials& rows, size_t index, uint32_t* reduced) {
    const ptrdiff_t at = static_cast<ptrdiff_t>(index) * rows.stride;
    std::visit([&](const auto* first) { reduce(ring, first + at, reduced); }, rows.first);
  };
  const auto operands = [&](size_t index, uint32_t* first, uint32_t* second) {
    reduce_row(a, index, first);
    reduce_row(b, index, second);
  };
  const Multiplier& chosen = find_multiplier(multiplier, ring);
  chosen.multiply(state_->backend(chosen.family, chosen.name), {ring, count, operands, out});
}

std::vector<uint32_t> Accelerator::polymul(const std::vector<int64_t>& a,
                                           const std::vector<int64_t>& b, int64_t modulus,
                                           std::string_view multiplier) {
  std::vector<uint32_t> product(a.size());
  polymul({a.data(), a.size(), 0}, {b.data(), b.size(), 0}, 1, modulus, product.data(), multiplier);
  return product;
}

struct Samples::State : SampleStream {
  State(Session& session, const SampleRequest& request, const RowInputs& inputs)
      : SampleStream(session, request), session(session), inputs(inputs) {}

  Backend& backend() const { return session.backend(kSamplerFamily, sampler().kernel); }

  Session& session;
  RowInputs inputs;
};

size_t Samples::columns() const { return state_->plan().columns; }

double Samples::block_yield() const { return state_->block_yield(); }

uint64_t Samples::draw(std::optional<uint64_t> count, RowSource* source, const SinkMaker& make_sink,
                       BlockRange blocks) const {
  if (source == nullptr && (!count || state_->plan().takes_rows) && count != 0) {
    throw InputError("these samples need a source of rows, or a count");
  }
  return state_->draw(state_->backend(), count, source, make_sink, blocks);
}

void Samples::draw(size_t rows, const RowArrays& arrays, int32_t* samples) const {
  const RowInputs& inputs = state_->inputs;
  if (rows != 0 && (inputs.centers != (arrays.centers != nullptr) ||
                    inputs.sigmas != (arrays.sigmas != nullptr) ||
                    inputs.syndromes != (arrays.syndromes != nullptr))) {
    throw InputError("give an array for each of the rows' inputs, and no other");
  }
  draw_into(state_->backend(), *state_, arrays, rows, samples);
}

Samples Accelerator::samples(const Distribution& distribution, const RowInputs& inputs) {
  Samples stream;
  stream.state_ =
      std::make_shared<Samples::State>(*state_, request_for(distribution, inputs), inputs);
  state_->notify(stream.state_->plan().notice);
  return stream;
}

std::vector<int32_t> Accelerator::sample(const Distribution& distribution, size_t count) {
  if (count > SampleReserve::kMostAtOnce) return drawn(samples(distribution), {}, count);
  std::vector<int32_t> few(count);
  sample(distribution, count, few.data());
  return few;
}

void Accelerator::sample(const Distribution& distribution, size_t count, int32_t* out) {
  if (state_->reserve.take(*state_, request_for(distribution, {}), count, out)) return;
  samples(distribution).draw(count, {}, out);
}

std::vector<int32_t> Accelerator::sample_each(const Distribution& distribution,
                                              const std::vector<double>& centers,
                                              const std::vector<double>& sigmas) {
  if (!centers.empty() && !sigmas.empty() && centers.size() != sigmas.size()) {
    throw InputError(
        join(centers.size(), " centres came with ", sigmas.size(), " widths; give one for each"));
  }
  // With no rows the call is still checked and counted; the distribution shows which list is meant.
  const bool has_sigmas = !sigmas.empty() || (centers.empty() && !distribution.sigma);
  const RowArrays arrays{centers.empty() ? nullptr : centers.data(),
                         sigmas.empty() ? nullptr : sigmas.data()};
  return drawn(samples(distribution, {!centers.empty() || !has_sigmas, has_sigmas}), arrays,
               std::max(centers.size(), sigmas.size()));
}

std::vector<int32_t> Accelerator::sample_g_lattice(const Distribution& distribution,
                                                   int64_t modulus, int64_t base,
                                                   const std::vector<int64_t>& syndromes) {
  return drawn(samples(distribution, {false, false, true, modulus, base}),
               {nullptr, nullptr, syndromes.data()}, syndromes.size());
}

}  // namespace pqaccel
