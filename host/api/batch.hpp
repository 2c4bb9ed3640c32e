// A library call's items, streamed through a task. The C++ and Python interfaces share it.
#pragma once

#include <functional>

#include "host/scheme/session.hpp"

namespace pqaccel {

// Sets the inputs of the item with that index. Called on several threads at once.
using ItemFiller = std::function<void(Item&)>;

// Takes one item's results, one at a time and in order.
using ItemCollector = std::function<void(Item&)>;

// The first item with an error ends the batch with an InputError that names it, counting from 0.
// The items are numbered from `first`, so that a part of a batch gets the coins of the whole.
void run_batch(const Task& task, size_t count, const ItemFiller& fill, const ItemCollector& collect,
               size_t first = 0);

// The key in a key file's contents; of a pair, the secret one. `name` is for messages.
RawKey parse_key(ByteView file, const std::string& name,
                 std::optional<SecretBytes> passphrase = {});

}  // namespace pqaccel
