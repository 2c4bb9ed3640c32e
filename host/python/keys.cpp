#include <nanobind/stl/tuple.h>

#include "host/base/bytes.hpp"
#include "host/python/bindings.hpp"

namespace pqaccel::python {
namespace {

using GivenPassphrase = std::optional<nb::bytes>;

// Other threads run meanwhile, since a passphrase is slow by design.
template <typename Work>
auto with_passphrase(const GivenPassphrase& given, Work&& work) {
  const auto passphrase = given ? std::optional(secret_copy(view_of(*given))) : std::nullopt;
  const nb::gil_scoped_release unlocked;
  return work(passphrase);
}

Key parsed_key(const nb::bytes& file, const std::string& name, const GivenPassphrase& given) {
  return with_passphrase(given, [&, contents = view_of(file)](const auto& passphrase) {
    return Key::parse_with(contents, {name, passphrase});
  });
}

nb::bytes file_of_key(const Key& key, const GivenPassphrase& given) {
  return python_bytes(with_passphrase(
      given, [&](const auto& passphrase) { return key.serialize_wiped(passphrase); }));
}

void save_key(const Key& key, const nb::bytes& path, bool overwrite, const GivenPassphrase& given) {
  with_passphrase(given, [&, to = path_of(path)](const auto& passphrase) {
    key.save(to, overwrite, passphrase);
  });
}

Key key_from_raw(std::string_view scheme, const nb::bytes& raw, bool secret) {
  return Key::from_raw(scheme, view_of(raw), secret);
}

}  // namespace

void bind_keys(nb::module_& module) {
  module.attr("max_key_file_bytes") = kMaxKeyFileBytes;
  module.def("caution", [](std::string_view scheme) { return scheme_info(scheme).caution(); });
  module.def("serialize_signature", [](std::string_view scheme, const nb::bytes& signature) {
    return python_bytes(serialize_signature(scheme, view_of(signature)));
  });
  module.def("parse_signature", [](std::string_view scheme, const nb::bytes& file) {
    return python_bytes(parse_signature(scheme, view_of(file)));
  });
  nb::class_<Key>(module, "Key")
      .def_static("parse", parsed_key, nb::arg(), nb::arg(), nb::arg().none())
      .def_static("from_raw", key_from_raw)
      .def_prop_ro("scheme", &Key::scheme)
      .def_prop_ro("is_secret", &Key::is_secret)
      .def("raw", [](const Key& key) { return python_bytes(key.raw()); })
      .def("expanded", [](const Key& key) { return python_bytes(key.expanded()); })
      .def("public_key", &Key::public_key)
      .def("convert", &Key::convert)
      .def("serialize", file_of_key, nb::arg().none())
      .def("save", save_key, nb::arg(), nb::arg(), nb::arg().none())
      .def("equals", &Key::operator==)
      .def("__getstate__",
           [](const Key& key) {
             return nb::make_tuple(key.scheme(), python_bytes(key.raw()), key.is_secret());
           })
      .def("__setstate__", [](Key* key, const std::tuple<std::string, nb::bytes, bool>& state) {
        new (key) Key(std::apply(key_from_raw, state));
      });
}

}  // namespace pqaccel::python
