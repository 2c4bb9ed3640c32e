// The completion script, made from what the commands declare.
#include <map>

#include "host/base/text.hpp"
#include "host/cli/common_options.hpp"
#include "host/cli/option_names.hpp"
#include "host/cli/sample_writer.hpp"
#include "pqaccel/batch.hpp"

namespace pqaccel::cli {
namespace {

constexpr const char* kCompletionStart =
    R"(# Completion for pqaccel. In bash or zsh: source <(pqaccel completion)

# Sets `choices`, from the word's position, the command, the word before it and the word so far.
_pqaccel_choices() {
)";

// With nothing to offer, each shell falls back to file names.
constexpr const char* kCompletionEnd = R"(}

_pqaccel() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} choices=''
  if [[ $word == '=' ]]; then
    word=''
  elif [[ $previous == '=' ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  _pqaccel_choices "$COMP_CWORD" "${COMP_WORDS[1]}" "$previous" "$word"
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}

_pqaccel_zsh() {
  local previous=${words[CURRENT - 1]} choices=''
  if compset -P 1 '--*='; then previous=${IPREFIX%=}; fi
  _pqaccel_choices $((CURRENT - 1)) "${words[2]}" "$previous" "$PREFIX"
  compadd -- ${=choices} || _files
}

if [[ -n ${ZSH_VERSION-} ]]; then
  typeset -f compdef > /dev/null || { autoload -U compinit && compinit -i; }
  compdef _pqaccel_zsh pqaccel
else
  complete -o default -F _pqaccel pqaccel
fi
)";

template <typename List, typename Name>
std::string words_of(const List& list, Name&& name) {
  std::string words;
  for (const auto& entry : list) words += join(words.empty() ? "" : " ", name(entry));
  return words;
}

// By the word that comes before them.
std::map<std::string, std::string> value_choices() {
  const auto named = [](const auto& entry) { return entry.name; };
  const auto itself = [](std::string_view name) { return name; };
  return {
      {"--api", words_of(choices_of("api"), itself)},
      {"--backend", words_of(choices_of("backend"), itself)},
      {"--format", words_of(sample_format_names(), itself)},
      {"--multiplier", words_of(choices_of("multiplier"), itself)},
      {"--pre-hash", words_of(choices_of("pre_hash"), itself)},
      {"--precision", "64 128"},
      {"--prng", words_of(choices_of("prng"), itself)},
      {"--sampler", "auto " + words_of(choices_of("sampler"), itself)},
      {"--scheme", words_of(scheme_infos(), [](const auto& scheme) { return scheme->name; })},
      {"batch", words_of(op_shapes(), named)},
      {"completion", "bash zsh"},
      {"help", words_of(all_commands(), named)},
      {"params", "search"},
  };
}

class Completion final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.optional_positional("SHELL", shell_, "bash or zsh; one script serves both");
    arguments.footer("To use it now, or in a start-up file: source <(pqaccel completion)");
  }

  Exit run(const Settings& /*settings*/) override {
    if (shell_) choose("shell", *shell_, {"bash", "zsh"});
    const std::string commands =
        words_of(all_commands(), [](const CommandRow& row) { return row.name; });
    std::string script =
        join(kCompletionStart, "  if (($1 == 1)); then\n    choices='", commands,
             " help --help --version'\n", "  elif [[ $4 == -* ]]; then\n    case $2 in\n");
    for (const CommandRow& row : all_commands()) {
      OptionNames names;
      row.make()->declare(names);
      CommonOptions().declare(names);
      const std::string words = words_of(names.found, [](const std::string& name) { return name; });
      script += join("      ", row.name, ") choices='--help ", words, "' ;;\n");
    }
    script += "    esac\n  else\n    case $3 in\n";
    for (const auto& [before, choices] : value_choices()) {
      script += join("      ", before, ") choices='", choices, "' ;;\n");
    }
    print(join(script, "    esac\n  fi\n", kCompletionEnd));
    return Exit::kSuccess;
  }

 private:
  std::optional<std::string> shell_;
};

}  // namespace

std::unique_ptr<Command> completion_command() { return std::make_unique<Completion>(); }

}  // namespace pqaccel::cli
