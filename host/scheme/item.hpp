// What schemes do with a batch's items.
#pragma once

#include "host/run/executor.hpp"
#include "pqaccel/batch.hpp"

namespace pqaccel {

using Items = std::vector<Item*>;

template <typename Predicate>
Items select(const Items& items, Predicate&& keep) {
  Items kept;
  kept.reserve(items.size());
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
