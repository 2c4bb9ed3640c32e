// One line of a batch: JSON to an item, and the finished item back to JSON.
#pragma once

#include "host/format/json_object.hpp"
#include "host/scheme/item.hpp"

namespace pqaccel {

class LineCodec {
 public:
  // A member that goes from an input line to its output line.
  struct Passed {
    std::string_view text;
    std::optional<size_t> hex_digits;  // if it is one of our fields, in valid hex
  };

  // Without `has_key`, each line brings the key that the operation takes.
  LineCodec(const OpShape& shape, bool has_key);

  // Fills the item's inputs, or its error, and adds to `passed`, which points into `line`.
  // The line must be padded as JsonObjectParser says.
  void read(std::string_view line, Item& item, std::vector<Passed>& passed);

  void write(const Item& item, const std::vector<Passed>& passed, SecretBytes& out) const;

 private:
  using Member = JsonObjectParser::Member;

  void read_member(const Member& member, Item& item, std::vector<Passed>& passed);
  bool is_repeated(std::string_view name) const;

  const OpShape& shape_;
  std::vector<Field> inputs_;
  JsonObjectParser parser_;
  std::vector<std::string_view> sorted_names_;
  SecretBytes scratch_;
};

}  // namespace pqaccel
