#pragma once

#include <algorithm>
#include <optional>

#include "host/base/interrupt.hpp"
#include "host/base/timeline.hpp"
#include "host/run/job.hpp"

namespace pqaccel {

// The first of `count` records at `out` that is not what `reference` makes of `in`. Records may be
// secret, so comparing one takes the same time wherever it differs.
inline std::optional<size_t> first_wrong_record(const Job& job,
                                                const model::RecordFunction& reference,
                                                const uint8_t* in, const uint8_t* out,
                                                size_t count) {
  constexpr size_t kPieceBytes = size_t{128} << 10;
  const timeline::Span span("check", {"items", count});
  const size_t piece = std::clamp<size_t>(kPieceBytes / job.out_bytes, 1, count);
  SecretBytes expected(piece * job.out_bytes);
  for (size_t item = 0; item < count; ++item) {
    if (item % piece == 0) {
      throw_if_interrupted();
      reference(in + item * job.in_bytes, expected.data(), std::min(piece, count - item));
    }
    const ByteView wanted(expected.data() + item % piece * job.out_bytes, job.out_bytes);
    if (!equal(ByteView(out + item * job.out_bytes, job.out_bytes), wanted)) return item;
  }
  return std::nullopt;
}

}  // namespace pqaccel
