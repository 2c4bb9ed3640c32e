#pragma once

#include <sys/stat.h>

#include <atomic>
#include <string>

namespace pqaccel {

// The files that a command reads and writes. While a ledger exists, a file that is written,
// standard output's included, has no second use under any name: whichever use comes later is an
// InputError, even with --force. There is one at most, made and destroyed while no other thread
// runs. The libraries keep none.
class FileLedger {
 public:
  FileLedger();
  ~FileLedger();
  FileLedger(const FileLedger&) = delete;
  FileLedger& operator=(const FileLedger&) = delete;

  // Every FileInput enters itself.
  static void add_input(const struct stat& status, const std::string& name);

  // For an input that is opened in another way, or only after an output may have replaced it.
  static void add_input(const std::string& path);

  // An Output's hold on its file, which need not exist yet.
  class Claim {
   public:
    // A stream may be standard output itself. `option`, if any, names the output in messages.
    Claim(const std::string& path, bool is_stream, const char* option);
    ~Claim();
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;

    // Whether another use of the file was refused. It is then wanted as it is, and must be left.
    bool contested() const { return contested_; }

   private:
    friend FileLedger;

    std::string identity_;  // empty if nothing is held
    const char* option_;
    std::atomic<bool> contested_{false};
  };

 private:
  struct Entries;
  static Entries* entries;
};

}  // namespace pqaccel
