#include "host/cli/command.hpp"
#include "host/cli/keys.hpp"
#include "host/io/input.hpp"
#include "host/io/output.hpp"

namespace pqaccel::cli {
namespace {

class Pubkey final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.required("--key", "NAME.key", key_, "A secret key, or a public one in any form");
    arguments.option("-o,--output", "OUT", output_,
                     "The file to write; standard output by default");
    key_options_.declare(arguments);
  }

  Exit run(const Settings& settings) override {
    const std::string path = output_.value_or("-");
    refuse_shared_standard_input(key_options_.with_passphrase_file({key_}));
    for (const std::string& input : key_options_.with_passphrase_file({key_})) {
      FileLedger::add_input(input);
    }
    Output output(path, settings.force);
    output.write(key_options_.read(key_, Field::kPublicKey).public_key().serialize_wiped());
    output.commit();
    return Exit::kSuccess;
  }

 private:
  std::string key_;
  std::optional<std::string> output_;
  KeyOptions key_options_;
};

}  // namespace

std::unique_ptr<Command> pubkey_command() { return std::make_unique<Pubkey>(); }

}  // namespace pqaccel::cli
