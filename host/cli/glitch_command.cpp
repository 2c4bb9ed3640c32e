// Reads the file here, and leaves the statistics to scripts/pqaccel/glitch.
#include <filesystem>

#include "host/base/text.hpp"
#include "host/cli/command.hpp"
#include "host/cli/progress.hpp"
#include "host/cli/python_side.hpp"
#include "host/format/sample_file.hpp"
#include "host/io/output.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel::cli {
namespace {

std::string picture_format(const std::string& path) {
  if (path == "-") throw InputError("--plot needs a file, since the report takes standard output");
  const std::string ending = lower_case(std::filesystem::path(path).extension().string());
  if (ending.empty()) return "png";
  if (ending == ".png" || ending == ".svg" || ending == ".pdf") return ending.substr(1);
  throw InputError("--plot writes .png, .svg or .pdf, not " + excerpt(ending));
}

class Glitch final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.positional("FILE", path_, "Samples, as text or .npy; - is standard input");
    arguments.option("--sigma", "X", sigma_, "The standard deviation that they should have");
    arguments.option("--center", "C", center_, "The centre that they should have (default 0)");
    arguments.flag("--half", half_, "A half Gaussian: only the integers at or above the centre");
    arguments.option("--plot", "OUT.png", plot_, "Draw the histogram, residuals and Q-Q plot");
    arguments.footer(
        "FILE is a list of integers, a histogram of value,count rows, or a trapdoor sampler's\n"
        "value,center,sigma rows, which need no --sigma. The target's mass is proportional to\n"
        "exp(-(x - C)^2 / (2 X^2)). The exit status is 1 if the samples fail, as a correct\n"
        "sampler's do at most once in 1000 runs.");
  }

  Exit run(const Settings& settings) override {
    PythonSide::Options options;
    if (sigma_) options["sigma"] = shortest(real_option("--sigma", *sigma_));
    if (center_) options["center"] = shortest(real_option("--center", *center_));
    if (half_) options["half"] = "";
    if (settings.json) options["json"] = "";
    std::optional<Output> picture;
    if (plot_) {
      options["plot"] = picture_format(*plot_);
      FileLedger::add_input(path_);
      picture.emplace(*plot_, settings.force);
    }
    const PythonSide::Answer answer = judge(options);
    if (picture) {
      picture->write(answer.attachment);
      picture->commit();
    }
    print(answer.text);
    return answer.status;
  }

 private:
  PythonSide::Answer judge(PythonSide::Options options) const {
    FileInput file(path_);
    Progress progress("bytes", total_size({path_}), reads_terminal(path_));
    ProgressInput input(file, progress);
    SampleFile samples(input, sigma_.has_value());
    options["name"] = file.name();
    options["shape"] = name_of(samples.shape(), file.name());
    PythonSide python("pqaccel.glitch.command", options);
    for (std::vector<int64_t> words; samples.next_block(words);) {
      if (!python.send({words.data(), words.size() * sizeof words[0]})) break;
    }
    return python.finish();
  }

  // Checks that the options suit the shape.
  const char* name_of(SampleFile::Shape shape, const std::string& file) const {
    if (shape != SampleFile::Shape::kTrapdoor) {
      if (!sigma_) throw InputError("--sigma is required, unless the rows are value,center,sigma");
      return shape == SampleFile::Shape::kList ? "list" : "histogram";
    }
    if (half_) throw InputError("--half does not apply to value,center,sigma rows");
    if (sigma_ || center_) {
      tell(file + " has a centre and a sigma in each row, so --sigma and --center are not used");
    }
    return "trapdoor";
  }

  std::string path_;
  std::optional<std::string> sigma_, center_, plot_;
  bool half_ = false;
};

}  // namespace

std::unique_ptr<Command> glitch_command() { return std::make_unique<Glitch>(); }

}  // namespace pqaccel::cli
