#include "host/base/bytes.hpp"
#include "host/python/bindings.hpp"

namespace pqaccel::python {
namespace {

// The tuple keeps its immutable entries alive, so reading them needs no GIL.
ByteView entry_of(nb::handle column, size_t index) {
  PyObject* entry = PyTuple_GET_ITEM(column.ptr(), index);
  return {PyBytes_AS_STRING(entry), static_cast<size_t>(PyBytes_GET_SIZE(entry))};
}

// A list or a tuple of bytes as a tuple, and anything else as None.
nb::object as_column(nb::handle values) {
  if (!PyList_CheckExact(values.ptr()) && !PyTuple_CheckExact(values.ptr())) return nb::none();
  nb::tuple column(values);
  for (const nb::handle entry : column) {
    if (!PyBytes_Check(entry.ptr())) return nb::none();
  }
  return column;
}

// From _arguments.Form, or None.
SignatureForm form_of(nb::handle form) {
  if (form.is_none()) return {};
  const ByteView context = view_of(nb::cast<nb::bytes>(form[0]));
  return {{context.begin(), context.end()},
          nb::cast<std::string>(form[1]),
          nb::cast<bool>(form[2]),
          nb::cast<bool>(form[3])};
}

// A list for each output, or for verification the verdicts.
nb::object run_columns(OpenSession& self, int op, nb::handle keys, size_t count,
                       const nb::tuple& columns, nb::handle form, size_t first) {
  const OpShape& shape = op_shapes().at(op);
  Request request{shape.op, {}, {}, count, form_of(form), first};
  std::vector<Key> each;
  if (shape.op == Op::kKeygen) {
    request.scheme = nb::cast<std::string_view>(keys);
  } else if (PyTuple_Check(keys.ptr())) {
    for (const nb::handle key : keys) each.push_back(nb::cast<const Key&>(key));
    request.keys = each;
  } else {
    request.keys = nb::cast<const Key&>(keys);
  }
  for (const nb::handle column : columns) {
    if (!as_column(column).is(column) || nb::len(column) != count) {
      throw InputError("a batch's columns are tuples of bytes, of one length");
    }
  }

  std::vector<SecretBytes> outputs;
  std::vector<KeyPair> pairs;
  std::string verdicts;
  SecretBytes expanded;  // a lone key is about to be used
  const auto fill = [&, given = columns.size()](Item& item) {
    if (count == 1) item.expanded_key = &expanded;
    for (size_t i = 0; i < given; ++i) {
      assign(item[i < shape.inputs.size() ? shape.inputs[i] : Field::kContext],
             entry_of(PyTuple_GET_ITEM(columns.ptr(), i), item.index - first));
    }
  };
  const auto collect = [&](Item& item) {
    if (shape.op == Op::kKeygen)
      return pairs.push_back(take_pair(scheme_info(request.scheme), item));
    if (shape.op == Op::kVerify) return verdicts.push_back(item.valid ? 1 : 0);
    for (const Field field : shape.outputs) outputs.push_back(std::move(item[field]));
  };
  outputs.reserve(shape.op == Op::kKeygen ? 0 : count * shape.outputs.size());
  without_gil([&] { self.get().run_each(request, std::cref(fill), std::cref(collect)); });

  if (shape.op == Op::kVerify) return nb::bytearray(verdicts.data(), verdicts.size());
  nb::list results;
  for (size_t output = 0; output < shape.outputs.size(); ++output) {
    nb::list column;
    for (KeyPair& pair : pairs)
      column.append(std::move(output == 0 ? pair.public_key : pair.secret_key));
    for (size_t at = output; at < outputs.size(); at += shape.outputs.size()) {
      column.append(python_bytes(SecretBytes(std::move(outputs[at]))));  // and so is freed
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
    }
    results.append(column);
  }
  return results;
}

// Roughly, with the Python objects that hold them.
size_t result_bytes(std::string_view scheme, int op) {
  constexpr size_t kObjectBytes = 128;
  const SchemeInfo& info = scheme_info(scheme);
  size_t bytes = 1;
  for (const Field field : op_shapes().at(op).outputs) {
    bytes += kObjectBytes;
    if (field == Field::kPublicKey) bytes += info.public_key_bytes + 4 * kObjectBytes;
    if (field == Field::kSecretKey) bytes += info.secret_key_bytes;
    if (field == Field::kSignature || field == Field::kCiphertext) bytes += info.output_bytes;
  }
  return bytes;
}

// A path, or a function that gives up to so many bytes. The caller keeps it alive.
Source source_of(nb::handle source) {
  if (nb::isinstance<nb::bytes>(source)) {
    const std::filesystem::path path = path_of(nb::borrow<nb::bytes>(source));
    return path;
  }
  const auto read = [source](uint8_t* data, size_t room) {
    const nb::gil_scoped_acquire gil;
    const auto piece = nb::cast<nb::bytes>(source(room));
    if (piece.size() > room) throw InputError("the stream gave more bytes than were asked for");
    std::memcpy(data, piece.data(), piece.size());
    return piece.size();
  };
  return {read, "the stream"};
}

// A path, or a function that takes bytes.
Destination destination_of(nb::handle destination, bool overwrite) {
  if (nb::isinstance<nb::bytes>(destination)) {
    return {path_of(nb::borrow<nb::bytes>(destination)), overwrite};
  }
  return Destination([destination](ByteView bytes) {
    const nb::gil_scoped_acquire gil;
    destination(python_bytes(bytes));
  });
}

template <auto kMethod>
void cipher_file(OpenSession& self, const Key& key, nb::handle from, nb::handle to,
                 bool overwrite) {
  const Source source = source_of(from);
  const Destination destination = destination_of(to, overwrite);
  without_gil([&] { (self.get().*kMethod)(key, source, destination); });
}

nb::bytes sign_file(OpenSession& self, const Key& key, nb::handle from, const nb::tuple& form) {
  Bytes signature;
  without_gil([&, source = source_of(from), chosen = form_of(form)] {
    signature = self.get().sign_file(key, source, chosen);
  });
  return python_bytes(signature);
}

bool verify_file(OpenSession& self, const Key& key, nb::handle from, const nb::bytes& signature,
                 const nb::tuple& form) {
  bool valid = false;
  without_gil([&, source = source_of(from), given = view_of(signature), chosen = form_of(form)] {
    valid = self.get().verify_file(key, source, given, chosen);
  });
  return valid;
}

}  // namespace

void bind_batches(nb::module_& module, nb::class_<OpenSession>& session) {
  module.def("op_named", [](std::string_view name) { return static_cast<int>(op_named(name)); });
  module.def("as_column", as_column, nb::arg().none());
  module.def("result_bytes", result_bytes);
  module.def("needs_coins", [](int op) { return op_shapes().at(op).needs_coins; });
  session.def("run", run_columns, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
              nb::arg());
  session.def("encrypt_file", cipher_file<&Accelerator::encrypt_file>);
  session.def("decrypt_file", cipher_file<&Accelerator::decrypt_file>);
  session.def("sign_file", sign_file);
  session.def("verify_file", verify_file);
}

}  // namespace pqaccel::python
