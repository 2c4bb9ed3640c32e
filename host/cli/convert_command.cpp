// The one way from a KEM's key to its raw scheme. There is none back, since raw decryption may
// have given the key away.
#include "host/base/text.hpp"
#include "host/cli/command.hpp"
#include "host/cli/keys.hpp"
#include "host/io/output.hpp"
#include "host/io/output_kind.hpp"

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
    const SchemeInfo& scheme = scheme_info(scheme_);
    const Key old_key = KeyOptions().read(key_, Field::kSecretKey), key = old_key.convert(scheme_);
    const bool secret = key.is_secret();
    if (secret) refuse_key_on_terminal(output_);
    Output output(output_, settings.force,
                  secret ? Output::Access::kOwnerOnly : Output::Access::kPublic);
    output.write(key.serialize_wiped());
    output.commit();
    tell(scheme.caution());
    if (secret) {
      tell(join("the new key holds the same secret as the ", old_key.scheme(),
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
