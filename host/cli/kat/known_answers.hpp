// Files of test vectors from standards bodies and authors, as cases to run on a backend.
#pragma once

#include <functional>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "host/io/input.hpp"
#include "host/run/executor.hpp"

namespace pqaccel {

struct KnownAnswer {
  std::string name;
  std::string family;                      // an xclbin that can run it
  std::function<bool(Executor&)> matches;  // empty if the case is of a kind that we do not offer
};

struct VectorFile {
  std::string kind;  // "SHAKE128 (CAVP)"
  std::vector<KnownAnswer> cases;
  std::string name = {};  // of the file, or of both of a pair
};

constexpr size_t kMaxVectorFileBytes = size_t{32} << 20;

// Reads files one after another, and tells their kinds apart by content.
class VectorReader {
 public:
  VectorReader();
  ~VectorReader();

  // Gives nothing for an ACVP prompt or its expected results until the other has come too. A
  // damaged or unknown file, or one with no case, is an InputError.
  std::optional<VectorFile> read(Input& input);

  // A message for each file that still waits for its other half.
  std::vector<std::string> unpaired() const;

 private:
  struct Half;

  // Adds the other half's name to `name` if this completes a pair.
  std::optional<VectorFile> read_json(std::string_view text, std::string& name);

  std::list<Half> waiting_;
};

// A line of a response file. `name`, in lower case, is empty unless it is "name = value".
struct ResponseLine {
  size_t number;
  std::string_view text;
  std::string name;
  std::string_view value;
};

// These take text in UTF-8 with an LF after every line.
void for_each_response_line(std::string_view text,
                            const std::function<void(const ResponseLine&)>& take);
VectorFile read_cavp_vectors(std::string_view text);
VectorFile read_kem_responses(std::string_view text);

// The bytes of a hex field, or an InputError that names it.
SecretBytes hex_field(std::string_view name, std::string_view hex);

}  // namespace pqaccel
