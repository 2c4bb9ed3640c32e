// The general form of a batch, for Accelerator::run. The other methods are built on it.
#pragma once

#include "pqaccel/files.hpp"
#include "pqaccel/key.hpp"

namespace pqaccel {

enum class Field {
  kMessage,
  kSignature,
  kCiphertext,
  kSharedSecret,
  kPublicKey,
  kSecretKey,
  kContext,  // ML-DSA only; unless empty, it replaces the form's
};
constexpr size_t kFieldCount = 7;

std::string_view name_of(Field field);

struct OpShape {
  Op op;
  std::string_view name;
  std::vector<Field> inputs, outputs;  // apart from the key
  std::optional<Field> key;
  bool needs_coins;
};

// In the order of Op.
const std::vector<OpShape>& op_shapes();
inline const OpShape& shape_of(Op op) { return op_shapes()[static_cast<size_t>(op)]; }
Op op_named(std::string_view name);

using Coins = std::array<uint8_t, 64>;

// One operation's inputs and results.
struct Item {
  uint64_t index = 0;  // in its batch, from 0; it selects the coins
  std::array<SecretBytes, kFieldCount> fields;
  Reader read_message;  // if set, it gives a message of any size, which is never held whole
  bool valid = false;   // the verdict of verification
  std::string error;    // set if this item alone failed

  // The library's own.
  bool message_is_digest = false;
  Wiped<Coins> coins;
  SecretBytes* expanded_key = nullptr;  // where keygen may leave it

  SecretBytes& operator[](Field field) { return fields[static_cast<size_t>(field)]; }
  const SecretBytes& operator[](Field field) const { return fields[static_cast<size_t>(field)]; }

  // Makes it item `new_index`, empty, but keeps small buffers for reuse.
  void reset(uint64_t new_index);
};

struct Request {
  Op op;
  Keys keys = {};
  std::string_view scheme = {};        // without keys: for keygen, or for items that bring raw keys
  std::optional<uint64_t> count = {};  // empty for a stream, which ends when a feed takes nothing
  SignatureForm form = {};
  uint64_t first = 0;  // the first item's index, so that a part of a batch gets the whole's coins
};

// One thread's way to a batch's inputs and outputs, a few items at a time. A `slot` counts within
// the items last taken. Its steps may run on different threads.
class Feed {
 public:
  virtual ~Feed() = default;

  // Takes up to `most` items, and says how many. One feed takes at a time.
  virtual size_t take(size_t most) { return most; }

  // These two run beside other feeds. An InputError from fill() fails that item alone.
  virtual void fill(size_t slot, Item& item) = 0;
  virtual void finish(const std::vector<Item>& /*items*/) {}

  // One feed delivers at a time, in the order of taking.
  virtual void deliver(std::vector<Item>& items) = 0;

  // How a DeviceError's message names an item; empty for "item N".
  virtual std::string place(size_t /*slot*/, const Item& /*item*/) const { return {}; }
};

// Told how many threads share the work.
using FeedMaker = std::function<std::unique_ptr<Feed>(size_t threads)>;

// Makes the pair of a finished item of keygen.
KeyPair take_pair(const SchemeInfo& scheme, Item& item);

}  // namespace pqaccel
