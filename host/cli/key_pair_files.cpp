#include "host/cli/key_pair_files.hpp"

#include <sys/file.h>

#include <filesystem>
#include <thread>

#include "host/base/interrupt.hpp"
#include "host/base/text.hpp"
#include "host/io/input.hpp"
#include "host/io/output.hpp"

namespace pqaccel::cli {
namespace {

Descriptor folder_holding(const std::filesystem::path& path) {
  return Descriptor(open(absolute(path).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

// Holds the lock while it is open; none if the folder cannot be locked.
Descriptor lock_folder_of(const std::string& name) {
  Descriptor folder = folder_holding(name);
  const Clock::time_point deadline = Clock::now() + std::chrono::minutes(1);
  while (flock(folder.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) return Descriptor();
    if (Clock::now() > deadline) {
      throw InputError(join("another program has kept the folder of ", printable(name),
                            " locked for a minute; try again when it ends"));
    }
    throw_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return folder;
}

}  // namespace

void write_key_pair(const std::string& name, ByteView public_file, ByteView secret_file,
                    bool overwrite) {
  const Descriptor lock = lock_folder_of(name);
  // Without the lock, only the refusal of an existing file keeps two writers apart.
  std::error_code missing;
  if (!lock && overwrite && std::filesystem::exists(name + ".key", missing)) {
    throw InputError(join("cannot lock the folder of ", printable(name),
                          " to replace the pair safely; remove the old one first"));
  }
  Output secret_output(name + ".key", overwrite && lock, Output::Access::kOwnerOnly);
  Output public_output(name + ".pub", overwrite);
  secret_output.write(secret_file);
  public_output.write(public_file);
  for (Output* output : {&secret_output, &public_output}) output->flush();

  // Two names cannot change at once, so the old public key goes first and the new one comes last.
  const std::filesystem::path old = std::filesystem::canonical(name + ".pub", missing);
  if (overwrite && is_regular_file(old, missing)) {
    if (unlink(old.c_str()) != 0) {
      throw InputError(join("cannot replace ", public_output.name(), ": ", std::strerror(errno)));
    }
    fsync(folder_holding(old).get());
  }
  secret_output.commit();
  public_output.commit();
}

}  // namespace pqaccel::cli
