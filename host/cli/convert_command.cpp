// The one way from a KEM's key to its raw scheme. There is none back, since raw decryption may
// have given the key away.
#include "host/base/text.hpp"
#include "host/cli/command.hpp"
#include "host/cli/keys.hpp"
#include "host/io/output.hpp"
#include "host/scheme/key_file.hpp"

namespace pqaccel::cli {
namespace {

class Convert final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.required("--key", "OLD.key", key_, "A secret or a public key of ring-lwe-512");
    arguments.required("--scheme", "NAME", scheme_, "The new key's scheme: ring-lwe-512-raw");
    arguments.required("-o,--output", "NEW.key", output_, "The file to write");
    arguments.footer(
        "This is for opening raw ciphertexts that were made under a ring-lwe-512 key. The new key\n"
        "holds the same secret as the old one, so for new raw work use keygen.");
  }

  Exit run(const Settings& settings) override {
    const Scheme& scheme = find_scheme(scheme_);
    FileInput input(key_);
    RawKey key =
        read_key(input.read_all(kMaxKeyFileBytes, "a key file"), input.name(), Field::kSecretKey);
    const std::string& old_name = key.scheme->name();
    if (raw_scheme_of(*key.scheme) != &scheme) {
      throw InputError(join("a key of ", old_name, " cannot become one of ", scheme.name(),
                            "; the only conversion is from ring-lwe-512 to ring-lwe-512-raw"));
    }
    const bool secret = key.kind == Field::kSecretKey;
    if (secret && writes_terminal(output_)) {
      throw InputError("this is a secret key; send it to a file or a pipe, not a terminal");
    }
    Output output(output_, settings.force,
                  secret ? Output::Access::kOwnerOnly : Output::Access::kPublic);
    key.scheme = &scheme;
    output.write(write_key(key));
    output.commit();
    warn_if_research_grade(scheme);
    if (secret) {
      tell(join("the new key holds the same secret as the ", old_name,
                " key: decrypt only your own stored blocks with it, and then delete it"));
    }
    return Exit::kSuccess;
  }

 private:
  std::string key_, scheme_, output_;
};

}  // namespace

std::unique_ptr<Command> convert_command() { return std::make_unique<Convert>(); }

}  // namespace pqaccel::cli
