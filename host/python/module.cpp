#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "host/base/install_tree.hpp"
#include "host/base/interrupt.hpp"
#include "host/base/text.hpp"
#include "host/model/samplers/keystream_routines.hpp"
#include "host/python/bindings.hpp"
#include "host/run/options.hpp"

namespace pqaccel::python {
namespace {

// Taking the GIL can cost a whole switch interval of 5 ms.
constexpr std::chrono::milliseconds kSignalInterval{50};

void open_session(OpenSession* self, const std::string& backend, const std::string& api,
                  const nb::bytes& xclbin, std::vector<unsigned> devices, unsigned threads,
                  bool check, double timeout) {
  Options options;
  options.backend = backend_named(backend);
  options.api = api_named(api);
  options.xclbin = view_of(xclbin).text();
  options.devices = std::move(devices);
  options.threads = threads;
  options.check = check;
  options.timeout_seconds = timeout;
  check_options(options);
  (new (self) OpenSession)->session.emplace(options);
}

void set_seed(OpenSession& self, const std::optional<nb::bytes>& bytes) {
  if (!bytes) return self.get().set_seed(nullptr);
  if (bytes->size() != sizeof(Seed)) {
    throw InputError(join("a seed has ", sizeof(Seed), " bytes, not ", bytes->size()));
  }
  Wiped<Seed> seed;
  std::memcpy(seed.data(), bytes->c_str(), sizeof(Seed));
  self.get().set_seed(&seed);
}

nb::bytes aes_ctr(const nb::bytes& key, const nb::bytes& iv, const nb::bytes& data) {
  if (key.size() != 32 || iv.size() != 16 || data.size() > INT32_MAX) {
    throw InputError("AES-256-CTR takes a key of 32 bytes, an IV of 16 and less than 2 GiB");
  }
  const ByteView in = view_of(data);
  SecretBytes out(in.size());
  model::library_aes_ctr(view_of(key).data(), iv.c_str(), out.data(), out.size());
  std::transform(in.begin(), in.end(), out.begin(), out.begin(), std::bit_xor<uint8_t>());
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

void translate_input_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
  }
}

}  // namespace

Session& OpenSession::get() {
  if (!session) throw InputError("this accelerator is closed");
  return *session;
}

void without_gil(const std::function<void()>& work) {
  using Clock = std::chrono::steady_clock;
  const bool hears_signals = gettid() == getpid();
  const CancellationPoint point([&, checked = Clock::now()]() mutable {
    if (!hears_signals || Clock::now() - checked < kSignalInterval) return;
    const nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    checked = Clock::now();
  });
  const ReleasedGil released;
  work();
}

}  // namespace pqaccel::python

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's signature
  using namespace pqaccel;
  using namespace pqaccel::python;
  nb::set_leak_warnings(false);  // a user's global may outlive the module
  nb::register_exception_translator(translate_input_error);
  const nb::exception<DeviceError> device_error(module, "DeviceError", PyExc_RuntimeError);
  device_error.attr("__module__") = "pqaccel";
  device_error.attr("__doc__") = "A device failure, or a result that differs from the model.";

  module.attr("__version__") = PQACCEL_VERSION;
  module.def("install_root", [] { return python_bytes(install_root().native()); });
  module.def("aes_ctr", aes_ctr);
  bind_keys(module);

  nb::class_<OpenSession> session(module, "Session");
  session.def("__init__", open_session, nb::arg("backend"), nb::arg("api"), nb::arg("xclbin"),
              nb::arg("devices"), nb::arg("threads"), nb::arg("check"), nb::arg("timeout"));
  session.def("set_seed", set_seed, nb::arg("seed").none());
  session.def("close", [](OpenSession& self) { without_gil([&] { self.session.reset(); }); });
  bind_batches(module, session);
  bind_arrays(module, session);
}
