// The samplers' generators (kernels/interface/sampler_layout.hpp).
#pragma once

#include "host/model/simd/scratch_array.hpp"
#include "kernels/interface/sampler_layout.hpp"

namespace pqaccel::model::PQACCEL_UNIT {

struct KeystreamJob {
  uint64_t iv[2];  // for a plane: its block, and its number
  uint64_t* out;
};

// Writes `length` words, an even number, for each job. SHAKE and Trivium take kLanes64 jobs at
// once.
void fill_keystreams(uint32_t generator, const uint8_t* key, const KeystreamJob* jobs, size_t count,
                     size_t length);

// The same for AES-256-CTR alone.
void aes_ctr(const uint8_t* key, const KeystreamJob* jobs, size_t count, size_t length);

// Every round of `count` input records, in order. The planes are made as they are needed, in the
// generator's best batches, and wiped at the end.
class Rounds {
 public:
  Rounds(const layout::SamplerHeader& header, const void* records, size_t count);

  // The next round's planes, 64-byte aligned: element [k][t] is word k of trial t. They last until
  // the next call.
  const uint64_t* const* next();

 private:
  void make_batch();
  uint64_t* slot(size_t plane) const { return ring_[plane % slots_]; }

  const layout::SamplerHeader& header_;
  const uint8_t* records_;
  size_t total_, batch_, slots_, made_ = 0, used_ = 0;
  ScratchArray<uint64_t[layout::kMaxPlaneWords]> ring_;
  const uint64_t* planes_[layout::kMaxTrialWords] = {};
};

}  // namespace pqaccel::model::PQACCEL_UNIT
