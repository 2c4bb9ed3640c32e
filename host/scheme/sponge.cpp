#include "host/scheme/sponge.hpp"

#include <deque>
#include <numeric>

#include "host/model/sha3.hpp"
#include "kernels/interface/launch.hpp"

namespace pqaccel {
namespace {

constexpr size_t kMaxChunkBytes = size_t{1} << 20;
constexpr uint64_t kWorkPerByte = 30;

uint32_t whole_words(size_t bytes) {
  const size_t words = (bytes + layout::kWordBytes - 1) / layout::kWordBytes;
  return std::max<size_t>(words, 1) * layout::kWordBytes;
}

Job sponge_job(size_t chunk_bytes, size_t digest_bytes) {
  const layout::Sha3Shared shared{whole_words(chunk_bytes), whole_words(digest_bytes), {}};
  return {"sha3",
          secret_copy(bytes_of(shared)),
          sizeof(layout::Sha3Input) + shared.chunk_bytes,
          sizeof(layout::Sha3Output) + shared.output_bytes,
          kWorkPerByte * (shared.chunk_bytes + shared.output_bytes),
          model::sha3(shared)};
}

// Each round gives every unfinished input one chunk; a chunk that is not full is the last.
SecretBytes hash_inputs(Executor& executor, Sponge sponge, const std::vector<Input*>& inputs,
                        size_t typical_bytes, size_t digest_bytes) {
  const size_t blocks = std::min(typical_bytes, kMaxChunkBytes) / sponge.rate_bytes + 1;
  const size_t chunk_bytes = blocks * sponge.rate_bytes;
  const Job job = sponge_job(chunk_bytes, digest_bytes);

  SecretBytes digests(inputs.size() * digest_bytes);
  std::vector<Wiped<layout::SpongeState>> states(inputs.size());
  std::vector<bool> finished(inputs.size());
  std::vector<size_t> active(inputs.size());
  std::iota(active.begin(), active.end(), 0);

  const auto pack = [&](size_t slot, uint8_t* record) {
    const size_t i = active[slot];
    auto& header = *reinterpret_cast<layout::Sha3Input*>(record);
    header.rate_bytes = sponge.rate_bytes;
    header.length = inputs[i]->read(record + sizeof header, chunk_bytes);
    finished[i] = header.length < chunk_bytes;
    header.suffix = finished[i] ? sponge.suffix : layout::kMoreFollows;
    header.state = states[i];
  };
  const auto unpack = [&](size_t slot, const uint8_t* record) {
    const size_t i = active[slot];
    std::memcpy(states[i].lanes, record, sizeof states[i].lanes);
    std::copy_n(record + sizeof(layout::Sha3Output), digest_bytes,
                digests.data() + i * digest_bytes);
  };
  while (!active.empty()) {
    try {
      executor.run(job, active.size(), pack, unpack);
    } catch (Mismatch& mismatch) {
      mismatch.item = active[mismatch.item];
      throw;
    }
    active.erase(
        std::remove_if(active.begin(), active.end(), [&](size_t i) { return finished[i]; }),
        active.end());
  }
  return digests;
}

}  // namespace

SecretBytes hash_each(Executor& executor, Sponge sponge,
                      const std::vector<PrefixedMessage>& messages, size_t digest_bytes) {
  if (messages.empty()) return {};
  std::deque<MemoryInput> parts;
  std::vector<Input*> inputs;
  size_t total_bytes = 0;
  for (const PrefixedMessage& message : messages) {
    Input& body = parts.emplace_back(message.body, "");
    inputs.push_back(&parts.emplace_back(message.prefix, body));
    total_bytes += message.prefix.size() + message.body.size();
  }
  return hash_inputs(executor, sponge, inputs, total_bytes / messages.size(), digest_bytes);
}

SecretBytes hash_stream(Executor& executor, Sponge sponge, ByteView prefix, Input& input,
                        size_t digest_bytes) {
  MemoryInput whole(prefix, input);
  return hash_inputs(executor, sponge, {&whole}, kMaxChunkBytes, digest_bytes);
}

}  // namespace pqaccel
