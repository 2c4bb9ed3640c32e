// Keys that were saved as their scheme encodes them, with nothing to say which scheme that is.
#pragma once

#include "host/scheme/scheme.hpp"

namespace pqaccel {

// Whether these bytes are as long as a key of `scheme`, or if that is null of a standard scheme,
// and are not a container that happens to be so.
bool is_bare_key(ByteView bytes, const Scheme* scheme);

// Without `scheme`, the length must tell: a seed's does not.
RawKey read_bare_key(ByteView bytes, const Scheme* scheme);

// Why a file of so many bytes, in no container, gave no key.
InputError no_bare_key(size_t bytes, const Scheme* scheme);

}  // namespace pqaccel
