// A file of samples, whose shape is told from its contents; docs/glitch.md has the rules.
#pragma once

#include <memory>
#include <string>
#include <unordered_set>
#include <vector>

#include "host/format/number_reader.hpp"

namespace pqaccel {

// Memory is bounded, whatever the file's length. Every failure is an InputError with its place.
class SampleFile {
 public:
  enum class Shape {
    kList,       // values, in any layout
    kHistogram,  // value,count
    kTrapdoor,   // value,center,sigma
  };

  // Rows of three integers are a list if `sigma_is_known`, and a trapdoor sampler's if not.
  SampleFile(Input& input, bool sigma_is_known);
  ~SampleFile();

  Shape shape() const { return shape_; }

  // The next numbers, in the file's order: integers, but for a centre or a sigma the bits of its
  // double. False at the end.
  bool next_block(std::vector<int64_t>& words);

 private:
  class Lookahead;

  bool holds_distinct_pairs();
  bool next_of_list(int64_t& word);
  bool next_of_histogram(int64_t& word);
  bool next_of_trapdoor(int64_t& word);
  void require_column(bool present, size_t columns, const char* rule);
  bool is_new_value(int64_t value);

  std::unique_ptr<Lookahead> numbers_;
  Shape shape_ = Shape::kList;
  std::vector<int64_t> held_;           // read before the shape was known
  std::unordered_set<int64_t> values_;  // of a histogram's first rows
  uint64_t taken_ = 0;                  // numbers
  bool one_column_ = true;
};

}  // namespace pqaccel
