// Runs a sampler's blocks on a backend, in order and in constant memory.
#pragma once

#include "host/run/backend.hpp"
#include "host/sampler/sampler.hpp"

namespace pqaccel {

class Session;

// A request with its sampler and its key.
class SampleStream {
 public:
  // Keyed by the session's next number. A request that does not fit is an InputError.
  SampleStream(Session& session, const SampleRequest& request);
  SampleStream(const SampleRequest& request, const Seed& seed, uint64_t call);

  const Sampler& sampler() const { return *sampler_; }
  const SamplePlan& plan() const { return *plan_; }

  // The rows that a block gives, roughly where trials are rejected.
  double block_yield() const { return plan_->acceptance * static_cast<double>(plan_->block_rows); }

  // As Samples::draw.
  uint64_t draw(Backend& backend, std::optional<uint64_t> count, RowSource* source,
                const SinkMaker& make_sink, BlockRange blocks = {}) const;

  // The same in memory, on one executor.
  std::vector<int32_t> draw(Executor& executor, size_t count, RowSource* source) const;

 private:
  void prepare(const Seed& seed, uint64_t call);

  SampleRequest request_;
  const Sampler* sampler_;
  std::unique_ptr<SamplePlan> plan_;
};

// A sink that appends to `numbers`.
std::unique_ptr<SampleSink> appending_sink(std::vector<int32_t>& numbers);

}  // namespace pqaccel
