// Streams of samples, of any length.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace pqaccel {

// What to sample from. The fields are the options of `pqaccel sample` (docs/samplers.md).
struct Distribution {
  std::optional<double> sigma;  // the standard deviation
  std::optional<double> center;
  std::optional<double> sigma_min;  // a public bound below every width
  std::optional<int> precision, eta;
  std::string sampler = "auto", prng = "shake256";
};

// What comes with each row. A modulus, a base and syndromes are the G-lattice sampler's.
struct RowInputs {
  bool centers = false, sigmas = false, syndromes = false;
  std::optional<int64_t> modulus = {}, base = {};
};

// What one row of output is drawn from. A centre or width that is not given for each row is the
// request's, or zero. All three are secret.
struct SampleRow {
  double center = 0, sigma = 0;
  int64_t syndrome = 0;
};

// Each is null, or has an entry for every row.
struct RowArrays {
  const double* centers = nullptr;
  const double* sigmas = nullptr;
  const int64_t* syndromes = nullptr;
};

// The centres, widths or syndromes of successive rows.
class RowSource {
 public:
  virtual ~RowSource() = default;

  // Sets the fields that the request gives, in from 1 to `room` rows. Returns how many, or 0 at the
  // end.
  virtual size_t next(SampleRow* rows, size_t room) = 0;

  // Of one of the rows that next() last gave, for a message; empty for "item N".
  virtual std::string place(size_t /*index*/) const { return {}; }

  // From any thread: ends a wait in next().
  virtual void cancel() {}
};

// One thread's way to the output.
class SampleSink {
 public:
  virtual ~SampleSink() = default;

  // Runs beside other sinks, and replaces what was prepared before. The numbers, whole rows of
  // them, last until deliver().
  virtual void prepare(const int32_t* numbers, size_t count) = 0;

  // One sink delivers at a time, in the order of the stream.
  virtual void deliver() = 0;
};

using SinkMaker = std::function<std::unique_ptr<SampleSink>()>;

// A part of a stream's blocks. A block's samples depend on no other block.
struct BlockRange {
  uint64_t first = 0, count = UINT64_MAX;
};

// The samples of one call, from Accelerator::samples. It must not outlive the accelerator.
class Samples {
 public:
  size_t columns() const;      // numbers in a row
  double block_yield() const;  // the rows that a block gives, roughly where trials are rejected

  // Delivers the first `count` rows, or with no count one for each of `source`'s, and returns how
  // many. `source` is null if rows have no inputs. Only then may `blocks` be a part of the stream,
  // whose end may come before `count`.
  uint64_t draw(std::optional<uint64_t> count, RowSource* source, const SinkMaker& make_sink,
                BlockRange blocks = {}) const;

  // The first `rows` rows, in the caller's memory.
  void draw(size_t rows, const RowArrays& arrays, int32_t* samples) const;

 private:
  friend class Accelerator;
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace pqaccel
