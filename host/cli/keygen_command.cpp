#include <filesystem>

#include "host/base/text.hpp"
#include "host/cli/command.hpp"
#include "host/cli/key_pair_files.hpp"
#include "host/cli/passphrase.hpp"
#include "host/cli/table.hpp"
#include "host/io/output.hpp"
#include "host/io/output_kind.hpp"

namespace pqaccel::cli {
namespace {

constexpr const char* kAdvice =
    "ml-dsa-65 to sign, or ml-kem-768 to encrypt (pqaccel params lists all)";

class Keygen final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.option("--scheme", "NAME", scheme_, kAdvice);
    arguments.option("-o,--output", "NAME", name_,
                     "Write NAME.pub and NAME.key (mode 0600); - sends both to a pipe");
    arguments.option("--passphrase-file", "FILE", passphrase_file_,
                     "ML-KEM and ML-DSA: encrypt the secret key with its first line");
  }

  Exit run(const Settings& settings) override {
    if (!scheme_) throw InputError(join("choose a --scheme: ", kAdvice));
    const std::string& scheme = scheme_info(*scheme_).name;
    const std::string name = name_.value_or("");
    const std::string last = std::filesystem::path(name).filename();
    if (last.empty() || last == "." || last == "..") {
      throw InputError("give -o NAME, for NAME.pub and NAME.key");
    }
    if (name != "-" && is_stream(name)) {
      throw InputError(join(printable(name),
                            " is a device, a pipe or a descriptor, not a name for two files; use "
                            "-o - to send both keys to standard output"));
    }
    if (passphrase_file_) FileLedger::add_input(*passphrase_file_);
    const auto path = [&](const char* ending) { return name == "-" ? name : name + ending; };
    refuse_key_on_terminal(path(".key"));
    for (const char* ending : {".key", ".pub"}) {
      Output::check(path(ending), settings.force);
    }
    std::optional<SecretBytes> passphrase;
    if (passphrase_file_) passphrase = read_passphrase(*passphrase_file_);

    const KeyPair pair = Accelerator(settings.options).keygen(scheme);
    SecretBytes public_file = pair.public_key.serialize_wiped();
    const SecretBytes secret_file = pair.secret_key.serialize_wiped(passphrase);
    if (name == "-") {
      append(public_file, secret_file);
      Output output(name, settings.force, Output::Access::kOwnerOnly);
      output.write(public_file);
      output.commit();
    } else {
      write_key_pair(name, public_file, secret_file, settings.force);
    }

    if (settings.json && name != "-") {
      Table table({"scheme", "public_key_file", "secret_key_file"});
      table.add({scheme, printable(path(".pub")), printable(path(".key"))});
      print(table.json());
    }
    return Exit::kSuccess;
  }

 private:
  std::optional<std::string> scheme_, name_, passphrase_file_;
};

}  // namespace

std::unique_ptr<Command> keygen_command() { return std::make_unique<Keygen>(); }

}  // namespace pqaccel::cli
