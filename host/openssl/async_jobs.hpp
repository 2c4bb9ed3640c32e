// OpenSSL's ASYNC jobs, which the provider interface does not reach.
#pragma once

#include <openssl/async.h>

namespace pqaccel::openssl {

class AsyncJobs {
 public:
  // `core_function` is any address in the program's libcrypto, whose jobs these are. If that is
  // linked statically and exports nothing, jobs are treated as plain threads.
  explicit AsyncJobs(const void* core_function);

  // Whether the caller is a job that can pause. If so, its descriptor is now readable, so the
  // program resumes it as soon as its other jobs have had their turn.
  bool prepare_to_yield() const;
  void yield() const;

 private:
  ASYNC_WAIT_CTX* waiting() const;

  decltype(&ASYNC_get_current_job) current_job_ = nullptr;
  decltype(&ASYNC_get_wait_ctx) wait_context_ = nullptr;
  decltype(&ASYNC_WAIT_CTX_get_callback) get_callback_ = nullptr;
  decltype(&ASYNC_WAIT_CTX_get_fd) get_fd_ = nullptr;
  decltype(&ASYNC_WAIT_CTX_set_wait_fd) set_fd_ = nullptr;
  decltype(&ASYNC_pause_job) pause_ = nullptr;
  bool found_ = false;
};

}  // namespace pqaccel::openssl
