#include "host/base/text.hpp"
#include "host/cli/command.hpp"
#include "host/cli/keys.hpp"
#include "host/cli/table.hpp"
#include "host/io/output.hpp"
#include "host/scheme/key_file.hpp"
#include "host/scheme/session.hpp"

namespace pqaccel::cli {
namespace {

class Keygen final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.required("--scheme", "NAME", scheme_, "One of those that pqaccel params lists");
    arguments.required("-o,--output", "NAME", name_,
                       "Write NAME.pub and NAME.key (mode 0600); - prints both");
  }

  Exit run(const Settings& settings) override {
    const Scheme& scheme = find_scheme(scheme_);
    if (name_.empty() || ends_with(name_, "/")) throw InputError("-o needs a name for the keys");
    const auto path = [&](const char* ending) { return name_ == "-" ? name_ : name_ + ending; };
    Output secret_file(path(".key"), settings.force, Output::Access::kOwnerOnly);
    Output public_file(path(".pub"), settings.force);

    std::vector<Item> pair(1);
    Session(settings.options).start(scheme, Op::kKeygen, nullptr).apply_all(pair);
    public_file.write(write_key({&scheme, Field::kPublicKey, pair[0][Field::kPublicKey]}));
    secret_file.write(write_key({&scheme, Field::kSecretKey, pair[0][Field::kSecretKey]}));
    // Both are on the disk before either appears, and a public key never appears alone.
    for (Output* file : {&secret_file, &public_file}) file->flush();
    for (Output* file : {&secret_file, &public_file}) file->commit();

    warn_if_research_grade(scheme);
    if (settings.json && name_ != "-") {
      Table table({"scheme", "public_key_file", "secret_key_file"});
      table.add({scheme.name(), public_file.name(), secret_file.name()});
      print(table.json());
    }
    return Exit::kSuccess;
  }

 private:
  std::string scheme_, name_;
};

}  // namespace

std::unique_ptr<Command> keygen_command() { return std::make_unique<Keygen>(); }

}  // namespace pqaccel::cli
