// The table samplers and the binomial one (kernels/interface/sampler_layout.hpp).
#pragma once

#include <vector>

#include "host/base/bytes.hpp"
#include "host/model/model.hpp"
#include "kernels/interface/sampler_layout.hpp"

namespace pqaccel::model {

// A fraction of 2^128. At 64 bits of precision its low half is zero.
__extension__ using Chance = unsigned __int128;

// The chance of each magnitude: 2 to kMaxTableRows of them, which sum to 2^128.
using HalfTable = std::vector<Chance>;

// A sample is the centre plus the sum of weights[i] times a signed draw from `table`.
struct Convolution {
  unsigned bits;                  // 64 or 128
  std::vector<uint32_t> weights;  // 1, 2 or 4 of them
  HalfTable table;
  int32_t center = 0;
};

// What follows the header in a kernel's shared block, and the model of that kernel.
struct SamplerProgram {
  Bytes parameters;
  RecordFunction model;
};

// Each sets the header's rounds, width and length.
SamplerProgram cdt_sampler(layout::SamplerHeader& header, const Convolution& convolution);
SamplerProgram knuth_yao_sampler(layout::SamplerHeader& header, const Convolution& convolution);
SamplerProgram shuffled_sampler(layout::SamplerHeader& header, const Convolution& convolution);
SamplerProgram binomial_sampler(layout::SamplerHeader& header, unsigned eta, int32_t center);

}  // namespace pqaccel::model
