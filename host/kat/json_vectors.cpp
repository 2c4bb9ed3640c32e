#include "host/kat/known_answers.hpp"
namespace pqaccel {
VectorFile read_json_vectors(std::string_view) { return {}; }
}  // namespace pqaccel
