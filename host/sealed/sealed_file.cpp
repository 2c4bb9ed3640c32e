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
    shared_.stream.output.write({buffer_.data(), size_ + (sealing_ ? ChunkCipher::kTagBytes : 0)});
    shared_.stream.on_progress(size_);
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
void run_cipher(const Options& options, const FileStream& stream, Direction direction,
                ByteView shared_secret, ByteView header) {
  CipherChunk::Shared shared{stream, direction, SecretBytes(ChunkCipher::kKeyBytes)};
  model::shake256({std::string_view("pqaccel file key\n"), shared_secret, header},
                  shared.key.data(), shared.key.size());
  const unsigned threads =
      std::min(kMaxCipherThreads, options.threads != 0 ? options.threads : available_cores());
  run_in_order(
      *open_cpu_backend(threads), threads, [&] { return std::make_unique<CipherChunk>(shared); },
      [&] { stream.input.cancel(); });
}

SecretBytes header_start(const Scheme& scheme) {
  SecretBytes start = secret_copy(kSealedMagic);
  start.push_back(kSealedVersion);
  start.push_back(scheme.name().size());
  append(start, scheme.name());
  return start;
}

SecretBytes read_header(Input& input, const Scheme& scheme) {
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
  if (const std::string_view name = read_more(read_more(1)[0]).text(); name != scheme.name()) {
    throw DecryptionFailure(join("cannot decrypt ", input.name(), ": it is for a key of ",
                                 excerpt(name), ", and this one is of ", scheme.name()));
  }
  read_more(scheme.info().output_bytes);
  return header;
}

}  // namespace

void seal_file(Session& session, const RawKey& key, const FileStream& stream) {
  if (session.options().seed) {
    throw InputError("encrypt refuses --seed: two files with one seed would share their key");
  }
  std::vector<Item> items(1);
  session.start(*key.scheme, Op::kEncaps, &key).apply_all(items);
  if (!items[0].error.empty()) throw InputError(items[0].error);
  SecretBytes header = header_start(*key.scheme);
  append(header, items[0][Field::kCiphertext]);
  stream.output.write(header);
  run_cipher(session.options(), stream, Direction::kSeal, items[0][Field::kSharedSecret], header);
}

void open_sealed_file(Session& session, const RawKey& secret_key, const FileStream& stream) {
  const Scheme& scheme = *secret_key.scheme;
  const Task task = session.start(scheme, Op::kDecaps, &secret_key);
  const SecretBytes header = read_header(stream.input, scheme);
  const size_t ciphertext_bytes = scheme.info().output_bytes;
  std::vector<Item> items(1);
  assign(items[0][Field::kCiphertext],
         ByteView(header).slice(header.size() - ciphertext_bytes, ciphertext_bytes));
  task.apply_all(items);
  // Going on would make the cipher's key from an empty secret, which anyone can do.
  if (!items[0].error.empty()) throw DecryptionFailure(items[0].error);
  run_cipher(session.options(), stream, Direction::kOpen, items[0][Field::kSharedSecret], header);
}

}  // namespace pqaccel
