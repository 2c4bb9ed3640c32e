// What a sampler gives the rest of the program. docs/samplers.md says how to add one.
#pragma once

#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/base/text.hpp"
#include "host/run/job.hpp"
#include "kernels/interface/sampler_layout.hpp"
#include "pqaccel/samples.hpp"

namespace pqaccel {

constexpr std::string_view kSamplerFamily = "samplers";

// Samples are 32-bit integers, so no centre may be further from zero than this.
constexpr double kMaxCenter = 1 << 30;

// The public part of what the user asked for.
struct SampleRequest {
  std::string sampler = "auto";
  layout::Generator generator = layout::kShakePrng;
  std::optional<double> sigma, center, sigma_min;
  std::optional<int64_t> precision, eta, modulus, base;
  bool has_centers = false, has_sigmas = false, has_syndromes = false;
};

// The parts of a request, as bits.
enum SampleOption : unsigned {
  kSigmaOption = 1 << 0,
  kCenterOption = 1 << 1,
  kSigmaMinOption = 1 << 2,
  kPrecisionOption = 1 << 3,
  kEtaOption = 1 << 4,
  kModulusOption = 1 << 5,
  kBaseOption = 1 << 6,
  kCentersOption = 1 << 7,
  kSigmasOption = 1 << 8,
  kSyndromesOption = 1 << 9,
};

// Of the rows that a sampler takes, ends included. Centres are within kMaxCenter.
struct RowBounds {
  double least_sigma = 0, widest_sigma = HUGE_VAL;
  int64_t largest_syndrome = INT64_MAX;  // of either sign

  bool takes_sigma(double sigma) const { return sigma >= least_sigma && sigma <= widest_sigma; }
  bool takes_syndrome(int64_t u) const { return u >= -largest_syndrome && u <= largest_syndrome; }
};

// One request, ready to run. As it stands it serves a sampler whose records are a SamplerInput and
// a SampleBlock. Its functions are called on several threads at once.
class SamplePlan {
 public:
  virtual ~SamplePlan() = default;

  // Fills the zeroed payload of a block from its rows: block_rows, or fewer in the last block.
  virtual void pack(const SampleRow* /*rows*/, size_t /*count*/, uint8_t* /*payload*/) const {}

  // Writes an output record's samples, and returns how many rows they make: `count`, if takes_rows.
  virtual size_t unpack(const uint8_t* record, const SampleRow* rows, size_t count,
                        int32_t* samples) const;

  Job job;
  bool takes_rows = false;                   // whether pack and unpack are given SampleRows
  size_t block_rows = layout::kBlockTrials;  // the most that a block gives
  size_t columns = 1;                        // numbers in a row
  double acceptance = 1;                     // roughly, unless it is exactly 1; it sizes launches
  RowBounds bounds;
  std::string notice;  // for the user, such as the width that was used
};

// The job of a kernel built on sampler_core, less its model. It sets the header's parameter_words.
Job sampler_job(std::string kernel, layout::SamplerHeader& header, ByteView parameters);

// What a sampler's timing on a CPU does not depend on. Each includes those before it.
enum class Hides { kNothing, kSample, kCenter, kSigma };

struct Sampler {
  std::string_view name, kernel;
  unsigned takes;  // SampleOptions; the table refuses any other
  unsigned needs;  // those that must be given; --sigmas stands in for --sigma
  Hides hides;
  unsigned rank;  // `auto` takes the lowest that fits and hides enough; 0 only for syndromes

  // Why it cannot serve the request, as a clause that follows its name ("takes a sigma from 2 to
  // 1048576, not 1"), or nothing. Numbers are finite, widths positive and centres in range already.
  std::function<std::string(const SampleRequest&)> misfit;

  // For a request that fits. The header has its key and generator, and otherwise describes one
  // round of one plane of kBlockTrials words, no payload, and a SampleBlock.
  std::function<std::unique_ptr<SamplePlan>(const SampleRequest&, layout::SamplerHeader&)> plan;

  // Requests that fit and cover its paths, for the self-test, which makes up their rows: centres
  // near zero, widths within 5% above sigma_min, and syndromes below the modulus.
  std::vector<SampleRequest> examples;
};

using SamplerList = std::vector<Sampler>;

const SamplerList& all_samplers();

// The sampler that the request names, or for "auto" the fastest constant-time one that fits. An
// InputError says why it does not fit, and which would.
const Sampler& choose_sampler(const SampleRequest& request);

// For misfit: "takes a sigma from LEAST to MOST, not SIGMA" if it is outside, and otherwise
// nothing.
std::string sigma_misfit(double sigma, double least, double most);

// For misfit, of a sampler that takes no other centre.
std::string integer_center_misfit(const SampleRequest& request);

}  // namespace pqaccel
