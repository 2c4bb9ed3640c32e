#include "host/sealed/sealed_file.hpp"

#include "host/base/text.hpp"
#include "host/model/sha3.hpp"
#include "host/run/cpu_backend.hpp"
#include "host/run/pipeline.hpp"
#include "host/sealed/chunk_cipher.hpp"

namespace pqaccel {
namespace {

using Direction = ChunkCipher::Direction;

constexpr std::string_view kSealedMagic = "\x89PQACCEL";
constexpr uint8_t kSealedVersion = 1;
constexpr size_t kPlainChunkBytes = size_t{256} << 10;
// More would only wait for the one that reads and the one that writes.
constexpr unsigned kMaxCipherThreads = 4;

DecryptionFailure cut_short(const Input& input) {
  return DecryptionFailure{input.name() + " is cut short; get a whole copy"};
}

// Every chunk but the last is full, so the end is known without looking ahead.
class CipherChunk final : public Chunk {
 public:
  struct Shared {
    const FileStream& stream;
    Direction direction;
    SecretBytes key;
    uint64_t taken = 0;
    bool ended = false;
  };

  explicit CipherChunk(Shared& shared)
      : shared_(shared),
        sealing_(shared.direction == Direction::kSeal),
        cipher_(shared.key, shared.direction),
        buffer_(kPlainChunkBytes + ChunkCipher::kTagBytes) {}

  bool take() override {
    if (shared_.ended) return false;
    const size_t tag_bytes = sealing_ ? 0 : ChunkCipher::kTagBytes;
    const size_t got = shared_.stream.input.read(buffer_.data(), kPlainChunkBytes + tag_bytes);
    if (got < tag_bytes) throw cut_short(shared_.stream.input);
    size_ = got - tag_bytes;
    number_ = shared_.taken++;
    shared_.ended = last();
    return true;
  }

  void process(Executor& /*executor*/) override {
    if (sealing_) return cipher_.seal(number_, last(), buffer_.data(), size_);
    if (cipher_.open(number_, last(), buffer_.data(), size_)) return;
    throw DecryptionFailure(join("cannot decrypt ", shared_.stream.input.name(), ": ",
                                 number_ == 0 ? "it is for another key, or " : "",
                                 "it was changed or cut short"));
  }

  void deliver() override {
    shared_.stream.write({buffer_.data(), size_ + (sealing_ ? ChunkCipher::kTagBytes : 0)});
  }

 private:
  bool last() const { return size_ < kPlainChunkBytes; }

  Shared& shared_;
  bool sealing_;
  ChunkCipher cipher_;
  SecretBytes buffer_;
  size_t size_ = 0;  // of the text, without its tag
  uint64_t number_ = 0;
};

// The key depends on the whole header, which authenticates it.
void run_cipher(const FileStream& stream, Direction direction, ByteView shared_secret,
                ByteView header) {
  CipherChunk::Shared shared{stream, direction, SecretBytes(ChunkCipher::kKeyBytes)};
  model::shake256({std::string_view("pqaccel file key\n"), shared_secret, header},
                  shared.key.data(), shared.key.size());
  const unsigned threads =
      std::min(kMaxCipherThreads, stream.threads != 0 ? stream.threads : available_cores());
  run_in_order(
      *open_cpu_backend(threads), threads, [&] { return std::make_unique<CipherChunk>(shared); },
      stream.cancel);
}

SecretBytes header_start(const SchemeInfo& scheme) {
  SecretBytes start = secret_copy(kSealedMagic);
  start.push_back(kSealedVersion);
  start.push_back(scheme.name.size());
  append(start, scheme.name);
  return start;
}

SecretBytes read_header(Input& input, const SchemeInfo& scheme) {
  SecretBytes header;
  const auto read_more = [&](size_t bytes) {
    const size_t at = header.size();
    header.resize(at + bytes);
    if (input.read(header.data() + at, bytes) != bytes) throw cut_short(input);
    return ByteView(header).slice(at, bytes);
  };
  header.resize(kSealedMagic.size());
  header.resize(input.read(header.data(), header.size()));
  if (header.empty() || !starts_with(kSealedMagic, ByteView(header).text())) {
    throw InputError(input.name() + " is not a file that pqaccel encrypted");
  }
  if (const uint8_t version = read_more(1)[0]; version != kSealedVersion) {
    throw InputError(join(input.name(), " has format version ", version,
                          ", and this pqaccel reads ", kSealedVersion, "; upgrade pqaccel"));
  }
  if (const std::string_view name = read_more(read_more(1)[0]).text(); name != scheme.name) {
    throw DecryptionFailure(join("cannot decrypt ", input.name(), ": it is for a key of ",
                                 excerpt(name), ", and this one is of ", scheme.name));
  }
  read_more(scheme.output_bytes);
  return header;
}

}  // namespace

void seal_file(const SchemeInfo& kem, ByteView ciphertext, ByteView shared_secret,
               const FileStream& stream) {
  SecretBytes header = header_start(kem);
  append(header, ciphertext);
  stream.write(header);
  run_cipher(stream, Direction::kSeal, shared_secret, header);
}

void open_sealed_file(const SchemeInfo& kem,
                      const std::function<SecretBytes(ByteView)>& decapsulate,
                      const FileStream& stream) {
  const SecretBytes header = read_header(stream.input, kem);
  const ByteView ciphertext =
      ByteView(header).slice(header.size() - kem.output_bytes, kem.output_bytes);
  run_cipher(stream, Direction::kOpen, decapsulate(ciphertext), header);
}

}  // namespace pqaccel
