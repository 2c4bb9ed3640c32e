#pragma once

#include <map>
#include <string>

#include "host/base/bytes.hpp"
#include "host/io/descriptor.hpp"
#include "host/io/file_ledger.hpp"

namespace pqaccel {

// Puts many small outputs on the disk at once, which takes far less time than one by one.
class SyncGroup {
 public:
  void sync();

 private:
  friend class Output;
  std::map<dev_t, Descriptor> file_systems_;
};

// A file that appears whole or not at all: until commit(), whatever is at the path stays as it
// was. "-" (standard output), /dev/fd/N, a pipe and a device are written directly. Failures are
// InputErrors.
class Output {
 public:
  enum class Access { kPublic, kOwnerOnly };

  // Refuses an existing file unless `overwrite`, and is then no more open than that was. `option`
  // names an output that is not the command's own, such as that of --trace.
  explicit Output(const std::string& path, bool overwrite = false, Access access = Access::kPublic,
                  const char* option = nullptr);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  // Refuses a folder, or an existing file unless `overwrite`, and opens nothing.
  static void check(const std::string& path, bool overwrite);

  const std::string& name() const { return name_; }

  // Whether the command was refused another use of this file.
  bool contested() const { return claim_.contested(); }

  void write(ByteView bytes);

  // Writes whole lines, and leaves none half written when the disk fills or at an interrupt.
  void write_lines(ByteView lines);

  // How many lines of the last write_lines got out, if it threw.
  size_t lines_before_failure() const { return lines_before_failure_; }

  // Puts the bytes on the disk, so that commit() cannot run out of room.
  void flush();

  // Gives the file its name, and puts both on the disk.
  void commit();

  // The same, but the file is sure to be on the disk only after `group.sync()`.
  void commit(SyncGroup& group);

 private:
  void open_stream(const std::string& path, Access access);
  void open_temporary(Access access);
  void write_from(ByteView bytes, size_t& written);
  void end_at_a_line(ByteView lines, size_t written);
  void give_name();
  void sync_folder();
  [[noreturn]] void fail() const;

  std::string name_;
  std::string path_;       // where commit() puts the file; empty for a stream
  std::string temporary_;  // its name meanwhile, where the file system has no unnamed files
  bool overwrite_;
  FileLedger::Claim claim_;
  Descriptor file_;
  size_t lines_before_failure_ = 0;
};

// "-", or any name that leads to descriptor 1.
bool is_standard_output(const std::string& path);

}  // namespace pqaccel
