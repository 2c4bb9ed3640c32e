#include "host/cli/command.hpp"
#include "host/cli/keys.hpp"
#include "host/io/output.hpp"
#include "host/scheme/key_file.hpp"
#include "host/scheme/session.hpp"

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
    RawKey key = key_options_.read(key_, Field::kPublicKey);
    if (key.kind == Field::kSecretKey) {
      Session session(settings.options);
      key = key.scheme->public_key_of(session.backend(key.scheme->info().family).executor(0), key);
    }
    output.write(write_key(key));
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
