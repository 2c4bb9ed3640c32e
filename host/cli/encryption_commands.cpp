// `encrypt` and `decrypt`.
#include "host/cli/command.hpp"
#include "host/cli/keys.hpp"
#include "host/cli/progress.hpp"
#include "host/io/output.hpp"

namespace pqaccel::cli {
namespace {

class FileEncryption final : public Command {
 public:
  explicit FileEncryption(bool encrypts) : encrypts_(encrypts) {}

  void declare(Arguments& arguments) override {
    arguments.required("--key", encrypts_ ? "NAME.pub" : "NAME.key", key_,
                       encrypts_ ? "The recipient's public key" : "The secret key");
    arguments.required("-o,--output", "OUT", output_, "The file to write; - is standard output");
    arguments.positional("FILE", input_, "The file to read; - is standard input");
    key_options_.declare(arguments);
    arguments.footer(
        encrypts_
            ? "Anyone with the public key can encrypt: sign the file to show who did."
            : "OUT has mode 0600, and appears only if the whole file is authentic. A pipe gets\n"
              "each chunk once that is authenticated, so check the exit status before you use it.");
  }

  Exit run(const Settings& settings) override {
    const std::vector<std::string> inputs = key_options_.with_passphrase_file({key_, input_});
    refuse_shared_standard_input(inputs);
    if (encrypts_ && writes_terminal(output_)) {
      throw InputError("the encrypted file is binary; send it to a file or a pipe, not a terminal");
    }
    const Key key = key_options_.load(key_, encrypts_ ? Op::kEncrypt : Op::kDecrypt);
    require_kem(key.info());
    FileInput input(input_);
    // With Linux's 64 KiB, the writer of a pipe sleeps four times a chunk, which halves the rate.
    if (input_ == "-") widen_pipe(STDIN_FILENO);
    for (const std::string& path : inputs) FileLedger::add_input(path);
    Output output(output_, settings.force,
                  encrypts_ ? Output::Access::kPublic : Output::Access::kOwnerOnly);
    Progress progress("bytes", total_size({input_}),
                      reads_terminal(input_) || writes_terminal(output_));
    ProgressInput counted(input, progress);
    const Source source(
        [&](uint8_t* data, size_t room) { return *counted.read_some(data, room, kNoDeadline); },
        input.name(), [&] { input.cancel(); });
    const Destination destination([&](ByteView bytes) { output.write(bytes); });
    Accelerator accelerator(settings.options);
    encrypts_ ? accelerator.encrypt_file(key, source, destination)
              : accelerator.decrypt_file(key, source, destination);
    output.commit();
    return Exit::kSuccess;
  }

 private:
  bool encrypts_;
  std::string key_, input_, output_;
  KeyOptions key_options_;
};

}  // namespace

std::unique_ptr<Command> encrypt_command() { return std::make_unique<FileEncryption>(true); }
std::unique_ptr<Command> decrypt_command() { return std::make_unique<FileEncryption>(false); }

}  // namespace pqaccel::cli
