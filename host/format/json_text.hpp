#pragma once

#include <string>
#include <string_view>

namespace pqaccel {

// `text`, which must be UTF-8, as a JSON string with its quotes.
std::string json_string(std::string_view text);

}  // namespace pqaccel
