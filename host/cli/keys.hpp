#pragma once

#include "host/scheme/scheme.hpp"

namespace pqaccel::cli {

// The key in the file at `path`, which must be able to do `op`.
RawKey load_key(const std::string& path, Op op);

// Throws an InputError, which names the schemes that do, unless `scheme` has a KEM.
void require_kem(const Scheme& scheme);

// Says in one line, if so, that the scheme is research-grade.
void warn_if_research_grade(const Scheme& scheme);

}  // namespace pqaccel::cli
