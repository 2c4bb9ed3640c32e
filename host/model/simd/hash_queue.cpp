#include "host/model/simd/hash_queue.hpp"

namespace pqaccel::model::PQACCEL_UNIT {
namespace {

constexpr uint32_t kEveryLane = (1U << kLanes64) - 1;

template <typename Body>
PQACCEL_INLINE void for_each_lane(uint32_t lanes, const Body& body) {
  for (; lanes != 0; lanes &= lanes - 1) body(static_cast<size_t>(__builtin_ctz(lanes)));
}

PQACCEL_INLINE bool is_lone(uint32_t lanes) { return (lanes & (lanes - 1)) == 0; }

// For so few, moving words one by one beats a transposition.
PQACCEL_INLINE bool are_few(uint32_t lanes) {
  return is_lone(kLanes64 > 4 ? lanes & (lanes - 1) : lanes);
}

template <size_t... lane>
PQACCEL_INLINE U64 mask_of(uint32_t lanes, std::index_sequence<lane...> /*lanes*/) {
  return U64((splat(lanes) & U32{(1U << lane / 2)...}) != 0);
}

}  // namespace

void HashQueue::reset() {
  PQACCEL_UNROLL
  for (U64& lanes : state_) lanes = U64{};
  busy_ = squeezing_ = 0;
}

PQACCEL_INLINE uint8_t* HashQueue::word(size_t lane, size_t index) {
  return reinterpret_cast<uint8_t*>(state_ + index) + 8 * lane;
}

PQACCEL_INLINE void HashQueue::add_word(size_t lane, size_t index, uint64_t value) {
  store(word(lane, index), load<uint64_t>(word(lane, index)) ^ value);
}

PQACCEL_INLINE size_t HashQueue::take_lane(const Message& message, uint8_t* out, size_t out_bytes) {
  while (busy_ == kEveryLane) step();
  const size_t lane = __builtin_ctz(~busy_);
  busy_ |= 1U << lane;
  lanes_[lane] = {
      message.in,        message.in + message.bytes,
      message.kind.rate, message.number | uint64_t{message.kind.suffix} << 8 * message.number_bytes,
      nullptr,           out,
      out_bytes,         nullptr,
      {out, 0, 0}};
  return lane;
}

// With less than a block left, a whole message is padded, and a partial one gives up its lane.
PQACCEL_INLINE void HashQueue::end_if_absorbed(size_t lane) {
  const Lane& job = lanes_[lane];
  const uint8_t* const tail = job.in;
  const size_t left = job.end - tail;
  if (left >= job.rate) return;
  if (job.partial != nullptr) {
    for (size_t i = 0; i < 25; ++i) job.partial->state[i] = load<uint64_t>(word(lane, i));
    job.partial->absorbed -= left;
    busy_ ^= 1U << lane;
    return;
  }
  uint64_t last = job.ending;
  for (size_t at = left; at % 8 != 0; --at) last = last << 8 | tail[at - 1];
  for (size_t i = 0; i < left / 8; ++i) add_word(lane, i, load<uint64_t>(tail + 8 * i));
  add_word(lane, left / 8, last);
  add_word(lane, job.rate / 8 - 1, uint64_t{1} << 63);
  squeezing_ |= 1U << lane;
}

void HashQueue::hash(const Message& message, uint8_t* out, size_t out_bytes) {
  end_if_absorbed(take_lane(message, out, out_bytes));
}

void HashQueue::sample(const Message& message, Sampler sampler, void* target, size_t parameter) {
  const size_t lane = take_lane(message, nullptr, sampler.first_blocks * message.kind.rate);
  lanes_[lane].out = streams_[lane];
  lanes_[lane].take = sampler.take;
  lanes_[lane].draw = {target, parameter, 0};
  end_if_absorbed(lane);
}

// While the hash has a lane, `absorbed` counts all that the lane was given.
void HashQueue::hash_so_far(const Message& message, size_t ready, PartialHash& partial,
                            uint8_t* out, size_t out_bytes) {
  const bool is_whole = ready == message.bytes;
  size_t lane = kLanes64;
  for_each_lane(busy_, [&](size_t other) {
    if (lanes_[other].partial == &partial) lane = other;
  });
  if (lane == kLanes64) {
    if (!is_whole && ready - partial.absorbed < message.kind.rate) return;
    lane = take_lane(message, out, out_bytes);
    lanes_[lane].in += partial.absorbed;
    for (size_t i = 0; i < 25 && partial.absorbed != 0; ++i) store(word(lane, i), partial.state[i]);
  }
  partial.absorbed = ready;
  lanes_[lane].end = message.in + ready;
  lanes_[lane].partial = is_whole ? nullptr : &partial;
  end_if_absorbed(lane);
}

bool HashQueue::writes(const void* first, size_t bytes) const {
  bool found = false;
  for_each_lane(busy_, [&](size_t lane) {
    const auto target = reinterpret_cast<uintptr_t>(lanes_[lane].draw.target);
    found |= target - reinterpret_cast<uintptr_t>(first) < bytes;
  });
  return found;
}

// A whole block in each of these lanes. The words that all their rates have go by transposition.
PQACCEL_INLINE void HashQueue::absorb(uint32_t lanes) {
  size_t common = 0;
  if (!are_few(lanes)) {
    static constexpr uint8_t kZeros[kMaxRate] = {};
    const uint8_t* blocks[kLanes64];
    size_t rate = kMaxRate;
    for (const uint8_t*& block : blocks) block = kZeros;
    for_each_lane(lanes, [&](size_t lane) {
      blocks[lane] = lanes_[lane].in;
      rate = smaller(rate, lanes_[lane].rate);
    });
    for (; common + kLanes64 <= rate / 8; common += kLanes64) add_tile(state_, blocks, common);
  }
  for_each_lane(lanes, [&](size_t lane) {
    const uint8_t* const block = lanes_[lane].in;
    const size_t rate = lanes_[lane].rate;
    for (size_t i = common; i < rate / 8; ++i) add_word(lane, i, load<uint64_t>(block + 8 * i));
    lanes_[lane].in += rate;
  });
}

// Gives a sampler its stream, and returns whether that was enough.
bool HashQueue::deliver(size_t lane) {
  Lane& job = lanes_[lane];
  const size_t unused = job.take(job.draw, streams_[lane], job.out - streams_[lane]);
  if (unused == Sampler::kEnough) return true;
  std::memmove(streams_[lane], job.out - unused, unused);
  job.out = streams_[lane] + unused;
  job.out_left = job.rate;
  return false;
}

// Every lane gives as many whole vectors as any needs, so only an output with room for them is
// written in place.
PQACCEL_INLINE void HashQueue::squeeze() {
  const uint32_t lanes = squeezing_;
  size_t span = 0;
  for_each_lane(lanes, [&](size_t lane) {
    const size_t bytes = smaller(lanes_[lane].rate, lanes_[lane].out_left);
    span = bytes > span ? bytes : span;
  });
  const size_t words = (span + 7) / 8, room = (span + kVectorBytes - 1) & -kVectorBytes;
  uint8_t* to[kLanes64];
  uint32_t done = 0, ending = 0;
  PQACCEL_UNROLL
  for (size_t lane = 0; lane < kLanes64; ++lane) {
    to[lane] = streams_[lane];
    if ((lanes >> lane & 1) == 0) continue;
    Lane& job = lanes_[lane];
    const bool is_sampler = job.take != nullptr;
    if (!is_sampler && job.out_left < room) {
      ending |= 1U << lane;
      continue;
    }
    const size_t bytes = smaller(job.rate, job.out_left);
    to[lane] = job.out;
    job.out += bytes;
    job.out_left -= bytes;
    if (job.out_left == 0) (is_sampler ? ending : done) |= 1U << lane;
  }
  if (are_few(lanes)) {
    for_each_lane(lanes, [&](size_t lane) {
      for (size_t i = 0; i < words; ++i) store(to[lane] + 8 * i, load<uint64_t>(word(lane, i)));
    });
  } else {
    for (size_t first = 0; first < words; first += kLanes64) {
      U64 tile[kLanes64];
      PQACCEL_UNROLL
      for (size_t i = 0; i < kLanes64; ++i) tile[i] = state_[first + i];
      transpose(tile);
      PQACCEL_UNROLL
      for (size_t lane = 0; lane < kLanes64; ++lane) store(to[lane] + 8 * first, tile[lane]);
    }
  }

  for_each_lane(ending, [&](size_t lane) {
    Lane& job = lanes_[lane];
    if (job.take != nullptr) {
      done |= uint32_t{deliver(lane)} << lane;
      return;
    }
    const size_t bytes = smaller(job.rate, job.out_left);
    std::memcpy(job.out, streams_[lane], bytes);
    job.out += bytes;
    job.out_left -= bytes;
    done |= uint32_t{job.out_left == 0} << lane;
  });
  busy_ ^= done;
  squeezing_ ^= done;
}

void HashQueue::step() {
  const uint32_t before = busy_, absorbing = busy_ & ~squeezing_;
  if (absorbing != 0) absorb(absorbing);
  if (is_lone(before)) {
    permute_lane(state_, __builtin_ctz(before));
  } else {
    permute(state_);
  }
  if (squeezing_ != 0) squeeze();
  for_each_lane(absorbing, [&](size_t lane) { end_if_absorbed(lane); });
  if (busy_ == (is_lone(before) ? before : kEveryLane)) return;
  const U64 kept = mask_of(busy_, std::make_index_sequence<kLanes32>{});
  PQACCEL_UNROLL
  for (U64& lanes : state_) lanes &= kept;
}

}  // namespace pqaccel::model::PQACCEL_UNIT
