#include "host/base/interrupt.hpp"

#include <sys/eventfd.h>

#include <atomic>

namespace pqaccel {
namespace {

std::atomic<bool> requested{false};
std::atomic<int> descriptor{-1};

}  // namespace

void request_interrupt() {
  requested = true;
  if (descriptor >= 0) eventfd_write(descriptor, 1);
}

void throw_if_interrupted() {
  if (requested) throw Interrupted();
}

int interrupt_descriptor() {
  static const int created = [] {
    descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (requested) request_interrupt();
    return descriptor.load();
  }();
  return created;
}

}  // namespace pqaccel
