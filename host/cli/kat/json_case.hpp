#pragma once

#include <simdjson.h>

#include "host/base/text.hpp"
#include "host/cli/kat/known_answers.hpp"

namespace pqaccel {

// An object in a vector file. A field that is missing or of the wrong type is an InputError.
class JsonCase {
 public:
  // A field that the object lacks is looked for in `parent`, which must outlive it.
  JsonCase(simdjson::dom::element object, std::string name, const JsonCase* parent = nullptr)
      : object_(object), name_(std::move(name)), parent_(parent) {}

  const std::string& name() const { return name_; }

  bool has(std::string_view field) const { return find(field).error() == simdjson::SUCCESS; }

  template <typename Value>
  Value get(std::string_view field) const {
    Value value{};
    if (find(field).get(value) == simdjson::SUCCESS) return value;
    throw InputError(join(name_, ": ", field, has(field) ? " has the wrong type" : " is missing"));
  }

  std::string_view text(std::string_view field) const { return get<std::string_view>(field); }
  simdjson::dom::array list(std::string_view field) const {
    return get<simdjson::dom::array>(field);
  }
  SecretBytes hex(std::string_view field) const {
    return hex_field(join(name_, ": ", field), text(field));
  }

  SecretBytes hex(std::string_view field, size_t bytes) const {
    SecretBytes value = hex(field);
    if (value.size() == bytes) return value;
    throw InputError(join(name_, ": ", field, " has ", value.size(), " bytes, not ", bytes));
  }

 private:
  simdjson::simdjson_result<simdjson::dom::element> find(std::string_view field) const {
    const bool own = object_[field].error() == simdjson::SUCCESS;
    return own || parent_ == nullptr ? object_[field] : parent_->find(field);
  }

  simdjson::dom::element object_;
  std::string name_;
  const JsonCase* parent_;
};

inline std::string test_name(simdjson::dom::element test) {
  return join("tcId ", JsonCase(test, "a test").get<int64_t>("tcId"));
}

// NIST gives a vector set whole, and also as a prompt and its expected results in two files.
enum class AcvpPart { kWhole, kPrompt, kResults };
AcvpPart acvp_part(const JsonCase& vector_set);

// Whether the two agree in each identifying field that both have.
bool same_acvp_set(const JsonCase& one, const JsonCase& other);

// Without `expected_results`, the set is whole.
VectorFile read_acvp_vectors(const JsonCase& vector_set, const JsonCase* expected_results);

VectorFile read_wycheproof_vectors(const JsonCase& root);

// The root of a file's text, which lasts as long as the parser does.
simdjson::dom::element parse_vectors(simdjson::dom::parser& parser, std::string_view text);

// The ACVP vector set in a file, if it has one.
std::optional<JsonCase> acvp_set_in(simdjson::dom::element root);

// Any other file in JSON.
VectorFile read_json_vectors(simdjson::dom::element root);

}  // namespace pqaccel
