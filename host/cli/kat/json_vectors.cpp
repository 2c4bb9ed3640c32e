// Vector files in JSON: which kind one is, and plain lists of Trivium or SamplerZ cases.
#include "host/cli/kat/json_case.hpp"
#include "host/format/json_object.hpp"
#include "host/sampler/keystream.hpp"
#include "host/sampler/sampler.hpp"
#include "host/sampler/sampler_z.hpp"

namespace pqaccel {
namespace {

// eSTREAM gives a few windows of the keystream, and the XOR of all its 64-byte blocks.
KnownAnswer trivium_case(const JsonCase& test) {
  constexpr size_t kKeyBytes = 10, kBlockBytes = 64;
  const uint64_t length = test.get<uint64_t>("length");
  if (length == 0 || length > kMaxKeystreamBytes) {
    throw InputError(join(test.name(), ": length must be from 1 to ", kMaxKeystreamBytes));
  }
  std::vector<std::pair<uint64_t, SecretBytes>> windows;
  for (const simdjson::dom::element object : test.list("stream")) {
    const JsonCase window(object, test.name());
    const auto& [offset, bytes] =
        windows.emplace_back(window.get<uint64_t>("offset"), window.hex("hex"));
    if (offset > length || bytes.size() > length - offset) {
      throw InputError(test.name() + ": a window lies past the length");
    }
  }
  const auto matches = [=, key = test.hex("key", kKeyBytes), iv = test.hex("iv", kKeyBytes),
                        digest = test.hex("xor_digest")](Executor& executor) {
    const SecretBytes stream = keystream(executor, find_generator("trivium"), key, iv, length);
    uint8_t folded[kBlockBytes] = {};
    for (size_t i = 0; i < length; ++i) folded[i % kBlockBytes] ^= stream[i];
    return equal(folded, digest) &&
           std::all_of(windows.begin(), windows.end(), [&](const auto& window) {
             return equal(ByteView(stream).slice(window.first, window.second.size()),
                          window.second);
           });
  };
  return {test.name(), std::string(kSamplerFamily), matches};
}

// The answer must take every octet and no more.
KnownAnswer sampler_z_case(const JsonCase& test) {
  const SecretBytes octets = test.hex("octets");
  const SamplerZCase input{test.get<double>("mu"), test.get<double>("sigma"),
                           test.get<double>("sigmin"), Bytes(octets.begin(), octets.end())};
  if (const std::string misfit = sampler_z_misfit(input); !misfit.empty()) {
    throw InputError(join(test.name(), ": ", misfit));
  }
  const auto matches = [input, z = test.get<int64_t>("z")](Executor& executor) {
    const std::optional<SamplerZResult> result = sampler_z(executor, {input})[0];
    return result && result->z == z && result->octets_used == input.octets.size();
  };
  return {test.name(), std::string(kSamplerFamily), matches};
}

VectorFile read_case_list(simdjson::dom::array list) {
  VectorFile file;
  for (const simdjson::dom::element object : list) {
    const JsonCase test(object, join("case ", file.cases.size() + 1));
    if (test.has("stream")) {
      file.kind = "Trivium (eSTREAM)";
      file.cases.push_back(trivium_case(test));
    } else if (test.has("octets")) {
      file.kind = "SamplerZ (Falcon)";
      file.cases.push_back(sampler_z_case(test));
    } else {
      throw InputError(test.name() + " is neither a Trivium nor a SamplerZ vector");
    }
  }
  return file;
}

// simdjson would find it too, but only after indexing the whole text in several times its size.
void refuse_deep_nesting(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\') {
      ++i;
    } else if (text[i] == '"') {
      in_string = !in_string;
    } else if (!in_string && (text[i] == ']' || text[i] == '}')) {
      --depth;
    } else if (!in_string && (text[i] == '[' || text[i] == '{')) {
      JsonObjectParser::check_depth(++depth);
    }
  }
}

bool is_wycheproof(const JsonCase& root) {
  return root.has("testGroups") && (root.has("schema") || root.has("numberOfTests"));
}

}  // namespace

simdjson::dom::element parse_vectors(simdjson::dom::parser& parser, std::string_view text) {
  refuse_deep_nesting(text);
  simdjson::dom::element root;
  if (const simdjson::error_code error = parser.parse(text.data(), text.size()).get(root)) {
    throw InputError(join("it is not valid JSON (", simdjson::error_message(error), ")"));
  }
  return root;
}

std::optional<JsonCase> acvp_set_in(simdjson::dom::element root) {
  // ACVP's wire form is a list: its version, then the vector set.
  simdjson::dom::array list;
  if (root.get(list) == simdjson::SUCCESS && list.size() != 0) {
    const bool versioned = JsonCase(list.at(0), "").has("acvVersion");
    if (list.size() != (versioned ? 2 : 1)) return std::nullopt;
    root = list.at(list.size() - 1);
  }
  const JsonCase vector_set(root, "the vector set");
  if (!vector_set.has("testGroups") || is_wycheproof(vector_set)) return std::nullopt;
  return vector_set;
}

VectorFile read_json_vectors(simdjson::dom::element root) {
  if (root.is_array()) return read_case_list(root);
  const JsonCase file(root, "the file");
  return is_wycheproof(file) ? read_wycheproof_vectors(file) : VectorFile{};
}

}  // namespace pqaccel
