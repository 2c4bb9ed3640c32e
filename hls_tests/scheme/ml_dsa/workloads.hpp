// What designs.toml launches.
#pragma once

#include "host/model/testing/ml_dsa_batches.hpp"

namespace pqaccel::bench {

inline Batch counted_seeds(const MlDsaSet& set, uint32_t count) {
  std::vector<uint64_t> seeds;
  while (seeds.size() < count) seeds.push_back(seeds.size());
  return dsa::seeds_batch(set, seeds);
}

}  // namespace pqaccel::bench
