#include "host/openssl/async_jobs.hpp"

#include <dlfcn.h>
#include <sys/eventfd.h>
#include <unistd.h>

namespace pqaccel::openssl {
namespace {

constexpr char kDescriptorKey[] = "pqaccel";  // OpenSSL compares its address

void close_descriptor(ASYNC_WAIT_CTX* /*context*/, const void* /*key*/, int fd, void* /*data*/) {
  close(fd);
}

}  // namespace

AsyncJobs::AsyncJobs(const void* core_function) {
  Dl_info info;
  if (dladdr(core_function, &info) == 0) return;
  void* library = dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) return;
  const auto find = [&](auto& function, const char* name) {
    function = reinterpret_cast<std::decay_t<decltype(function)>>(dlsym(library, name));
    return function != nullptr;
  };
  found_ = find(current_job_, "ASYNC_get_current_job") &&
           find(wait_context_, "ASYNC_get_wait_ctx") &&
           find(get_callback_, "ASYNC_WAIT_CTX_get_callback") &&
           find(get_fd_, "ASYNC_WAIT_CTX_get_fd") && find(set_fd_, "ASYNC_WAIT_CTX_set_wait_fd") &&
           find(pause_, "ASYNC_pause_job");
  dlclose(library);
}

ASYNC_WAIT_CTX* AsyncJobs::waiting() const {
  ASYNC_JOB* job = found_ ? current_job_() : nullptr;
  return job != nullptr ? wait_context_(job) : nullptr;
}

bool AsyncJobs::prepare_to_yield() const {
  ASYNC_WAIT_CTX* context = waiting();
  if (context == nullptr) return false;
  // A program that asks for a callback may resume the job from it, before the job has paused.
  ASYNC_callback_fn callback = nullptr;
  void* data = nullptr;
  if (get_callback_(context, &callback, &data) == 1) return false;
  int fd = -1;
  if (get_fd_(context, kDescriptorKey, &fd, &data) == 1) return eventfd_write(fd, 1) == 0;
  fd = eventfd(1, EFD_CLOEXEC | EFD_NONBLOCK);
  if (fd < 0) return false;
  if (set_fd_(context, kDescriptorKey, fd, nullptr, close_descriptor) == 1) return true;
  close(fd);
  return false;
}

void AsyncJobs::yield() const {
  pause_();
  int fd = -1;
  void* data = nullptr;
  eventfd_t count = 0;
  if (get_fd_(waiting(), kDescriptorKey, &fd, &data) == 1) eventfd_read(fd, &count);
}

}  // namespace pqaccel::openssl
