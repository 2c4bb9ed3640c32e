// A process-wide request to stop, so that Ctrl-C unwinds: files are removed and secrets wiped.
#pragma once

#include "pqaccel/error.hpp"

namespace pqaccel {

class Interrupted : public Error {
 public:
  Interrupted() : Error("interrupted") {}
};

// Safe in a signal handler.
void request_interrupt();

// Long loops and waits call this at least every 100 ms.
void throw_if_interrupted();

// Becomes readable once an interrupt is requested, for waits that must cost no CPU.
int interrupt_descriptor();

}  // namespace pqaccel
