#include "host/io/file_ledger.hpp"

#include <unistd.h>

#include <filesystem>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

#include "host/base/text.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel {
namespace {

// Empty for a terminal, a socket or /dev/null, which serve any number of uses.
std::string identity_of(const struct stat& status) {
  if (S_ISCHR(status.st_mode) || S_ISSOCK(status.st_mode)) return {};
  return join(status.st_dev, ":", status.st_ino);
}

std::string identity_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) == 0) return identity_of(status);
  std::error_code unusable;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path, unusable), unusable);
}

InputError second_use(const std::string& name, const char* use, const char* option) {
  return InputError{option != nullptr
                        ? join(name, " is also the file of ", option, "; give that another name")
                        : join(name, " is also ", use, "; name another output")};
}

}  // namespace

struct FileLedger::Entries {
  std::string standard_output;
  std::mutex mutex;
  std::unordered_set<std::string> inputs;
  std::unordered_map<std::string, Claim*> outputs;

  void refuse_if_claimed(const std::string& identity, const std::string& name, const char* use) {
    const auto found = outputs.find(identity);
    if (found == outputs.end()) return;
    found->second->contested_ = true;
    throw second_use(name, use, found->second->option_);
  }
};

FileLedger::Entries* FileLedger::entries = nullptr;

FileLedger::FileLedger() {
  entries = new Entries;
  struct stat status {};
  if (fstat(STDOUT_FILENO, &status) == 0) entries->standard_output = identity_of(status);
}

FileLedger::~FileLedger() {
  delete entries;
  entries = nullptr;
}

void FileLedger::add_input(const struct stat& status, const std::string& name) {
  const std::string identity = identity_of(status);
  if (entries == nullptr || identity.empty()) return;
  if (identity == entries->standard_output) {
    throw InputError(
        join("standard output is also an input (", name, "); send it to another file"));
  }
  const std::lock_guard lock(entries->mutex);
  entries->refuse_if_claimed(identity, name, "an input");
  entries->inputs.insert(identity);
}

void FileLedger::add_input(const std::string& path) {
  struct stat status {};
  if ((path == "-" ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status)) != 0) return;
  add_input(status, path == "-" ? "standard input" : printable(path));
}

FileLedger::Claim::Claim(const std::string& path, bool is_stream, const char* option)
    : option_(option) {
  if (entries == nullptr || path == "-") return;
  const std::string identity = identity_of(path), name = printable(path);
  if (identity.empty()) return;
  if (identity == entries->standard_output) {
    if (is_stream && option == nullptr) return;
    throw second_use(name, "standard output", option);
  }
  const std::lock_guard lock(entries->mutex);
  if (entries->inputs.count(identity) != 0) throw second_use(name, "an input", option);
  entries->refuse_if_claimed(identity, name, "written under another name");
  entries->outputs[identity_ = identity] = this;
}

FileLedger::Claim::~Claim() {
  if (identity_.empty()) return;
  const std::lock_guard lock(entries->mutex);
  entries->outputs.erase(identity_);
}

}  // namespace pqaccel
