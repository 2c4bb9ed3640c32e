#include "host/cli/command.hpp"

#include <cstdio>

#include "host/base/text.hpp"
#include "host/format/number.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel::cli {

void tell(const std::string& message) { std::fprintf(stderr, "pqaccel: %s\n", message.c_str()); }

int64_t integer_option(const std::string& name, const std::string& text, int64_t least,
                       int64_t most) {
  const std::optional<int64_t> value = parse_number(trimmed(text)).value_or(Number{}).integer;
  if (!value || *value < least || *value > most) {
    throw InputError(
        join(name, " must be an integer from ", least, " to ", most, ", not ", excerpt(text)));
  }
  return *value;
}

}  // namespace pqaccel::cli
