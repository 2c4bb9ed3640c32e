// What code on secrets needs from outside its vector unit.
#pragma once

#include <cstddef>

namespace pqaccel::model {

// Marks bytes derived from a secret as fit to steer branches and addresses. It does nothing, except
// in the constant-time test. Every call is a leak that the scheme's page must list.
void declassify(const void* data, size_t bytes);

// Zeroes the 8 KiB of stack below the caller, where a routine that has just returned left its
// spilled registers. Larger scratch belongs in a Scratch.
void wipe_stack();

// Aligned to 64 bytes.
void* allocate_scratch(size_t bytes);
void wipe_and_free_scratch(void* scratch, size_t bytes);

}  // namespace pqaccel::model
