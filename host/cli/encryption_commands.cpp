// `encrypt` and `decrypt`.
#include "host/base/text.hpp"
#include "host/cli/command.hpp"
#include "host/cli/keys.hpp"
#include "host/cli/progress.hpp"
#include "host/sealed/sealed_file.hpp"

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
    arguments.footer(
        encrypts_ ? "Anyone with the public key can encrypt: sign the file to show who did."
                  : "OUT appears only if the whole file is authentic. A pipe gets each chunk once\n"
                    "that is authenticated, so check the exit status before you use the whole.");
  }

  Exit run(const Settings& settings) override {
    if (key_ == "-" && input_ == "-") throw InputError("standard input (-) can be read only once");
    if (encrypts_ && output_ == "-" && isatty(STDOUT_FILENO) != 0) {
      throw InputError("the encrypted file is binary; send it to a file or a pipe, not a terminal");
    }
    const RawKey key = load_key(key_, encrypts_ ? Op::kEncrypt : Op::kDecrypt);
    require_kem(*key.scheme);
    FileInput input(input_);
    for (const std::string& path : {key_, input_}) refuse_same_file(path, output_);
    Output output(output_, settings.force);
    Progress progress("bytes", total_size({input_}));
    Session session(settings.options);
    (encrypts_ ? seal_file : open_sealed_file)(
        session, key, {input, output, [&](size_t bytes) { progress.advance(bytes); }});
    output.commit();
    return Exit::kSuccess;
  }

 private:
  bool encrypts_;
  std::string key_, input_, output_;
};

}  // namespace

std::unique_ptr<Command> encrypt_command() { return std::make_unique<FileEncryption>(true); }
std::unique_ptr<Command> decrypt_command() { return std::make_unique<FileEncryption>(false); }

}  // namespace pqaccel::cli
