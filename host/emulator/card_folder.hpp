#pragma once

#include <string>

namespace pqaccel::emulator {

// One device's files in the folder that kCardFolderVariable names; docs/architecture.md lists
// them. They hold what a card's kernel driver knows across processes, a log, and faults to inject.
// With no folder, every request is granted and nothing is written.
class CardFolder {
 public:
  CardFolder(std::string folder, unsigned device);
  ~CardFolder() { release(); }
  CardFolder(const CardFolder&) = delete;
  CardFolder& operator=(const CardFolder&) = delete;

  bool in_use() const { return !folder_.empty(); }

  // False if another process holds the device with another xclbin.
  bool program(const std::string& uuid);

  // Keeps the xclbin on the device until release(). False if it has been replaced.
  bool hold(const std::string& uuid);
  void release();

  // Whether the file deviceN.`fault` exists.
  bool injects(const char* fault) const;

  // `fields` is empty, or JSON members that each start with a comma.
  void log(const char* event, const std::string& fields) const;

 private:
  std::string path(const char* extension) const;

  std::string folder_;
  unsigned device_;
  int held_ = -1;
};

}  // namespace pqaccel::emulator
