// A program that uses the module through OpenSSL alone. A call that fails throws OpenSSL's errors.
#pragma once

#include <openssl/async.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace pqaccel::testing {

using Bytes = std::vector<uint8_t>;
using Pkey = std::shared_ptr<EVP_PKEY>;

inline std::string take_errors() {
  std::string text;
  ERR_print_errors_cb(
      [](const char* line, size_t size, void* to) {
        static_cast<std::string*>(to)->append(line, size);
        return 1;
      },
      &text);
  return text;
}

inline void must(bool succeeded) {
  if (!succeeded) throw std::runtime_error("OpenSSL failed: " + take_errors());
}

// What `work` failed with; empty if it did not.
inline std::string failure_of(const std::function<void()>& work) {
  try {
    work();
    return "";
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

struct Encapsulation {
  Bytes sent, secret;
};

// A library context with these lines in the provider's section. It loads us before the default
// provider, and prefers us where both have an algorithm.
class Library {
 public:
  explicit Library(const std::string& settings = "") {
    const std::string text =
        "openssl_conf = start\n[start]\nproviders = providers\n"
        "[providers]\npqaccel = ours\ndefault = theirs\n[theirs]\nactivate = 1\n"
        "[ours]\nactivate = 1\nmodule = " PQACCEL_MODULE "\n" +
        settings + "\n";
    const int fd = memfd_create("openssl.cnf", 0);
    must(write(fd, text.data(), text.size()) == static_cast<ssize_t>(text.size()));
    const int loaded =
        OSSL_LIB_CTX_load_config(get(), ("/proc/self/fd/" + std::to_string(fd)).c_str());
    close(fd);
    must(loaded == 1 && OSSL_PROVIDER_available(get(), "pqaccel") == 1);
    must(EVP_set_default_properties(get(), "?provider=pqaccel") == 1);
  }

  OSSL_LIB_CTX* get() const { return context_.get(); }

  uint64_t counter(const char* name) const {
    uint64_t value = 0;
    OSSL_PARAM params[] = {OSSL_PARAM_construct_uint64(name, &value), OSSL_PARAM_END};
    OSSL_PROVIDER* provider = OSSL_PROVIDER_load(get(), "pqaccel");
    must(provider != nullptr && OSSL_PROVIDER_get_params(provider, params) == 1);
    OSSL_PROVIDER_unload(provider);
    return value;
  }

  Pkey generate(const char* algorithm) const {
    const Context context(EVP_PKEY_CTX_new_from_name(get(), algorithm, nullptr), EVP_PKEY_CTX_free);
    EVP_PKEY* key = nullptr;
    must(context && EVP_PKEY_keygen_init(context.get()) == 1 &&
         EVP_PKEY_generate(context.get(), &key) == 1);
    return {key, EVP_PKEY_free};
  }

  Pkey import(const char* algorithm, const Bytes& raw, bool secret = false) const {
    EVP_PKEY* key = (secret ? EVP_PKEY_new_raw_private_key_ex : EVP_PKEY_new_raw_public_key_ex)(
        get(), algorithm, nullptr, raw.data(), raw.size());
    must(key != nullptr);
    return {key, EVP_PKEY_free};
  }

  Encapsulation encapsulate(const Pkey& key, size_t room = 2000) const {
    const Context context = context_of(key);
    Encapsulation made{Bytes(room), Bytes(100)};
    size_t sent_size = made.sent.size(), secret_size = made.secret.size();
    must(EVP_PKEY_encapsulate_init(context.get(), nullptr) == 1 &&
         EVP_PKEY_encapsulate(context.get(), made.sent.data(), &sent_size, made.secret.data(),
                              &secret_size) == 1);
    made.sent.resize(sent_size);
    made.secret.resize(secret_size);
    return made;
  }

  Bytes decapsulate(const Pkey& key, const Bytes& sent) const {
    const Context context = context_of(key);
    Bytes secret(100);
    size_t size = secret.size();
    must(EVP_PKEY_decapsulate_init(context.get(), nullptr) == 1 &&
         EVP_PKEY_decapsulate(context.get(), secret.data(), &size, sent.data(), sent.size()) == 1);
    secret.resize(size);
    return secret;
  }

  using Digest = std::shared_ptr<EVP_MD_CTX>;
  Digest signer(const Pkey& key, const OSSL_PARAM* params = nullptr) const {
    Digest context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    must(EVP_DigestSignInit_ex(context.get(), nullptr, nullptr, get(), nullptr, key.get(),
                               params) == 1);
    return context;
  }

  Bytes sign(const Pkey& key, const Bytes& message, const OSSL_PARAM* params = nullptr) const {
    Bytes signature(EVP_PKEY_get_size(key.get()));
    size_t size = signature.size();
    must(EVP_DigestSign(signer(key, params).get(), signature.data(), &size, message.data(),
                        message.size()) == 1);
    return signature;
  }

  bool verify(const Pkey& key, const Bytes& message, const Bytes& signature,
              const OSSL_PARAM* params = nullptr) const {
    const Digest context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    must(EVP_DigestVerifyInit_ex(context.get(), nullptr, nullptr, get(), nullptr, key.get(),
                                 params) == 1);
    return EVP_DigestVerify(context.get(), signature.data(), signature.size(), message.data(),
                            message.size()) == 1;
  }

 private:
  using Context = std::shared_ptr<EVP_PKEY_CTX>;
  Context context_of(const Pkey& key) const {
    return {EVP_PKEY_CTX_new_from_pkey(get(), key.get(), nullptr), EVP_PKEY_CTX_free};
  }

  std::shared_ptr<OSSL_LIB_CTX> context_{OSSL_LIB_CTX_new(), OSSL_LIB_CTX_free};
};

inline Bytes part_of(const Pkey& key, const char* name) {
  Bytes bytes(5000);
  size_t size = 0;
  must(EVP_PKEY_get_octet_string_param(key.get(), name, bytes.data(), bytes.size(), &size) == 1);
  bytes.resize(size);
  return bytes;
}

// Runs work(0) to work(count - 1) as ASYNC jobs on this thread, as an event loop would. A paused
// job must be ready at once.
inline void run_as_jobs(size_t count, const std::function<void(size_t)>& work) {
  struct Job {
    std::function<void()> work;
    std::string failure;
    ASYNC_JOB* paused = nullptr;
    std::shared_ptr<ASYNC_WAIT_CTX> waiting{ASYNC_WAIT_CTX_new(), ASYNC_WAIT_CTX_free};
  };
  const auto step = [](Job* job) {
    const auto body = [](void* argument) {
      Job& self = **static_cast<Job**>(argument);
      self.failure = failure_of(self.work);
      return 1;
    };
    int result = 0;
    const int status =
        ASYNC_start_job(&job->paused, job->waiting.get(), &result, body, &job, sizeof(void*));
    must(status == ASYNC_PAUSE || status == ASYNC_FINISH);
    if (!job->failure.empty()) throw std::runtime_error(job->failure);
  };
  std::vector<Job> jobs(count);
  for (size_t i = 0; i < count; ++i) {
    jobs[i].work = [&work, i] { work(i); };
    step(&jobs[i]);
  }
  for (Job& job : jobs) {
    while (job.paused != nullptr) {
      pollfd ready{-1, POLLIN, 0};
      size_t descriptors = 0;
      must(ASYNC_WAIT_CTX_get_all_fds(job.waiting.get(), &ready.fd, &descriptors) == 1 &&
           descriptors == 1 && poll(&ready, 1, 0) == 1);
      step(&job);
    }
  }
}

}  // namespace pqaccel::testing
