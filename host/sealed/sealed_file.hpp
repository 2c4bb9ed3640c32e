// Encrypted files, over any KEM: a header, then authenticated chunks. docs/formats.md defines them.
#pragma once

#include <functional>

#include "host/io/input.hpp"
#include "pqaccel/files.hpp"
#include "pqaccel/schemes.hpp"

namespace pqaccel {

struct FileStream {
  Input& input;
  const Writer& write;
  const std::function<void()>& cancel;  // of a read that waits; may be empty
  unsigned threads;                     // of the cipher; 0 for one per core
};

void seal_file(const SchemeInfo& kem, ByteView ciphertext, ByteView shared_secret,
               const FileStream& stream);

// Writes only chunks that were authenticated. A file that is not ours is an InputError.
void open_sealed_file(const SchemeInfo& kem,
                      const std::function<SecretBytes(ByteView ciphertext)>& decapsulate,
                      const FileStream& stream);

}  // namespace pqaccel
