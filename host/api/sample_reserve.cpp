#include "host/api/sample_reserve.hpp"

#include <tuple>

#include "host/run/cpu_backend.hpp"

namespace pqaccel {
namespace {

constexpr size_t kReservedSamples = 8 * layout::kBlockTrials, kMostReserves = 16;

auto identity_of(const SampleRequest& request) {
  return std::tie(request.sigma, request.precision, request.eta, request.generator);
}

}  // namespace

bool SampleReserve::take(Session& session, const SampleRequest& request, size_t count,
                         int32_t* out) {
  // The time shows whether a request was seen before, so it may hold nothing that is to be hidden.
  if (session.options().seed || count > kMostAtOnce || request.center || request.sigma_min ||
      request.sampler != "auto") {
    return false;
  }
  if (!session.has_cpu_open(kSamplerFamily)) return false;
  const ForkShield shield;
  const uint64_t process = process_mark();
  if (std::exchange(filled_in_, process) != process) entries_.clear();
  const auto entry = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& other) {
    return identity_of(other.request) == identity_of(request);
  });
  if (entry == entries_.end()) {
    if (entries_.size() == kMostReserves) entries_.clear();
    entries_.push_back({request});
    return false;
  }
  auto& samples = entry->samples;
  if (samples.size() < count || samples.empty()) {
    const SampleStream stream(session, request);
    CpuExecutor executor(session.options().check);
    std::vector<int32_t> drawn = stream.draw(executor, kReservedSamples, nullptr);
    samples.assign(drawn.begin(), drawn.end());
    wipe(drawn.data(), drawn.size() * sizeof(int32_t));
  }
  int32_t* const last = samples.data() + samples.size() - count;
  std::copy_n(last, count, out);
  wipe(last, count * sizeof(int32_t));
  samples.resize(samples.size() - count);
  return true;
}

}  // namespace pqaccel
