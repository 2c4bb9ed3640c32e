// The forms in which samples are written (docs/samplers.md).
#pragma once

#include "host/format/histogram.hpp"
#include "host/io/output.hpp"
#include "pqaccel/samples.hpp"

namespace pqaccel {

enum class SampleFormat { kText, kNpy, kHistogram };

// In the order of SampleFormat.
const std::vector<std::string_view>& sample_format_names();

class SampleWriter {
 public:
  // With `json`, a line of text or of a histogram is a JSON value. `rows` matters only to .npy.
  // `on_rows` hears of each delivery.
  SampleWriter(Output& output, SampleFormat format, bool json, uint64_t rows, size_t columns,
               std::function<void(uint64_t rows)> on_rows);

  std::unique_ptr<SampleSink> make_sink();

  // After the last delivery.
  void finish();

 private:
  class Sink;
  class TextSink;
  class NpySink;
  class HistogramSink;

  Output& output_;
  SampleFormat format_;
  bool json_;
  size_t columns_;
  std::function<void(uint64_t)> on_rows_;
  std::string npy_header_;  // until it is written, with the first samples
  std::unique_ptr<Histogram> histogram_;
};

}  // namespace pqaccel
