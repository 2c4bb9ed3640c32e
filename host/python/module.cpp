#include <nanobind/stl/vector.h>
#include <openssl/evp.h>
#include <unistd.h>

#include <chrono>

#include "host/base/bytes.hpp"
#include "host/base/install_tree.hpp"
#include "host/base/interrupt.hpp"
#include "host/base/text.hpp"
#include "host/python/bindings.hpp"

namespace pqaccel::python {
namespace {

// Taking the GIL can cost a whole switch interval of 5 ms.
constexpr std::chrono::milliseconds kSignalInterval{50};

void open_session(OpenSession* self, const std::string& backend, const std::string& api,
                  const nb::bytes& xclbin, std::vector<unsigned> devices, unsigned threads,
                  bool check, double timeout, const nb::callable& on_warning,
                  bool repeat_warnings) {
  Options options;
  options.backend = backend_named(backend);
  options.api = api_named(api);
  options.xclbin = view_of(xclbin).text();
  options.devices = std::move(devices);
  options.threads = threads;
  options.check = check;
  options.timeout_seconds = timeout;
  options.repeat_warnings = repeat_warnings;
  options.on_warning = [handler = nb::handle(on_warning)](const std::string& line) {
    const nb::gil_scoped_acquire gil;
    handler(line);
  };
  new (self) OpenSession{on_warning, Accelerator(options)};
}

void resume(OpenSession& self, const std::optional<nb::bytes>& bytes, uint64_t number) {
  if (!bytes) return self.get().resume(nullptr, number);
  if (bytes->size() != sizeof(Seed)) {
    throw InputError(join("a seed has ", sizeof(Seed), " bytes, not ", bytes->size()));
  }
  Wiped<Seed> seed;
  std::memcpy(seed.data(), bytes->c_str(), sizeof(Seed));
  self.get().resume(&seed, number);
}

nb::bytes aes_ctr(const nb::bytes& key, const nb::bytes& iv, const nb::bytes& data) {
  if (key.size() != 32 || iv.size() != 16 || data.size() > INT32_MAX) {
    throw InputError("AES-256-CTR takes a key of 32 bytes, an IV of 16 and less than 2 GiB");
  }
  const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> cipher(EVP_CIPHER_CTX_new(),
                                                                          EVP_CIPHER_CTX_free);
  SecretBytes out(data.size());
  int size = static_cast<int>(data.size());
  if (!cipher ||
      EVP_EncryptInit(cipher.get(), EVP_aes_256_ctr(), view_of(key).data(), view_of(iv).data()) !=
          1 ||
      EVP_EncryptUpdate(cipher.get(), out.data(), &size, view_of(data).data(), size) != 1) {
    throw std::runtime_error("OpenSSL could not run AES-256-CTR");
  }
  return python_bytes(out);
}

class ReleasedGil {
 public:
  ReleasedGil() = default;
  ReleasedGil(const ReleasedGil&) = delete;
  ReleasedGil& operator=(const ReleasedGil&) = delete;

  // Before 3.14, Python unwinds a daemon thread that asks for the GIL during exit. That would abort
  // the process here, so the thread waits for the end, as in later releases.
  ~ReleasedGil() {
    try {
      PyEval_RestoreThread(thread_);
    } catch (...) {
      while (true) pause();
    }
  }

 private:
  PyThreadState* thread_ = PyEval_SaveThread();
};

// As the class of that name in pqaccel._errors.
void raise(const char* name, const Error& error) {
  const nb::object type = nb::module_::import_("pqaccel._errors").attr(name);
  const nb::object raised = type(printable(error.what()));
  raised.attr("item") = error.item();
  raised.attr("cause") = printable(error.cause());
  PyErr_SetObject(type.ptr(), raised.ptr());
}

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const FileError& error) {
    PyErr_SetString(PyExc_OSError, error.what());
  } catch (const InputError& error) {
    raise("InputError", error);
  } catch (const DecryptionFailure& error) {
    raise("DecryptionFailure", error);
  } catch (const DeviceError& error) {
    raise("DeviceError", error);
  }
}

}  // namespace

Accelerator& OpenSession::get() {
  if (!accelerator) throw InputError("this accelerator is closed");
  return *accelerator;
}

void without_gil(const std::function<void()>& work) {
  using Clock = std::chrono::steady_clock;
  const CancellationPoint point([checked = Clock::now()]() mutable {
    if (Clock::now() - checked < kSignalInterval) return;
    checked = Clock::now();
    if (gettid() != getpid()) return;
    const nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  });
  const ReleasedGil released;
  work();
}

}  // namespace pqaccel::python

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's signature
  using namespace pqaccel;
  using namespace pqaccel::python;
  nb::set_leak_warnings(false);  // a user's global may outlive the module
  nb::register_exception_translator(translate_error);

  module.attr("__version__") = PQACCEL_VERSION;
  module.def("install_root", [] { return python_bytes(install_root().native()); });
  module.def("printable", [](const nb::bytes& text) { return printable(view_of(text).text()); });
  module.def("aes_ctr", aes_ctr);
  bind_keys(module);

  nb::class_<OpenSession> session(module, "Session");
  session.def("__init__", open_session);
  session.def("resume", resume, nb::arg().none(), nb::arg());
  session.def("take_numbers",
              [](OpenSession& self, uint64_t count) { return self.get().take_numbers(count); });
  session.def("close", [](OpenSession& self) { without_gil([&] { self.accelerator.reset(); }); });
  bind_batches(module, session);
  bind_arrays(module, session);
}
