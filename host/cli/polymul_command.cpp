#include "host/base/text.hpp"
#include "host/cli/command.hpp"
#include "host/format/number_reader.hpp"
#include "host/io/output.hpp"

namespace pqaccel::cli {
namespace {

std::vector<int64_t> read_polynomial(const std::string& path) {
  FileInput input(path);
  std::vector<int64_t> coefficients = read_integer_list(input, kMaxCoefficients);
  if (coefficients.empty()) throw InputError(input.name() + " holds no numbers");
  return coefficients;
}

class Polymul final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.required("--modulus", "Q", modulus_, "From 2 to 2147483647");
    arguments.option("--multiplier", "NAME", multiplier_,
                     list_of(choices_of("multiplier")) + "; by default ntt if it fits, else comba");
    arguments.positional("A", a_, "A file of n integers, lowest degree first; - is standard input");
    arguments.positional("B", b_, "The same; for sparse, A or B holds only -1, 0 and 1");
    arguments.footer(
        "Prints A*B mod (x^n + 1, Q), one coefficient a line, in [0, Q). n is a power of two from\n"
        "16 to 1024. The files are text or .npy. ntt needs a prime Q that is 1 modulo 2n.");
  }

  Exit run(const Settings& settings) override {
    const int64_t modulus = integer_option("--modulus", modulus_, 2, kMaxPolymulModulus);
    refuse_shared_standard_input({a_, b_});
    const std::vector<int64_t> a = read_polynomial(a_), b = read_polynomial(b_);
    std::string text;
    for (const uint32_t coefficient :
         Accelerator(settings.options).polymul(a, b, modulus, multiplier_.value_or(""))) {
      text += join(text.empty() ? "" : settings.json ? ", " : "\n", coefficient);
    }
    Output output("-", false, Output::Access::kOwnerOnly);  // an operand may be a secret
    output.write_lines(settings.json ? "[" + text + "]\n" : text + "\n");
    output.commit();
    return Exit::kSuccess;
  }

 private:
  std::string modulus_, a_, b_;
  std::optional<std::string> multiplier_;
};

}  // namespace

std::unique_ptr<Command> polymul_command() { return std::make_unique<Polymul>(); }

}  // namespace pqaccel::cli
