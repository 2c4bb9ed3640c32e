#include "host/scheme/record_messages.hpp"

#include "host/scheme/sponge.hpp"

namespace pqaccel {

RecordMessages::RecordMessages(Executor& executor, const Items& items,
                               std::vector<MessageBody> bodies, size_t room,
                               const KeyPrefixes& key_prefixes)
    : bodies_(std::move(bodies)) {
  Items long_ones;
  std::vector<MessageBody*> long_bodies;
  for (size_t i = 0; i < items.size(); ++i) {
    const MessageBody& body = bodies_[i];
    if (body.is_digest || body.header.size() + body.bytes.size() <= room) continue;
    long_ones.push_back(items[i]);
    long_bodies.push_back(&bodies_[i]);
  }
  if (long_ones.empty()) return;

  std::vector<SecretBytes> prefixes = key_prefixes(long_ones);
  std::vector<PrefixedMessage> messages;
  for (size_t i = 0; i < long_ones.size(); ++i) {
    append(prefixes[i], long_bodies[i]->header);
    messages.push_back({prefixes[i], long_bodies[i]->bytes});
  }
  naming_items(long_ones,
               [&] { digests_ = hash_each(executor, kShake256, messages, kMessageDigestBytes); });
  for (size_t i = 0; i < long_ones.size(); ++i) {
    *long_bodies[i] = {{&digests_[i * kMessageDigestBytes], kMessageDigestBytes}, true};
  }
}

std::vector<MessageBody> bodies_of(const Items& items) {
  std::vector<MessageBody> bodies;
  bodies.reserve(items.size());
  for (const Item* item : items) {
    bodies.push_back({(*item)[Field::kMessage], item->message_is_digest});
  }
  return bodies;
}

}  // namespace pqaccel
