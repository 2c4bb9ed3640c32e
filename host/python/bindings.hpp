// The parts of pqaccel._native, which scripts/pqaccel/_native.pyi describes. The package's Python
// checks types and shapes, and lets one thread at a time into a session.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include "pqaccel/batch.hpp"
#include "pqaccel/pqaccel.hpp"

namespace pqaccel::python {

namespace nb = nanobind;

// Empty once closed.
struct OpenSession {
  nb::object on_warning;
  std::optional<Accelerator> accelerator;

  Accelerator& get();
};

// Runs `work` without the GIL. On the main thread, a signal handler that raises ends it.
void without_gil(const std::function<void()>& work);

inline ByteView view_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }
inline nb::bytes python_bytes(ByteView bytes) { return nb::bytes(bytes.data(), bytes.size()); }
inline std::filesystem::path path_of(const nb::bytes& bytes) { return view_of(bytes).text(); }

void bind_keys(nb::module_& module);
void bind_batches(nb::module_& module, nb::class_<OpenSession>& session);
void bind_arrays(nb::module_& module, nb::class_<OpenSession>& session);

}  // namespace pqaccel::python
