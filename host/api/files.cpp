// Data of any size.
#include <istream>
#include <ostream>

#include "host/api/state.hpp"
#include "host/base/spelling.hpp"
#include "host/base/text.hpp"
#include "host/io/output.hpp"
#include "host/sealed/sealed_file.hpp"

namespace pqaccel {
namespace {

// To the command, "-" is a standard stream.
std::string literal(const std::filesystem::path& path) {
  if (path.native().find('\0') != std::string::npos) {
    throw InputError("the path has a null character");
  }
  return path == "-" ? "./-" : path.native();
}

template <typename Step>
auto on_file(Step&& step) {
  try {
    return step();
  } catch (const InputError& error) {
    throw FileError(error.what());
  }
}

// What the source throws is no fault of one item, and so keeps its type.
Item run_on_file(Accelerator& accelerator, const Request& request, const Source& source,
                 ByteView signature) {
  std::exception_ptr failure;
  Item result;
  const auto fill = [&](Item& item) {
    assign(item[Field::kSignature], signature);
    item.read_message = [&](uint8_t* data, size_t room) {
      try {
        return source.read(data, room);
      } catch (...) {
        failure = std::current_exception();
        throw;
      }
    };
  };
  try {
    accelerator.run_each(request, fill, [&](Item& item) { result = item; });
  } catch (const InputError& error) {
    if (failure) std::rethrow_exception(failure);
    if (!error.item()) throw;
    throw InputError(0, error.cause(), source.name);
  }
  return result;
}

}  // namespace

Source::Source(const std::filesystem::path& path) {
  const auto file = on_file([name = literal(path)] { return std::make_shared<FileInput>(name); });
  read = [file](uint8_t* data, size_t room) {
    return on_file([&] { return *file->read_some(data, room, kNoDeadline); });
  };
  name = file->name();
  cancel = [file] { file->cancel(); };
}

Source::Source(std::istream& stream) : name("the stream") {
  if (!stream) throw FileError("cannot read the stream");
  read = [&stream](uint8_t* data, size_t room) {
    try {
      stream.read(reinterpret_cast<char*>(data), static_cast<std::streamsize>(room));
    } catch (const std::ios::failure&) {
      // A stream may be set to throw at its end.
    }
    if (stream.bad()) throw FileError("cannot read the stream");
    return static_cast<size_t>(stream.gcount());
  };
}

Destination::Destination(std::ostream& stream) {
  write = [&stream](ByteView bytes) {
    if (!(stream << bytes.text()).flush()) throw FileError("cannot write the stream");
  };
}

void write_to(const Destination& destination, bool secret,
              const std::function<void(const Writer&)>& produce) {
  if (destination.write) return produce(destination.write);
  Output file = on_file([&, path = literal(destination.path)] {
    return Output(path, destination.overwrite,
                  secret ? Output::Access::kOwnerOnly : Output::Access::kPublic);
  });
  produce([&](ByteView bytes) { on_file([&] { file.write(bytes); }); });
  on_file([&] { file.commit(); });
}

Bytes Accelerator::sign_file(const Key& secret_key, const Source& source,
                             const SignatureForm& form) {
  const Item item = run_on_file(*this, {Op::kSign, secret_key, {}, 1, form}, source, {});
  return {item[Field::kSignature].begin(), item[Field::kSignature].end()};
}

bool Accelerator::verify_file(const Key& key, const Source& source, ByteView signature,
                              const SignatureForm& form) {
  return run_on_file(*this, {Op::kVerify, key, {}, 1, form}, source, signature).valid;
}

void Accelerator::encrypt_file(const Key& key, const Source& source,
                               const Destination& destination) {
  if (state_->options().seed) {
    throw InputError(join("encrypt refuses ", spelled("--seed", "a seed"),
                          ": two files with one seed would share their key"));
  }
  Item sent;
  run_each(
      {Op::kEncaps, key, {}, 1}, [](Item&) {}, [&](Item& item) { sent = item; });
  ReaderInput input(source.read, source.name);
  write_to(destination, false, [&](const Writer& write) {
    seal_file(key.info(), sent[Field::kCiphertext], sent[Field::kSharedSecret],
              {input, write, source.cancel, state_->options().threads});
  });
}

void Accelerator::decrypt_file(const Key& secret_key, const Source& source,
                               const Destination& destination) {
  const KeptKey& kept = KeyAccess::kept(secret_key);
  require_possible(*kept.scheme, Op::kDecaps, &kept, {});
  const auto decapsulate = [&](ByteView ciphertext) {
    SecretBytes secret;
    run_each(
        {Op::kDecaps, secret_key, {}, 1},
        [&](Item& item) { assign(item[Field::kCiphertext], ciphertext); },
        [&](Item& item) { secret = item[Field::kSharedSecret]; });
    return secret;
  };
  ReaderInput input(source.read, source.name);
  write_to(destination, true, [&](const Writer& write) {
    open_sealed_file(secret_key.info(), decapsulate,
                     {input, write, source.cancel, state_->options().threads});
  });
}

}  // namespace pqaccel
