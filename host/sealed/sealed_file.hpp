// Encrypted files, over any KEM: a header, then authenticated chunks. docs/formats.md defines them.
#pragma once

#include <functional>

#include "host/io/output.hpp"
#include "host/scheme/session.hpp"

namespace pqaccel {

// A wrong key, or an encrypted file that was cut or changed. The two cannot be told apart.
class DecryptionFailure : public Error {
 public:
  using Error::Error;
};

struct FileStream {
  FileInput& input;
  Output& output;  // the caller commits it
  std::function<void(size_t bytes)> on_progress;
};

// The KEM runs on the session's backend, and the cipher on the CPU.
void seal_file(Session& session, const RawKey& key, const FileStream& stream);

// Writes only chunks that were authenticated. A file that is not ours is an InputError.
void open_sealed_file(Session& session, const RawKey& secret_key, const FileStream& stream);

}  // namespace pqaccel
