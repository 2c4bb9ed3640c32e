#include "host/api/state.hpp"
#include "host/base/text.hpp"
#include "host/sampler/draw.hpp"
#include "host/sampler/keystream.hpp"

namespace pqaccel {
namespace {

// The lists are empty, or as long as the run.
class ListedRows final : public RowSource {
 public:
  ListedRows(const std::vector<double>& centers, const std::vector<double>& sigmas,
             const std::vector<int64_t>& syndromes)
      : centers_(centers), sigmas_(sigmas), syndromes_(syndromes) {}

  bool next(SampleRow& row) override {
    if (!centers_.empty()) row.center = centers_[read_];
    if (!sigmas_.empty()) row.sigma = sigmas_[read_];
    if (!syndromes_.empty()) row.syndrome = syndromes_[read_];
    ++read_;
    return true;
  }
  std::string place() const override { return join("item ", read_); }

 private:
  const std::vector<double>& centers_;
  const std::vector<double>& sigmas_;
  const std::vector<int64_t>& syndromes_;
  size_t read_ = 0;
};

SampleRequest request_for(const Distribution& distribution) {
  SampleRequest request;
  request.sampler = distribution.sampler;
  request.generator = find_generator(distribution.prng);
  request.sigma = distribution.sigma;
  request.center = distribution.center;
  request.sigma_min = distribution.sigma_min;
  request.precision = distribution.precision;
  request.eta = distribution.eta;
  return request;
}

std::vector<int32_t> draw_rows(Session& session, const SampleRequest& request, size_t count,
                               RowSource* source) {
  const SampleStream stream(session, request);
  std::vector<int32_t> samples;
  if (count > samples.max_size() / stream.plan().columns) {
    throw InputError(join(count, " samples do not fit in memory"));
  }
  samples.reserve(count * stream.plan().columns);  // so that no copy is left behind
  stream.draw(session.backend(kSamplerFamily), count, source,
              [&] { return appending_sink(samples); });
  return samples;
}

}  // namespace

std::vector<int32_t> Accelerator::sample(const Distribution& distribution, size_t count) {
  return draw_rows(*state_, request_for(distribution), count, nullptr);
}

std::vector<int32_t> Accelerator::sample_each(const Distribution& distribution,
                                              const std::vector<double>& centers,
                                              const std::vector<double>& sigmas) {
  SampleRequest request = request_for(distribution);
  request.has_centers = !centers.empty();
  request.has_sigmas = !sigmas.empty();
  if (!request.has_centers && !request.has_sigmas) return {};
  if (request.has_centers && request.has_sigmas && centers.size() != sigmas.size()) {
    throw InputError(
        join(centers.size(), " centres came with ", sigmas.size(), " widths; give one for each"));
  }
  const std::vector<int64_t> none;
  ListedRows rows(centers, sigmas, none);
  return draw_rows(*state_, request, std::max(centers.size(), sigmas.size()), &rows);
}

std::vector<int32_t> Accelerator::sample_g_lattice(const Distribution& distribution,
                                                   int64_t modulus, int64_t base,
                                                   const std::vector<int64_t>& syndromes) {
  SampleRequest request = request_for(distribution);
  request.modulus = modulus;
  request.base = base;
  request.has_syndromes = true;
  const std::vector<double> none;
  ListedRows rows(none, none, syndromes);
  return draw_rows(*state_, request, syndromes.size(), &rows);
}

}  // namespace pqaccel
