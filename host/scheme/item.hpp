// One operation's inputs and results, the same for a batch line, a file and a library call.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "host/run/executor.hpp"

namespace pqaccel {

enum class Op { kKeygen, kSign, kVerify, kEncrypt, kDecrypt, kEncaps, kDecaps };

enum class Field {
  kMessage,
  kSignature,
  kCiphertext,
  kSharedSecret,
  kPublicKey,
  kSecretKey,
  kContext,  // ML-DSA only, and only under a form that has no context and is not of mu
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

using Coins = std::array<uint8_t, 64>;

struct Item {
  uint64_t index = 0;  // in its batch, from 0; it selects the coins
  std::array<SecretBytes, kFieldCount> fields;
  bool message_is_digest = false;  // set by Operation::read_message
  Wiped<Coins> coins;
  bool valid = false;  // the verdict of verification
  std::string error;   // set if this item alone failed

  SecretBytes& operator[](Field field) { return fields[static_cast<size_t>(field)]; }
  const SecretBytes& operator[](Field field) const { return fields[static_cast<size_t>(field)]; }

  // Makes it item `new_index`, empty, but keeps small buffers for reuse.
  void reset(uint64_t new_index);
};

using Items = std::vector<Item*>;

template <typename Predicate>
Items select(const Items& items, Predicate&& keep) {
  Items kept;
  for (Item* item : items) {
    if (keep(*item)) kept.push_back(item);
  }
  return kept;
}

// The items whose `field` has that many bytes. The others get an error, which calls it a `what`.
Items with_length(const Items& items, Field field, size_t bytes, std::string_view what);

// Calls `step` unless the item has failed. An InputError from it fails this item alone, and gives
// false.
template <typename Step>
bool keeping_input_errors(Item& item, Step&& step) {
  try {
    if (item.error.empty()) step();
  } catch (const InputError& error) {
    item.error = error.what();
  }
  return item.error.empty();
}

// For kernels whose loops reach their bounds with negligible probability, so that doing so is a
// fault of the device.
void require_finished(uint32_t status, const std::string& kernel);

// Calls `step`, whose Mismatch would count within `items`, and makes it name the item's index.
template <typename Step>
void naming_items(const Items& items, Step&& step) {
  try {
    step();
  } catch (Mismatch& mismatch) {
    mismatch.item = items[mismatch.item]->index;
    throw;
  }
}

// Runs `job` with one record per item: pack(item, In&), then unpack(item, const Out&).
template <typename In, typename Out, typename Pack, typename Unpack>
void run_items(Executor& executor, const Job& job, const Items& items, Pack&& pack,
               Unpack&& unpack) {
  naming_items(items, [&] {
    executor.run(
        job, items.size(),
        [&](size_t i, uint8_t* in) { pack(*items[i], *reinterpret_cast<In*>(in)); },
        [&](size_t i, const uint8_t* out) {
          unpack(*items[i], *reinterpret_cast<const Out*>(out));
        });
  });
}

}  // namespace pqaccel
