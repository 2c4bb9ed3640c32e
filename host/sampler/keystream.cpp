#include "host/sampler/keystream.hpp"

#include "host/base/text.hpp"
#include "host/model/samplers/keystream.hpp"

namespace pqaccel {

const std::vector<std::string_view>& generator_names() {
  static const std::vector<std::string_view> names = {"shake256", "trivium", "aes256-ctr"};
  return names;
}

layout::Generator find_generator(std::string_view name) {
  return static_cast<layout::Generator>(choose("generator", name, generator_names()));
}

SecretBytes keystream(Executor& executor, layout::Generator generator, ByteView key, ByteView iv,
                      size_t bytes) {
  const size_t key_bytes = generator == layout::kTriviumPrng ? 10 : 32;
  const size_t iv_bytes = generator == layout::kTriviumPrng ? 10 : 16;
  if (key.size() != key_bytes || iv.size() != iv_bytes) {
    throw InputError(join(generator_names()[generator], " takes a key of ", key_bytes,
                          " bytes and an IV of ", iv_bytes, ", not ", key.size(), " and ",
                          iv.size()));
  }
  if (bytes > kMaxKeystreamBytes) {
    throw InputError(join("a keystream has at most ", size_text(kMaxKeystreamBytes), ", not ",
                          size_text(bytes)));
  }
  SecretBytes stream;
  if (bytes == 0) return stream;
  const layout::KeystreamShared shared{static_cast<uint32_t>((bytes + 63) / 64 * 64), {}};
  const Job job{"keystream",  secret_copy(bytes_of(shared)), sizeof(layout::KeystreamInput),
                shared.bytes, 50 * uint64_t{shared.bytes},   model::keystream(shared)};
  executor.run(
      job, 1,
      [&](size_t, uint8_t* record) {
        auto& input = *reinterpret_cast<layout::KeystreamInput*>(record);
        std::copy(key.begin(), key.end(), input.key);
        std::copy(iv.begin(), iv.end(), input.iv);
        input.generator = generator;
      },
      [&](size_t, const uint8_t* record) {
        assign(stream, {record, bytes});
      });
  return stream;
}

}  // namespace pqaccel
