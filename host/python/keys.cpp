#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>

#include "host/api/batch.hpp"
#include "host/base/text.hpp"
#include "host/io/output.hpp"
#include "host/python/bindings.hpp"
#include "host/scheme/key_file.hpp"

namespace pqaccel::python {
namespace {

bool is_secret_key(const RawKey& key) { return key.kind == Field::kSecretKey; }
Field key_kind(bool secret) { return secret ? Field::kSecretKey : Field::kPublicKey; }

using GivenPassphrase = std::optional<nb::bytes>;

std::optional<SecretBytes> copy_of(const GivenPassphrase& passphrase) {
  return passphrase ? std::optional(secret_copy(view_of(*passphrase))) : std::nullopt;
}

// These two let other threads run, since a passphrase is slow by design.
RawKey parsed_key(const nb::bytes& file, const nb::bytes& name, const GivenPassphrase& given) {
  const ByteView contents = view_of(file), shown = view_of(name);
  std::optional<SecretBytes> passphrase = copy_of(given);
  const nb::gil_scoped_release unlocked;
  return parse_key(contents, printable(shown.text()), std::move(passphrase));
}

SecretBytes file_of_key(const RawKey& key, const GivenPassphrase& given) {
  const std::optional<SecretBytes> passphrase = copy_of(given);
  const nb::gil_scoped_release unlocked;
  return write_key(key, passphrase);
}

void save_key(const RawKey& key, const nb::bytes& path, bool overwrite,
              const GivenPassphrase& passphrase) {
  const SecretBytes contents = file_of_key(key, passphrase);
  try {
    Output file(std::string(view_of(path).text()), overwrite,
                is_secret_key(key) ? Output::Access::kOwnerOnly : Output::Access::kPublic);
    file.write(contents);
    file.commit();
  } catch (const InputError& error) {
    PyErr_SetString(PyExc_OSError, error.what());
    throw nb::python_error();
  }
}

}  // namespace

void bind_keys(nb::module_& module) {
  module.attr("max_key_file_bytes") = kMaxKeyFileBytes;
  module.def("caution", [](const std::string& scheme) { return find_scheme(scheme).caution(); });
  nb::class_<RawKey>(module, "Key")
      .def_static("parse", parsed_key, nb::arg(), nb::arg(), nb::arg().none())
      .def_static("from_raw",
                  [](const std::string& scheme, const nb::bytes& raw, bool secret) {
                    return checked_key(find_scheme(scheme), key_kind(secret), view_of(raw));
                  })
      .def_prop_ro("scheme", [](const RawKey& key) { return key.scheme->name(); })
      .def_prop_ro("is_secret", is_secret_key)
      .def("raw", [](const RawKey& key) { return python_bytes(key.bytes); })
      .def("public_key", public_half)
      .def(
          "serialize",
          [](const RawKey& key, const GivenPassphrase& passphrase) {
            return python_bytes(file_of_key(key, passphrase));
          },
          nb::arg().none())
      .def("save", save_key, nb::arg(), nb::arg(), nb::arg().none())
      .def("equals",
           [](const RawKey& key, const RawKey& other) {
             return key.scheme == other.scheme && key.kind == other.kind &&
                    equal(key.bytes, other.bytes);
           })
      .def("__getstate__",
           [](const RawKey& key) {
             return nb::make_tuple(key.scheme->name(), is_secret_key(key), python_bytes(key.bytes));
           })
      .def("__setstate__", [](RawKey* key, const std::tuple<std::string, bool, nb::bytes>& state) {
        const auto& [scheme, secret, raw] = state;
        new (key) RawKey{&find_scheme(scheme), key_kind(secret), secret_copy(view_of(raw))};
      });
}

}  // namespace pqaccel::python
