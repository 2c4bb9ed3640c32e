// Who may use an output. Both return false, with errno set, if they fail.
#pragma once

#include <string>

namespace pqaccel {

// Takes from an open file each permission that the file at `replaced`, if any, does not give.
bool narrow_to_replaced(int descriptor, const std::string& replaced);

// Closes to all but its owner an empty file of ours, as a shell's `>` leaves it. Anything else is
// in use already, and keeps its permissions.
bool make_private_if_empty(int descriptor);

}  // namespace pqaccel
