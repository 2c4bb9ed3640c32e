#include "host/base/interrupt.hpp"
#include "host/base/text.hpp"
#include "host/cli/command.hpp"
#include "host/cli/progress.hpp"
#include "host/cli/row_files.hpp"
#include "host/cli/sample_writer.hpp"
#include "host/format/number.hpp"

namespace pqaccel::cli {
namespace {

class Sample final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.option("--sampler", "NAME", sampler_,
                     "auto (the default), " + list_of(choices_of("sampler")));
    arguments.option("--sigma", "X", sigma_,
                     "The standard deviation: the mass at x goes as exp(-(x - C)^2 / (2 X^2))");
    arguments.option("--center", "C", center_, "The centre; 0 by default");
    arguments.option(
        "--count", "N", count_,
        "How many samples, such as 1000, 1e6 or 2^36; with a file, all of it by default");
    arguments.option("--prng", "NAME", generator_,
                     "shake256 (the default), aes256-ctr, or trivium, whose key has only 80 bits");
    arguments.option("--precision", "BITS", precision_,
                     "Of a table sampler: 64 (the default) or 128");
    arguments.option("--eta", "N", eta_, "Of the binomial sampler, whose variance is N/2");
    arguments.option("--centers", "FILE", paths_.centers,
                     "A centre for each sample, as text or .npy");
    arguments.option("--sigmas", "FILE", paths_.sigmas, "A standard deviation for each sample");
    arguments.option("--sigma-min", "X", sigma_min_, "A public bound below every one of --sigmas");
    arguments.option("--modulus", "Q", modulus_, "Of g-lattice");
    arguments.option("--base", "B", base_, "Of g-lattice");
    arguments.option("--syndromes", "FILE", paths_.syndromes,
                     "Of g-lattice: integers modulo Q, each of which gives a row of output");
    arguments.option(
        "--format", "NAME", format_,
        "text, npy (int32) or histogram (value,count rows); by default npy if OUT ends "
        "in .npy, else text");
    arguments.option("-o,--output", "OUT", output_, "A file; standard output by default");
    arguments.footer(
        "auto takes the fastest constant-time sampler that fits, the same on every backend; with\n"
        "--sigmas its timing hides the widths too. knuth-yao-shuffle is not constant-time.\n"
        "docs/samplers.md gives each sampler's range and accuracy, and what its timing hides.");
  }

  Exit run(const Settings& settings) override {
    Accelerator accelerator(settings.options);
    const Samples stream = accelerator.samples(
        {real_from("--sigma", sigma_), real_from("--center", center_),
         real_from("--sigma-min", sigma_min_), integer_from<int>("--precision", precision_),
         integer_from<int>("--eta", eta_), sampler_.value_or("auto"),
         generator_.value_or("shake256")},
        {paths_.centers.has_value(), paths_.sigmas.has_value(), paths_.syndromes.has_value(),
         integer_from<int64_t>("--modulus", modulus_), integer_from<int64_t>("--base", base_)});
    const std::string path = output_.value_or("-");
    const SampleFormat format = format_for(path, settings.json);
    for (const std::string& input : paths_.all()) FileLedger::add_input(input);
    Output output(path, settings.force, Output::Access::kOwnerOnly);  // they may be a key's noise
    const std::optional<uint64_t> count = count_for(format);
    const std::unique_ptr<RowSource> source = open_row_files(paths_, count_ ? count : std::nullopt);

    Progress progress(stream.columns() == 1 ? "samples" : "rows", count.value_or(0),
                      format == SampleFormat::kText && writes_terminal(path));
    SampleWriter writer(output, format, settings.json, count.value_or(0), stream.columns(),
                        [&](uint64_t rows) { progress.advance(rows); });
    stream.draw(count, source.get(), [&] { return writer.make_sink(); });
    if (Wiped<SampleRow> row; count && !count_ && source->next(&row, 1) != 0) {
      throw InputError(
          "the input grew after its rows were counted; try again once nothing writes to it");
    }
    erase_status_line();
    writer.finish();
    output.commit();
    return Exit::kSuccess;
  }

 private:
  using Text = std::optional<std::string>;

  static std::optional<double> real_from(const std::string& name, const Text& text) {
    return text ? std::optional(real_option(name, *text)) : std::nullopt;
  }

  // Each sampler names its own range.
  template <typename Integer>
  static std::optional<Integer> integer_from(const std::string& name, const Text& text) {
    if (!text) return std::nullopt;
    const std::optional<Number> number = parse_number(trimmed(*text));
    if (!number || !number->integer) {
      throw InputError(join(name, " must be an integer, not ", excerpt(*text)));
    }
    const auto value = static_cast<Integer>(*number->integer);
    if (value != number->integer)
      throw InputError(join(name, " is out of range: ", excerpt(*text)));
    return value;
  }

  SampleFormat format_for(const std::string& path, bool json) const {
    const std::string name = format_.value_or(ends_with(lower_case(path), ".npy") ? "npy" : "text");
    const auto format = static_cast<SampleFormat>(choose("format", name, sample_format_names()));
    if (format != SampleFormat::kNpy) return format;
    if (json) throw InputError("--json goes with --format text or histogram, not npy");
    if (writes_terminal(path)) throw InputError("npy is binary; name a file with -o");
    return format;
  }

  std::optional<uint64_t> count_for(SampleFormat format) const {
    constexpr int64_t kMaxCountBits = 60;
    if (count_ && starts_with(*count_, "2^")) {
      return uint64_t{1} << integer_option("the exponent of --count", count_->substr(2), 0,
                                           kMaxCountBits);
    }
    if (count_) return integer_option("--count", *count_, 0, int64_t{1} << kMaxCountBits);
    if (paths_.all().empty()) throw InputError("give --count, the number of samples");
    return format == SampleFormat::kNpy ? std::optional(count_rows()) : std::nullopt;
  }

  // A .npy file starts with its length, so the input is read twice.
  uint64_t count_rows() const {
    const std::unique_ptr<RowSource> source = open_row_files(paths_);
    if (total_size(paths_.all()) == 0 || paths_.centers == "-" || paths_.sigmas == "-" ||
        paths_.syndromes == "-") {
      SampleRow first;
      source->next(&first, 1);  // an empty file has its own message
      throw InputError("npy starts with its length, so input from a pipe needs --count");
    }
    uint64_t rows = 0;
    for (Wiped<SampleRow> row; source->next(&row, 1) != 0; ++rows) throw_if_interrupted();
    return rows;
  }

  Text sampler_, sigma_, center_, count_, generator_, precision_, eta_, sigma_min_, modulus_, base_;
  Text format_, output_;
  RowPaths paths_;
};

}  // namespace

std::unique_ptr<Command> sample_command() { return std::make_unique<Sample>(); }

}  // namespace pqaccel::cli
