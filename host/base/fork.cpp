#include "host/base/fork.hpp"

#include <pthread.h>
#include <unistd.h>

namespace pqaccel {
namespace {

// It prefers the writer, or busy threads would put a fork off for ever.
pthread_rwlock_t fork_gate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
thread_local unsigned shields_held = 0;
uint64_t fork_depth = 0;

void before_fork() {
  if (shields_held == 0) pthread_rwlock_wrlock(&fork_gate);
}

void in_parent() {
  if (shields_held == 0) pthread_rwlock_unlock(&fork_gate);
}

void in_child() {
  ++fork_depth;
  fork_gate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
  if (shields_held != 0) pthread_rwlock_rdlock(&fork_gate);
}

[[gnu::constructor]] void watch_forks() { pthread_atfork(before_fork, in_parent, in_child); }

}  // namespace

uint64_t process_mark() { return fork_depth << 32 | static_cast<uint32_t>(getpid()); }

ForkShield::ForkShield() {
  if (shields_held++ == 0) pthread_rwlock_rdlock(&fork_gate);
}

ForkShield::~ForkShield() {
  if (--shields_held == 0) pthread_rwlock_unlock(&fork_gate);
}

}  // namespace pqaccel
