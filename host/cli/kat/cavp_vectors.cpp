// NIST's CAVP response files for SHA-3 and SHAKE: "Name = value" lines, a case for each digest.
#include <map>

#include "host/base/text.hpp"
#include "host/cli/kat/known_answers.hpp"
#include "host/format/number.hpp"
#include "host/scheme/sponge.hpp"

namespace pqaccel {
namespace {

constexpr size_t kMaxDigestBytes = size_t{1} << 20;

struct CavpFunction {
  std::string_view name;
  Sponge sponge;
  size_t digest_bytes;  // 0: any
};

constexpr CavpFunction kCavpFunctions[] = {{"SHA3-224", {144, layout::kSha3Suffix}, 28},
                                           {"SHA3-256", kSha3With256Bits, 32},
                                           {"SHA3-384", {104, layout::kSha3Suffix}, 48},
                                           {"SHA3-512", kSha3With512Bits, 64},
                                           {"SHAKE128", kShake128, 0},
                                           {"SHAKE256", kShake256, 0}};

class CavpReader {
 public:
  VectorFile file;

  void read_line(const ResponseLine& line) {
    const auto& [number, text, name, value] = line;
    if (starts_with(text, "#")) return note_function(text);
    if (name.empty()) return;
    if (name == "l") note_function(join("SHA3-", value));
    if (name == "msg" && fields_.count("msg") != 0) throw InputError("the last Msg has no answer");
    if (name == "md" || name == "output") {
      add_case(hex_field("the answer", value), number);
    } else {
      fields_[name] = value;
    }
  }

  void finish() const {
    if (fields_.count("msg") + fields_.count("len") != 0) throw InputError("the file is cut short");
  }

 private:
  // Only the title says which SHAKE a file is for.
  void note_function(std::string_view text) {
    const std::string lower = lower_case(text);
    monte_carlo_ = monte_carlo_ || lower.find("monte") != std::string::npos;
    for (const CavpFunction& function : kCavpFunctions) {
      if (lower.find(lower_case(function.name)) == std::string::npos) continue;
      function_ = &function;
      file.kind = join(function.name, " (CAVP)");
    }
  }

  size_t bits_in(const std::string& name, size_t otherwise) const {
    const auto field = fields_.find(name);
    if (field == fields_.end()) return otherwise;
    const int64_t bits = parse_number(field->second).value_or(Number{}).integer.value_or(-1);
    if (bits < 0) throw InputError(join(excerpt(field->second), " is not a length"));
    return bits;
  }

  void add_case(const SecretBytes& answer, size_t line) {
    if (function_ == nullptr) throw InputError("no title above names a SHA-3 or SHAKE function");
    if (fields_.count("msg") == 0 && !monte_carlo_) throw InputError("this answer has no Msg");
    SecretBytes message = hex_field("Msg", fields_["msg"]);
    const size_t bits = bits_in("len", 8 * message.size());
    const size_t output_bits = function_->digest_bytes != 0
                                   ? 8 * function_->digest_bytes
                                   : bits_in("outputlen", 8 * answer.size());
    if (bits > 8 * message.size()) throw InputError("Msg is shorter than Len");
    if (output_bits == 0 || output_bits > 8 * kMaxDigestBytes) {
      throw InputError("an output must have from 1 byte to " + size_text(kMaxDigestBytes));
    }
    message.resize(bits / 8);  // an empty message is written 00
    fields_.erase("msg");
    fields_.erase("len");

    KnownAnswer& known = file.cases.emplace_back(KnownAnswer{join("line ", line), "tesla", {}});
    if (monte_carlo_ || bits % 8 != 0 || output_bits % 8 != 0) return;
    known.matches = [=, sponge = function_->sponge](Executor& executor) {
      return equal(hash_each(executor, sponge, {{{}, message}}, output_bits / 8), answer);
    };
  }

  const CavpFunction* function_ = nullptr;
  bool monte_carlo_ = false;
  std::map<std::string, std::string_view> fields_;
};

}  // namespace

VectorFile read_cavp_vectors(std::string_view text) {
  CavpReader reader;
  for_each_response_line(text, [&](const ResponseLine& line) {
    try {
      reader.read_line(line);
    } catch (const InputError& error) {
      throw InputError(join("line ", line.number, ": ", error.what()));
    }
  });
  reader.finish();
  return std::move(reader.file);
}

}  // namespace pqaccel
