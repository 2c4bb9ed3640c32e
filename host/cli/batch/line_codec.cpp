#include "host/cli/batch/line_codec.hpp"

#include "host/base/text.hpp"
#include "host/format/hex.hpp"
#include "host/format/json_text.hpp"

namespace pqaccel {
namespace {

using namespace std::string_view_literals;

std::optional<Field> field_named(std::string_view name) {
  for (size_t i = 0; i < kFieldCount; ++i) {
    if (name_of(static_cast<Field>(i)) == name) return static_cast<Field>(i);
  }
  return std::nullopt;
}

// One spelling for pre_hash, --pre-hash and preHash.
std::string bare_name(std::string_view name) {
  std::string bare = lower_case(name);
  const auto is_joint = [](char c) { return c == '-' || c == '_' || c == ' '; };
  bare.erase(std::remove_if(bare.begin(), bare.end(), is_joint), bare.end());
  return bare;
}

bool holds(const std::vector<Field>& fields, std::optional<Field> field) {
  return std::find(fields.begin(), fields.end(), field) != fields.end();
}

void fail(Item& item, std::string cause) {
  if (item.error.empty()) item.error = std::move(cause);
}

const char* decode_value(std::string_view value, SecretBytes& bytes) {
  if (!starts_with(value, "\"")) return "must be a string of hex digits";
  return decode_hex(value.substr(1, value.size() - 2), bytes);
}

// Drops any 0x. Setting bit 5 lowers A to F and leaves the other digits alone.
void append_in_lower_case(SecretBytes& out, std::string_view member, size_t digits) {
  append(out, member.substr(0, member.find(':') + 1));
  out.push_back('"');
  const size_t start = out.size();
  append(out, member.substr(member.size() - 1 - digits, digits + 1));
  uint8_t* text = out.data() + start;
  for (size_t i = 0; i < digits; ++i) text[i] |= 0x20;
}

}  // namespace

LineCodec::LineCodec(const OpShape& shape, bool has_key, const LineRules& rules)
    : shape_(shape), inputs_(shape.inputs), no_context_(rules.no_context) {
  if (shape.key && !has_key) inputs_.push_back(*shape.key);
  for (const std::string& option : rules.options) {
    refused_[bare_name(option)] =
        starts_with(option, "--context")
            ? "is not read; a line's own context goes in the field context, in hex"
            : join("cannot be set by a line; give ", option, " to the batch, or rename the field");
  }
  refused_["coins"] = "cannot be set by a line; give --seed to the batch, or rename the field";
  for (const Field field : {Field::kSecretKey, Field::kMessage}) {
    if (is_secret(field)) secret_names_.push_back(bare_name(name_of(field)));
  }
}

// Of the inputs, which an answer must not repeat.
bool LineCodec::is_secret(Field field) const {
  return field == Field::kSecretKey || (field == Field::kMessage && shape_.op == Op::kEncrypt);
}

// Whether a member that is none of our fields passes through. It may fail the item.
bool LineCodec::admits_other(std::string_view name, Item& item) const {
  const std::string bare = bare_name(name);
  if (const auto refusal = refused_.find(bare); refusal != refused_.end()) {
    fail(item, join("the field ", excerpt(name), " ", refusal->second));
    return false;
  }
  return name != "valid" && name != "error" &&
         std::find(secret_names_.begin(), secret_names_.end(), bare) == secret_names_.end();
}

bool LineCodec::is_repeated(std::string_view name) const {
  const auto [first, last] = std::equal_range(sorted_names_.begin(), sorted_names_.end(), name);
  return last - first > 1;
}

void LineCodec::read(std::string_view line, Item& item, std::vector<Passed>& passed) {
  const std::vector<Member>* members = nullptr;
  try {
    members = &parser_.parse(line);
  } catch (const InputError& error) {
    return fail(item, error.what());
  }
  sorted_names_.clear();
  for (const Member& member : *members) sorted_names_.push_back(member.name);
  std::sort(sorted_names_.begin(), sorted_names_.end());

  for (const Member& member : *members) read_member(member, item, passed);
  for (const Field field : inputs_) {
    if (!std::binary_search(sorted_names_.begin(), sorted_names_.end(), name_of(field))) {
      fail(item, join(name_of(field), " is missing",
                      field == shape_.key ? "; give it in each line, or use --key" : ""));
    }
  }
}

void LineCodec::read_member(const Member& member, Item& item, std::vector<Passed>& passed) {
  if (is_repeated(member.name)) {
    return fail(item, join("the field ", excerpt(member.name), " is repeated"));
  }
  const std::optional<Field> field = field_named(member.name);
  if (!field) {
    if (admits_other(member.name, item)) passed.push_back({member.whole, std::nullopt});
    return;
  }
  const bool is_input = holds(inputs_, field) || field == Field::kContext;
  if (field == Field::kContext && !no_context_.empty()) fail(item, no_context_);
  if (field == shape_.key && !is_input) {
    fail(item, join(member.name, " is given both in the line and by --key; use one of them"));
  }
  SecretBytes& bytes = is_input ? item[*field] : scratch_;
  const char* problem = decode_value(member.value, bytes);
  if (problem != nullptr && is_input) fail(item, join(member.name, " ", problem));
  if (is_secret(*field) || holds(shape_.outputs, field)) return;
  passed.push_back(
      {member.whole, problem == nullptr ? std::optional(2 * bytes.size()) : std::nullopt});
}

void LineCodec::write(const Item& item, const std::vector<Passed>& passed, SecretBytes& out) const {
  char separator = '{';
  const auto start_member = [&](std::string_view name) {
    out.push_back(std::exchange(separator, ','));
    if (name.empty()) return;
    for (const std::string_view part : {"\""sv, name, "\":"sv}) append(out, part);
  };
  for (const Passed& member : passed) {
    start_member({});
    if (member.hex_digits) {
      append_in_lower_case(out, member.text, *member.hex_digits);
    } else {
      append(out, member.text);
    }
  }
  if (shape_.op == Op::kVerify) {
    start_member("valid");
    append(out, item.valid && item.error.empty() ? "true"sv : "false"sv);
  }
  if (item.error.empty()) {
    for (const Field field : shape_.outputs) {
      start_member(name_of(field));
      out.push_back('"');
      append_hex(out, item[field]);
      out.push_back('"');
    }
  } else {
    start_member("error");
    append(out, json_string(item.error));
  }
  append(out, "}\n"sv);
}

}  // namespace pqaccel
