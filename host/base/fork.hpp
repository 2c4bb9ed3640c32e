// What keeps a forked child from repeating its parent, or waiting for a thread that it lacks.
#pragma once

#include <cstdint>

namespace pqaccel {

// Differs from that of every process of which this one is a copy, even if an id is used again.
uint64_t process_mark();

// fork() waits until no other thread has one, so a child inherits none of the locks and half-made
// state inside. Its scope must be short, and wait for no other thread. Shields may nest.
class ForkShield {
 public:
  ForkShield();
  ~ForkShield();
  ForkShield(const ForkShield&) = delete;
  ForkShield& operator=(const ForkShield&) = delete;
};

}  // namespace pqaccel
