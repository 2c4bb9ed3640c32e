// How a signature scheme's messages reach its kernels: a short one travels in its record, and a
// long one goes through the `sha3` kernel first and travels as its digest.
#pragma once

#include <functional>

#include "host/scheme/item.hpp"

namespace pqaccel {

constexpr size_t kMessageDigestBytes = 64;

struct MessageBody {
  ByteView bytes;
  bool is_digest;
  ByteView header = {};  // goes before the bytes, unless they are a digest
};

// A digest is SHAKE256 of a prefix that binds the key, a header, and the body. A kernel adds the
// prefix to a short message itself.
class RecordMessages {
 public:
  // Gives one prefix for each of the items, which are those with long messages.
  using KeyPrefixes = std::function<std::vector<SecretBytes>(const Items&)>;

  // `bodies` has one entry for each item, and `room` is the most bytes that a record takes. The
  // bytes of the bodies and their headers must outlive this.
  RecordMessages(Executor& executor, const Items& items, std::vector<MessageBody> bodies,
                 size_t room, const KeyPrefixes& key_prefixes);

  // Fills `length`, `is_digest` and `bytes` for each item in turn.
  template <typename Record>
  void pack_next(Record& record) {
    const MessageBody& body = bodies_[next_++];
    const ByteView header = body.is_digest ? ByteView() : body.header;
    record.length = header.size() + body.bytes.size();
    record.is_digest = body.is_digest ? 1 : 0;
    std::copy(body.bytes.begin(), body.bytes.end(),
              std::copy(header.begin(), header.end(), record.bytes));
  }

 private:
  std::vector<MessageBody> bodies_;
  SecretBytes digests_;
  size_t next_ = 0;
};

// The items' messages as they stand.
std::vector<MessageBody> bodies_of(const Items& items);

}  // namespace pqaccel
