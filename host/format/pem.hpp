// Text between BEGIN and END lines: "Name: value" headers, then base64.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "host/base/bytes.hpp"

namespace pqaccel {

struct PemBlock {
  std::string label;
  std::vector<std::pair<std::string, std::string>> headers;
  SecretBytes body;

  // Empty if there is no such header. Letter case does not matter in the name.
  std::string header(std::string_view name) const;
};

SecretBytes write_pem(const PemBlock& block);

// Every block in `text`, which may have been through a mail: other text around the blocks, quoting
// marks, indentation, trailing spaces and any line ends are ignored. `name` is for messages.
std::vector<PemBlock> read_pem(ByteView text, const std::string& name);

}  // namespace pqaccel
