// Response files for ML-KEM: "name = hex" lines, with "count = N" before each case.
#include <map>

#include "host/base/text.hpp"
#include "host/cli/kat/known_answers.hpp"
#include "host/cli/kat/scheme_trials.hpp"

namespace pqaccel {
namespace {

class KemResponse {
 public:
  explicit KemResponse(size_t line) : name_(join("line ", line)) {}

  void add(const std::string& field, std::string_view value) {
    if (!fields_.emplace(field, value).second) {
      throw InputError(join(name_, ": this case has ", excerpt(field), " twice"));
    }
  }

  // Without d, z and msg, as where they come from a generator's seed, it only decapsulates.
  KnownAnswer known_answer() const {
    if (has("sm")) {
      throw InputError(
          "it is a response file of signatures, which does not say what form of message was "
          "signed; use ACVP's or Wycheproof's files for ML-DSA");
    }
    const Scheme& scheme = scheme_by_key_length();
    Trial decaps{Op::kDecaps};
    Item& item = decaps.item;
    item[Field::kPublicKey] = hex("pk");
    item[Field::kSecretKey] = hex("sk");
    item[Field::kCiphertext] = hex("ct");
    item[Field::kSharedSecret] = hex("ss");
    std::vector<Trial> trials = {decaps};
    if (has("msg")) trials.emplace_back(Trial{Op::kEncaps, item}).set_coins(seed("msg"));
    if (has("ct_n") || has("ss_n")) {
      trials.push_back(decaps);
      trials.back().item[Field::kCiphertext] = hex("ct_n");
      trials.back().item[Field::kSharedSecret] = hex("ss_n");
    }
    SecretBytes key_seed;
    if (has("d") || has("z")) {
      for (const char* half : {"d", "z"}) append(key_seed, seed(half));
    }
    const auto matches = [&scheme, trials, key_seed](Executor& executor) {
      const ByteView pk = trials[0].item[Field::kPublicKey], sk = trials[0].item[Field::kSecretKey];
      const Outcome keys = key_seed.empty() ? has_public_key(executor, scheme, sk, pk)
                                            : generates(executor, scheme, key_seed, pk, sk);
      return keys == Outcome::kRight &&
             std::all_of(trials.begin(), trials.end(), [&](const Trial& trial) {
               return trial.run(executor, scheme) == Outcome::kRight;
             });
    };
    return {name_, scheme.info().family, matches};
  }

 private:
  bool has(const std::string& field) const { return fields_.count(field) != 0; }

  SecretBytes hex(const std::string& field) const {
    if (!has(field)) throw InputError(join(name_, ": ", field, " is missing"));
    return hex_field(join(name_, ": ", field), fields_.at(field));
  }

  SecretBytes seed(const std::string& field) const {
    SecretBytes bytes = hex(field);
    if (bytes.size() == 32) return bytes;
    throw InputError(join(name_, ": ", field, " has ", bytes.size(), " bytes, not 32"));
  }

  const Scheme& scheme_by_key_length() const {
    const size_t bytes = hex("pk").size();
    for (const auto& scheme : all_schemes()) {
      const SchemeInfo& info = scheme->info();
      if (info.standard && scheme->offers(Op::kEncaps) && info.public_key_bytes == bytes) {
        return *scheme;
      }
    }
    throw InputError(join(name_, ": pk has ", bytes, " bytes, which no set of ML-KEM has"));
  }

  std::string name_;
  std::map<std::string, std::string_view> fields_;
};

}  // namespace

VectorFile read_kem_responses(std::string_view text) {
  VectorFile file{"ML-KEM (response file)", {}};
  std::optional<KemResponse> open;
  for_each_response_line(text, [&](const ResponseLine& line) {
    if (line.name == "count") {
      if (open) file.cases.push_back(open->known_answer());
      open.emplace(line.number);
    } else if (!line.name.empty()) {
      if (!open) throw InputError(join("line ", line.number, ": no count comes before it"));
      open->add(line.name, line.value);
    }
  });
  if (open) file.cases.push_back(open->known_answer());
  return file;
}

}  // namespace pqaccel
