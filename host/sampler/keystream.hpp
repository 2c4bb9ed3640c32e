// The samplers' generators by name, and their raw output on a backend of the family kSamplerFamily.
#pragma once

#include <vector>

#include "host/run/executor.hpp"
#include "kernels/interface/sampler_layout.hpp"

namespace pqaccel {

// In the order of layout::Generator.
const std::vector<std::string_view>& generator_names();

layout::Generator find_generator(std::string_view name);

constexpr size_t kMaxKeystreamBytes = size_t{1} << 20;

// Trivium's key and IV have 10 bytes each, in eSTREAM's order; the others' have 32 and 16. Any
// other size is an InputError.
SecretBytes keystream(Executor& executor, layout::Generator generator, ByteView key, ByteView iv,
                      size_t bytes);

}  // namespace pqaccel
