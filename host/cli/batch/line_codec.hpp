// One line of a batch: JSON to an item, and the finished item back to JSON.
#pragma once

#include <map>

#include "host/base/bytes.hpp"
#include "host/format/json_object.hpp"
#include "pqaccel/batch.hpp"

namespace pqaccel {

// What a line may not set for itself. Ignoring such a field would pass for obeying it.
struct LineRules {
  std::vector<std::string> options;  // the batch's, such as "--pre-hash"
  std::string no_context;            // why a line may not have a context; empty if it may
};

class LineCodec {
 public:
  // A member that goes from an input line to its output line.
  struct Passed {
    std::string_view text;
    std::optional<size_t> hex_digits;  // if it is one of our fields, in valid hex
  };

  // Without `has_key`, each line brings the key that the operation takes.
  LineCodec(const OpShape& shape, bool has_key, const LineRules& rules = {});

  // Fills the item's inputs, or its error, and adds to `passed`, which points into `line`.
  // The line must be padded as JsonObjectParser says.
  void read(std::string_view line, Item& item, std::vector<Passed>& passed);

  void write(const Item& item, const std::vector<Passed>& passed, SecretBytes& out) const;

 private:
  using Member = JsonObjectParser::Member;

  void read_member(const Member& member, Item& item, std::vector<Passed>& passed);
  bool admits_other(std::string_view name, Item& item) const;
  bool is_secret(Field field) const;
  bool is_repeated(std::string_view name) const;

  const OpShape& shape_;
  std::vector<Field> inputs_;
  std::string no_context_;
  std::map<std::string, std::string> refused_;  // the cause, by the bare name of the field
  std::vector<std::string> secret_names_;       // bare too
  JsonObjectParser parser_;
  std::vector<std::string_view> sorted_names_;
  SecretBytes scratch_;
};

}  // namespace pqaccel
