// `sign` and `verify`: a batch with one item for each file.
#include <algorithm>
#include <filesystem>
#include <set>

#include "host/base/text.hpp"
#include "host/cli/command.hpp"
#include "host/cli/keys.hpp"
#include "host/cli/progress.hpp"
#include "host/cli/signature_form.hpp"
#include "host/cli/table.hpp"
#include "host/io/output.hpp"

namespace pqaccel::cli {
namespace {

// For shorter files, the signature takes longer than the reading, so progress is counted in files.
constexpr uint64_t kLongFileBytes = 64 << 10;

// For more signatures, syncing their whole file system is quicker than syncing each.
constexpr size_t kMostSyncedSingly = 16;

// A file that fails is reported, and the others still run.
class FilesCommand : public Command {
 public:
  Exit run(const Settings& settings) final {
    check_usage();
    settings_ = &settings;
    const Key key = key_options_.load(key_, op_);
    if (key.info().standard && writes_standard_output() && writes_terminal("-")) {
      throw InputError(join("a signature of ", key.scheme(),
                            " is binary; send it to a file or a pipe, not a terminal"));
    }
    const uint64_t bytes = total_size(files_);
    counts_files_ = files_.size() > 1 && bytes < files_.size() * kLongFileBytes;
    Progress progress(counts_files_ ? "files" : "bytes", counts_files_ ? files_.size() : bytes,
                      std::any_of(files_.begin(), files_.end(), reads_terminal));
    Accelerator(settings.options).run({op_, key, {}, files_.size(), form_.form()}, [&](size_t) {
      return std::make_unique<FileFeed>(*this, key.info(), progress);
    });
    written_.sync();
    if (settings.json && !writes_standard_output()) print(report_.json());
    return status_;
  }

 protected:
  FilesCommand(Op op, const char* result_column)
      : op_(op), report_({"file", result_column, "error"}) {}

  // Runs before the message is read, on any thread.
  virtual void prepare(const SchemeInfo& scheme, Item& item) const = 0;

  // Runs in the order of the files, and returns the result for the report.
  virtual Cell finish(const SchemeInfo& scheme, const Item& item) = 0;

  const std::string& file_of(const Item& item) const { return files_[item.index]; }

  std::string signature_path(const Item& item) const {
    return signature_.value_or(file_of(item) == "-" ? "-" : file_of(item) + ".sig");
  }

  void note(Exit status) { status_ = std::max(status_, status); }

  std::string key_;
  KeyOptions key_options_;
  std::vector<std::string> files_;
  std::optional<std::string> signature_;
  SignatureFormOptions form_;
  SyncGroup written_;
  const Settings* settings_ = nullptr;

 private:
  class FileFeed final : public Feed {
   public:
    FileFeed(FilesCommand& command, const SchemeInfo& scheme, Progress& progress)
        : command_(command), scheme_(scheme), progress_(progress) {}

    void fill(size_t /*slot*/, Item& item) override {
      const auto file = keeping_named(item, [&] {
        auto opened = std::make_shared<FileInput>(command_.file_of(item));
        command_.prepare(scheme_, item);
        return opened;
      });
      item.read_message = [this, file, &item](uint8_t* data, size_t room) {
        const size_t got = keeping_named(item, [&] { return file->read(data, room); });
        if (!command_.counts_files_) progress_.advance(got);
        return got;
      };
    }

    void deliver(std::vector<Item>& items) override {
      for (Item& item : items) {
        if (!item.error.empty() && named_.erase(item.index) == 0) {
          item.error.insert(0, place(0, item) + ": ");
        }
        command_.report(scheme_, item);
      }
      progress_.advance(command_.counts_files_ ? items.size() : 0);
    }

    std::string place(size_t /*slot*/, const Item& item) const override {
      return printable(command_.file_of(item));
    }

   private:
    // A file's own errors name it already.
    template <typename Step>
    std::invoke_result_t<Step> keeping_named(const Item& item, Step&& step) {
      try {
        return step();
      } catch (const InputError&) {
        named_.insert(item.index);
        throw;
      }
    }

    FilesCommand& command_;
    const SchemeInfo& scheme_;
    Progress& progress_;
    std::set<uint64_t> named_;
  };

  bool writes_standard_output() const {
    return op_ == Op::kSign && (signature_ ? is_standard_output(*signature_)
                                           : std::count(files_.begin(), files_.end(), "-") != 0);
  }

  void check_usage() const {
    if (signature_ && files_.size() != 1) {
      throw InputError("one signature's path cannot serve several files; name one file");
    }
    std::vector<std::string> inputs = key_options_.with_passphrase_file(files_);
    inputs.push_back(key_);
    if (op_ == Op::kVerify && signature_) inputs.push_back(*signature_);
    refuse_shared_standard_input(inputs);
    for (const std::string& input : inputs) FileLedger::add_input(input);
    if (op_ == Op::kVerify && !signature_) {
      for (const std::string& file : files_) FileLedger::add_input(file + ".sig");
    }
    if (signature_) return;
    if (op_ == Op::kSign) return refuse_signing_own_signatures();
    if (std::count(files_.begin(), files_.end(), "-") != 0) {
      throw InputError("standard input has no .sig file; add --signature PATH");
    }
  }

