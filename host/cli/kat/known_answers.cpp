#include "host/cli/kat/known_answers.hpp"

#include "host/base/text.hpp"
#include "host/cli/kat/json_case.hpp"
#include "host/format/hex.hpp"
#include "host/io/line_reader.hpp"

namespace pqaccel {
namespace {

std::string text_of(Input& input) {
  std::string text;
  text.reserve(kMaxVectorFileBytes + 1);  // untouched pages cost nothing, but growing would copy
  LineReader lines(input, kMaxVectorFileBytes / 2);
  for (std::string_view line; lines.next(line);) {
    if (text.size() + line.size() > kMaxVectorFileBytes) {
      throw InputError(join(input.name(), " is too large: a vector file has at most ",
                            size_text(kMaxVectorFileBytes)));
    }
    text.append(line).push_back('\n');
  }
  return text;
}

VectorFile read_response_file(std::string_view text) {
  bool has_keys = false;
  for_each_response_line(text, [&](const ResponseLine& line) { has_keys |= line.name == "pk"; });
  return has_keys ? read_kem_responses(text) : read_cavp_vectors(text);
}

}  // namespace

struct VectorReader::Half {
  std::string name;
  AcvpPart part;
  std::unique_ptr<simdjson::dom::parser> parser;  // holds the vector set
  JsonCase vector_set;
};

VectorReader::VectorReader() = default;
VectorReader::~VectorReader() = default;

std::optional<VectorFile> VectorReader::read(Input& input) {
  const std::string text = text_of(input);
  // CAVP files have brackets too, around a name: [L = 256].
  const size_t first = text.find_first_not_of(" \t\n[");
  const bool is_json = first != std::string::npos && text[first] == '{';
  std::string name = input.name();
  try {
    std::optional<VectorFile> file = is_json ? read_json(text, name) : read_response_file(text);
    if (!file) return file;
    if (file->cases.empty()) throw InputError("it holds no test vectors of a kind that kat knows");
    file->name = name;
    return file;
  } catch (const InputError& error) {
    throw InputError(join(name, ": ", error.what()));
  }
}

std::optional<VectorFile> VectorReader::read_json(std::string_view text, std::string& name) {
  auto parser = std::make_unique<simdjson::dom::parser>();
  const simdjson::dom::element root = parse_vectors(*parser, text);
  const std::optional<JsonCase> vector_set = acvp_set_in(root);
  if (!vector_set) return read_json_vectors(root);
  const AcvpPart part = acvp_part(*vector_set);
  if (part == AcvpPart::kWhole) return read_acvp_vectors(*vector_set, nullptr);

  const auto match = std::find_if(waiting_.begin(), waiting_.end(), [&](const Half& half) {
    return half.part != part && same_acvp_set(half.vector_set, *vector_set);
  });
  if (match == waiting_.end()) {
    waiting_.push_back({name, part, std::move(parser), *vector_set});
    return std::nullopt;
  }
  const Half other = std::move(*match);
  waiting_.erase(match);
  name = join(other.name, " and ", name);
  return part == AcvpPart::kPrompt ? read_acvp_vectors(*vector_set, &other.vector_set)
                                   : read_acvp_vectors(other.vector_set, &*vector_set);
}

std::vector<std::string> VectorReader::unpaired() const {
  std::vector<std::string> messages;
  for (const Half& half : waiting_) {
    const bool is_prompt = half.part == AcvpPart::kPrompt;
    messages.push_back(join(half.name, ": it holds only the ",
                            is_prompt ? "prompt" : "expected results",
                            " of an ACVP vector set; give that set's ",
                            is_prompt ? "expectedResults.json" : "prompt.json",
                            " with it, or its internalProjection.json instead"));
  }
  return messages;
}

void for_each_response_line(std::string_view text,
                            const std::function<void(const ResponseLine&)>& take) {
  for (size_t number = 1; !text.empty(); ++number) {
    const size_t end = text.find('\n');
    ResponseLine line{number, trimmed(text.substr(0, end)), {}, {}};
    std::string_view field = line.text;
    if (starts_with(field, "[") && ends_with(field, "]")) field = field.substr(1, field.size() - 2);
    const size_t equals = field.find('=');
    if (equals != std::string_view::npos && !starts_with(field, "#")) {
      line.name = lower_case(trimmed(field.substr(0, equals)));
      line.value = trimmed(field.substr(equals + 1));
    }
    take(line);
    text.remove_prefix(end + 1);
  }
}

SecretBytes hex_field(std::string_view name, std::string_view hex) {
  SecretBytes bytes;
  if (const char* problem = decode_hex(hex, bytes)) throw InputError(join(name, " ", problem));
  return bytes;
}

}  // namespace pqaccel
