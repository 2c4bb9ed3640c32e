// Valgrind's Memcheck reports each branch and address that depends on undefined memory. Marking a
// secret as undefined turns that into a constant-time check of the shipped object code.
#pragma once

#include <functional>

#include "host/base/bytes.hpp"

namespace pqaccel::model::test {

void mark_secret(ByteView bytes);

// Whether any of the bytes depends on a secret. An output that does not was never really checked.
bool depends_on_secret(ByteView bytes);

// The number of times that `body` lets a secret steer a branch or an address.
unsigned count_leaks(const std::function<void()>& body);

// The same, with the model's calls of declassify ignored: the control for a rejection loop.
unsigned count_leaks_without_declassifying(const std::function<void()>& body);

}  // namespace pqaccel::model::test
