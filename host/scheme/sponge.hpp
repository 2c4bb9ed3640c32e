// SHA-3 and SHAKE on a backend's `sha3` kernel, over messages of any length.
#pragma once

#include <functional>
#include <vector>

#include "host/io/input.hpp"
#include "host/run/executor.hpp"
#include "kernels/interface/sha3_layout.hpp"

namespace pqaccel {

struct Sponge {
  uint32_t rate_bytes, suffix;
};

constexpr Sponge kSha3With256Bits{136, layout::kSha3Suffix};
constexpr Sponge kSha3With512Bits{72, layout::kSha3Suffix};
constexpr Sponge kShake128{168, layout::kShakeSuffix};
constexpr Sponge kShake256{136, layout::kShakeSuffix};

struct PrefixedMessage {
  ByteView prefix, body;
};

// Hashes the messages side by side, a chunk of each in a launch. Returns their digests, joined.
SecretBytes hash_each(Executor& executor, Sponge sponge,
                      const std::vector<PrefixedMessage>& messages, size_t digest_bytes);

// Hashes `prefix` and all of `input` in constant memory.
SecretBytes hash_stream(Executor& executor, Sponge sponge, ByteView prefix, Input& input,
                        size_t digest_bytes);

}  // namespace pqaccel
