#pragma once

#include <functional>

#include "host/emulator/card_folder.hpp"
#include "host/emulator/launch.hpp"

namespace pqaccel::emulator {

// One emulated device: the card and its kernel driver. Calls that return int give 0 or a negative
// errno value, as that driver does. Safe to use from several threads; it must outlive its launches.
class Card {
 public:
  using Client = const void*;  // one opening of the device

  // Stands for the device as a whole, in a context.
  static constexpr unsigned kNoUnit = ~0U;

  // `folder` may be empty; see CardFolder.
  Card(unsigned index, std::string folder);
  ~Card();

  // Does nothing if the design is loaded already, and gives -EBUSY while any context is open.
  // Throws Fault if the design cannot run.
  int load(const Design& design, const std::vector<KernelTop*>& tops);

  int open_context(Client client, const std::string& uuid, unsigned unit, bool shared);
  int close_context(Client client, unsigned unit);
  void close_all_contexts(Client client);

  // Null if the bank is absent or full.
  std::shared_ptr<Buffer> allocate(unsigned bank, size_t bytes, uint8_t* host_copy);
  int sync(Buffer& buffer, bool to_device, size_t offset, size_t bytes);
  void note_freed(const Buffer& buffer);

  // Queues a launch on the least busy of `units`. Unless the result is an error, `on_end` is
  // called once, perhaps from another thread; take_fault() then says why a launch failed.
  int submit(Client client, const std::vector<unsigned>& units, const uint8_t* registers,
             size_t register_bytes, std::function<void(bool ok)> on_end);

  void record_fault(uint32_t ticket, const std::string& text);
  std::string take_fault(uint32_t ticket);

 private:
  class Unit;
  struct Context {
    Client client;
    unsigned unit;
    bool shared;
  };

  std::vector<Context>::iterator find_context(Client client, unsigned unit);
  bool run(Launch& launch, KernelTop* top, uint32_t ticket);

  std::mutex mutex_;
  CardFolder folder_;
  std::string uuid_;
  std::shared_ptr<Memory> memory_;
  std::vector<std::unique_ptr<Unit>> units_;
  std::vector<Context> contexts_;
  std::mutex fault_mutex_;
  std::map<uint32_t, std::string> faults_;
};

}  // namespace pqaccel::emulator
