#include "host/base/text.hpp"
#include "host/cli/batch/json_lines.hpp"
#include "host/cli/common_options.hpp"
#include "host/cli/failure.hpp"
#include "host/cli/keys.hpp"
#include "host/cli/option_names.hpp"
#include "host/cli/progress.hpp"
#include "host/cli/signature_form.hpp"

namespace pqaccel::cli {
namespace {

std::string field_list(const std::vector<Field>& fields, const char* if_none) {
  std::vector<std::string_view> names;
  for (const Field field : fields) names.push_back(name_of(field));
  return names.empty() ? if_none : list_of(names, "and");
}

std::string help_on_fields() {
  std::string text = "Each line is a JSON object with fields in hex:\n";
  for (const OpShape& shape : op_shapes()) {
    text += join("  ", shape.name, ": ", field_list(shape.inputs, "{}"), " -> ",
                 field_list(shape.outputs, "valid"), "\n");
  }
  return text +
         "ML-DSA also reads a line's own context. A field named like any other option is an "
         "error.\n"
         "The rest pass through, except valid, error, secret_key and the message of encrypt. A "
         "bad\n"
         "line is answered with an error field, and the others still run.\n\n"
         "encrypt and decrypt are the papers' raw one-block schemes, for study. They decrypt "
         "wrongly\n"
         "about one time in a hundred, and chosen ciphertexts reveal the key. To protect data, "
         "use\n"
         "encaps and decaps, or pqaccel encrypt.";
}

class Batch final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.positional("OP", op_, "One of the operations below");
    arguments.option("--key", "FILE", key_, "The key for every line");
    key_options_.declare(arguments,
                         "For keygen, a raw --key, or a public_key or secret_key in each line");
    form_.declare(arguments, /*signs=*/true);
    arguments.footer(help_on_fields());
  }

  Exit run(const Settings& settings) override {
    const Op op = op_named(op_);
    const std::optional<Key> key = shared_key(op);
    const SchemeInfo& scheme = key ? key->info() : *key_options_.scheme();
    if (op == Op::kEncaps || op == Op::kDecaps) require_kem(scheme);
    Accelerator accelerator(settings.options);
    return stream(accelerator, {op, key ? Keys(*key) : Keys(), scheme.name, {}, form_.form()},
                  rules_for(scheme, op));
  }

 private:
  std::optional<Key> shared_key(Op op) const {
    const bool has_scheme = key_options_.scheme() != nullptr;
    if (op == Op::kKeygen && (key_ || !has_scheme)) {
      throw InputError("batch keygen takes --scheme NAME, and no --key");
    }
    if (op == Op::kKeygen && writes_terminal("-")) {
      throw InputError("secret keys are not for a terminal; send them to a file or a pipe");
    }
    if (!key_ && !has_scheme) {
      throw InputError("give --key FILE, or --scheme NAME and a key in each line");
    }
    if (key_ == "-") throw InputError("standard input holds the batch; give --key a file");
    refuse_shared_standard_input(key_options_.with_passphrase_file({"-"}));
    return key_ ? std::optional(key_options_.load(*key_, op)) : std::nullopt;
  }

  LineRules rules_for(const SchemeInfo& scheme, Op op) {
    OptionNames options;
    declare(options);
    CommonOptions().declare(options);
    LineRules rules{options.found, {}};
    if (!scheme.takes_context(op)) {
      rules.no_context = "a context is only for sign and verify with ML-DSA";
    } else if (const char* option = form_.context_option()) {
      rules.no_context =
          join("the line has a context, and ", option, " settles it already; use one of them");
    }
    return rules;
  }

  static Exit stream(Accelerator& accelerator, const Request& request, const LineRules& rules) {
    FileInput input("-");
    widen_pipe(STDIN_FILENO);  // so that a writer can get a whole launch ahead
    const Op op = request.op;
    const bool secret = op != Op::kSign && op != Op::kVerify && op != Op::kEncrypt;
    Output output("-", false, secret ? Output::Access::kOwnerOnly : Output::Access::kPublic);
    BatchTotals totals;
    try {
      Progress progress("lines", 0, reads_terminal("-") || writes_terminal("-"));
      run_json_lines(accelerator, request, rules, input, output, totals,
                     [&](size_t lines) { progress.advance(lines); });
    } catch (const std::exception& failure) {
      if (!totals.started) throw;
      tell(join(cause_of(failure), "; the first unanswered line is line ",
                totals.first_unanswered_line));
      return exit_for(failure);
    }
    output.commit();
    if (totals.bad != 0) {
      tell(join(totals.bad, " of ", totals.answered, " lines had errors; the first was ",
                totals.first_bad));
      return Exit::kBadInput;
    }
    return totals.invalid != 0 ? Exit::kNegative : Exit::kSuccess;
  }

  std::string op_;
  std::optional<std::string> key_;
  KeyOptions key_options_;
  SignatureFormOptions form_;
};

}  // namespace

std::unique_ptr<Command> batch_command() { return std::make_unique<Batch>(); }

}  // namespace pqaccel::cli
