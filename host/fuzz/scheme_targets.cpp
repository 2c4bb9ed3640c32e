// Batches, keys, signatures, encrypted files and test vectors.
#include <simdjson.h>

#include "host/base/text.hpp"
#include "host/cli/batch/line_codec.hpp"
#include "host/cli/kat/known_answers.hpp"
#include "host/fuzz/targets.hpp"
#include "host/scheme/key_file.hpp"
#include "host/scheme/session.hpp"
#include "pqaccel/pqaccel.hpp"

namespace pqaccel::fuzz {
namespace {

Options cpu_options() {
  Options options;
  options.backend = BackendKind::kCpu;
  options.threads = 1;
  options.seed = Seed{};
  return options;
}

SecretBytes fixture(const std::string& name) {
  return FileInput(PQACCEL_FIXTURES "/" + name).read_all(kMaxKeyFileBytes, "a fixture");
}

// The output line for an input line. `run` is given the item if it was read without an error.
template <typename Run>
std::string answer_to(std::string_view line, const OpShape& shape, Run&& run) {
  std::string padded(line);
  padded.resize(line.size() + JsonObjectParser::kPaddingBytes);
  LineCodec codec(shape, /*has_key=*/false);
  Item item;
  std::vector<LineCodec::Passed> passed;
  codec.read({padded.data(), line.size()}, item, passed);
  if (item.error.empty()) run(item);
  SecretBytes answer;
  codec.write(item, passed, answer);
  return std::string(ByteView(answer).text());
}

std::string_view first_line(std::string_view text) {
  return text.substr(0, text.find_first_of("\r\n"));
}

// simdjson's whole-document parser is the judge. It refuses numbers past 64 bits, which we pass on.
void check_answer(const std::string& answer, Op op) {
  simdjson::dom::parser judge;
  simdjson::dom::object object;
  const simdjson::error_code error = judge.parse(answer).get(object);
  if (error == simdjson::NUMBER_ERROR) return;
  require(error == simdjson::SUCCESS && first_line(answer).size() + 1 == answer.size(),
          "an answer is one JSON object on one line");
  require(op == Op::kKeygen || object["secret_key"].error() == simdjson::NO_SUCH_FIELD,
          "a secret key never passes through");
}

}  // namespace

void json(ByteView file) {
  const std::string line(first_line(file.text()));
  const std::string answer = answer_to(line, shape_of(Op::kSign), [](Item&) {});
  check_answer(answer, Op::kSign);

  simdjson::dom::parser judge;
  require(judge.allocate(line.size(), JsonObjectParser::kMaxDepth) == simdjson::SUCCESS, "memory");
  const simdjson::error_code verdict = judge.parse(line).get_object().error();
  if (verdict == simdjson::NUMBER_ERROR || verdict == simdjson::DEPTH_ERROR) return;
  std::string padded = line + std::string(JsonObjectParser::kPaddingBytes, '\0');
  try {
    JsonObjectParser().parse({padded.data(), line.size()});
  } catch (const InputError&) {
    require(verdict != simdjson::SUCCESS, "valid JSON is read");
    throw;
  }
  require(verdict == simdjson::SUCCESS || trimmed(line) != line, "what is read is valid JSON");
}

// "SCHEME OP LINE", where the line has its own key: so the schemes' decoders are reached too.
void batch(ByteView file) {
  std::string_view text = first_line(file.text());
  const auto next_word = [&] {
    const std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    return word;
  };
  const Scheme& scheme = find_scheme(next_word());
  const std::string_view op = next_word();
  for (const OpShape& shape : op_shapes()) {
    if (shape.name != op) continue;
    Session session(cpu_options());
    const Task task = session.start(scheme, shape.op, nullptr);
    const auto run = [&](Item& item) { task.apply(task.backend().executor(0), {&item}); };
    check_answer(answer_to(text, shape, run), shape.op);
  }
}

void key(ByteView file) {
  const RawKey read = read_key(file, "file", Field::kSecretKey);
  const RawKey again = read_key(write_key(read), "again", Field::kSecretKey);
  require(again.scheme == read.scheme && again.kind == read.kind && equal(again.bytes, read.bytes),
          "a key reads back from its clean form");
}

void signature(ByteView file) {
  const Scheme& scheme = find_scheme("ring-tesla-i");
  const SecretBytes read = read_signature(file, "file", scheme);
  require(equal(read_signature(write_signature(scheme, read), "again", scheme), read),
          "a signature reads back from its clean form");
}

void sealed(ByteView file) {
  static const Key secret = Key::parse_with(fixture("ml-kem-512.seed.key"), {});
  MemoryInput input(file, "file");
  const Source source([&](uint8_t* data, size_t room) { return input.read(data, room); }, "file");
  try {
    Accelerator(cpu_options()).decrypt_file(secret, source, Destination([](ByteView) {}));
  } catch (const DecryptionFailure& failure) {
    throw InputError(failure.what());
  }
  require(equal(file, fixture("ml-kem-512.sealed")), "no changed file decrypts");
}

void vectors(ByteView file) {
  MemoryInput input(file, "file");
  const VectorFile read = VectorReader().read(input).value_or(VectorFile{});
  for (const KnownAnswer& known : read.cases) {
    if (known.matches) known.matches(Session(cpu_options()).backend(known.family).executor(0));
  }
}

}  // namespace pqaccel::fuzz