  // As a second `sign --force *` would: FILE.sig would change after it was signed.
  void refuse_signing_own_signatures() const {
    const auto normal = [](const std::filesystem::path& path) { return path.lexically_normal(); };
    std::set<std::string> signatures;
    for (const std::string& file : files_) {
      if (ends_with(file, ".sig")) signatures.insert(normal(file));
    }
    if (signatures.empty()) return;
    for (const std::string& file : files_) {
      if (signatures.count(normal(file + ".sig")) == 0) continue;
      throw InputError(join(printable(file), ".sig is an input, and also where the signature of ",
                            printable(file), " goes; leave out the .sig files"));
    }
  }

  void report(const SchemeInfo& scheme, Item& item) {
    Cell result = op_ == Op::kVerify ? Cell::boolean(false) : Cell::none();
    try {
      if (item.error.empty()) result = finish(scheme, item);
    } catch (const InputError& error) {
      item.error = error.what();
    }
    if (!item.error.empty()) {
      tell(item.error);
      note(Exit::kBadInput);
    }
    report_.add({file_of(item), result, item.error.empty() ? Cell::none() : item.error});
  }

  Op op_;
  bool counts_files_ = false;
  Table report_;
  Exit status_ = Exit::kSuccess;
};

class Sign final : public FilesCommand {
 public:
  Sign() : FilesCommand(Op::kSign, "signature_file") {}

  void declare(Arguments& arguments) override {
    arguments.required("--key", "NAME.key", key_, "The secret key");
    arguments.option("-o,--signature", "PATH", signature_, "Where one file's signature goes");
    arguments.positionals("FILE", files_, "Each gets FILE.sig; - signs standard input to output");
    key_options_.declare(arguments);
    form_.declare(arguments, /*signs=*/true);
  }

 private:
  // Refuses an existing signature before a long file is hashed.
  void prepare(const SchemeInfo& /*scheme*/, Item& item) const override {
    Output::check(signature_path(item), settings_->force);
  }

  Cell finish(const SchemeInfo& scheme, const Item& item) override {
    if (writes_terminal(signature_path(item))) erase_status_line();
    Output output(signature_path(item), settings_->force);
    output.write(serialize_signature(scheme.name, item[Field::kSignature]));
    files_.size() > kMostSyncedSingly ? output.commit(written_) : output.commit();
    return output.name();
  }
};

// Empty if the length is the scheme's.
std::string length_fault(const SchemeInfo& scheme, ByteView signature) {
  if (signature.size() == scheme.output_bytes) return {};
  const std::string_view text = signature.text();
  const bool is_text = !text.empty() && std::all_of(text.begin(), text.end(), [](char byte) {
    return (byte >= ' ' && byte <= '~') || byte == '\n' || byte == '\r' || byte == '\t';
  });
  return join(
      "it has ", grouped(signature.size()), " bytes, but one of ", scheme.name, " has ",
      grouped(scheme.output_bytes),
      is_text ? "; it looks like text, so it may be cut short or in an encoding such as base64url"
              : "");
}

class Verify final : public FilesCommand {
 public:
  Verify() : FilesCommand(Op::kVerify, "valid") {}

  void declare(Arguments& arguments) override {
    arguments.required("--key", "NAME.pub", key_, "The signer's public key");
    arguments.option("--signature", "PATH", signature_, "One file's signature, if not FILE.sig");
    arguments.positionals("FILE", files_, "The signed files; - is standard input");
    key_options_.declare(arguments);
    form_.declare(arguments, /*signs=*/false);
  }

 private:
  void prepare(const SchemeInfo& scheme, Item& item) const override {
    std::error_code missing;
    if (ends_with(signature_path(item), ".sig.sig") &&
        !std::filesystem::exists(signature_path(item), missing)) {
      throw InputError(printable(file_of(item)) +
                       " has no .sig file; name the signed file, not its signature");
    }
    FileInput input(signature_path(item));
    assign(item[Field::kSignature],
           parse_signature(scheme.name, input.read_all(kMaxKeyFileBytes, "a signature file"),
                           input.name()));
  }

  Cell finish(const SchemeInfo& scheme, const Item& item) override {
    std::string verdict = printable(file_of(item)), fault;
    if (item.valid) {
      verdict += ": OK";
    } else {
      note(Exit::kNegative);
      fault = length_fault(scheme, item[Field::kSignature]);
      verdict += join(": BAD signature (",
                      fault.empty() ? "changed, or signed with another key" : fault, ")");
    }
    if (!settings_->json) {
      print(verdict + "\n");
    } else if (!fault.empty()) {
      tell(verdict);
    }
    return Cell::boolean(item.valid);
  }
};

}  // namespace

std::unique_ptr<Command> sign_command() { return std::make_unique<Sign>(); }
std::unique_ptr<Command> verify_command() { return std::make_unique<Verify>(); }

}  // namespace pqaccel::cli
