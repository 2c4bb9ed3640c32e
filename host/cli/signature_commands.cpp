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
#include "host/run/pipeline.hpp"
#include "host/scheme/key_file.hpp"
#include "host/scheme/session.hpp"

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
    const RawKey key = key_options_.load(key_, op_);
    if (key.scheme->info().standard && writes_standard_output() && writes_terminal("-")) {
      throw InputError(join("a signature of ", key.scheme->name(),
                            " is binary; send it to a file or a pipe, not a terminal"));
    }
    Session session(settings.options);
    const Task task = session.start(*key.scheme, op_, &key, form_.form());
    warn_if_research_grade(*key.scheme);
    const uint64_t bytes = total_size(files_);
    counts_files_ = files_.size() > 1 && bytes < files_.size() * kLongFileBytes;
    Progress progress(counts_files_ ? "files" : "bytes", counts_files_ ? files_.size() : bytes,
                      std::any_of(files_.begin(), files_.end(), reads_terminal));
    const Spread spread = spread_of(task.backend(), task.operation().main_job(), files_.size());
    run_in_order(task.backend(), spread.workers, [&] {
      return std::make_unique<FileChunk>(*this, task, progress, spread.chunk_items);
    });
    written_.sync();
    if (settings.json && !writes_standard_output()) print(report_.json());
    return status_;
  }

 protected:
  FilesCommand(Op op, const char* result_column)
      : op_(op), report_({"file", result_column, "error"}) {}

  // Runs before the message is read, on any thread.
  virtual void prepare(const Scheme& scheme, Item& item) const = 0;

  // Runs in the order of the files, and returns the result for the report.
  virtual Cell finish(const Scheme& scheme, const Item& item) = 0;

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
  class FileChunk final : public Chunk {
   public:
    FileChunk(FilesCommand& command, const Task& task, Progress& progress, size_t limit)
        : command_(command), task_(task), progress_(progress), limit_(limit) {}

    bool take() override {
      items_.resize(std::min(limit_, command_.files_.size() - command_.taken_));
      for (Item& item : items_) item.reset(command_.taken_++);
      return !items_.empty();
    }

    void process(Executor& executor) override {
      try {
        Items all;
        for (Item& item : items_) {
          keeping_input_errors(item, [&] { read(executor, item); });
          all.push_back(&item);
        }
        const Items readable = select(all, [](const Item& item) { return item.error.empty(); });
        task_.apply(executor, readable);
        for (Item* item : readable) {
          if (item->error.empty()) continue;
          item->error.insert(0, printable(command_.file_of(*item)) + ": ");
        }
      } catch (const Mismatch& mismatch) {
        throw DeviceError(join(printable(command_.files_[mismatch.item]), ": ", mismatch.what()));
      }
    }

    void deliver() override {
      for (Item& item : items_) command_.report(task_.scheme(), item);
      progress_.advance(command_.counts_files_ ? items_.size() : 0);
    }

   private:
    void read(Executor& executor, Item& item) const {
      FileInput file(command_.file_of(item));
      command_.prepare(task_.scheme(), item);
      ProgressInput counted(file, progress_);
      task_.operation().read_message(
          executor, command_.counts_files_ ? static_cast<Input&>(file) : counted, item);
    }

    FilesCommand& command_;
    const Task& task_;
    Progress& progress_;
    size_t limit_;
    std::vector<Item> items_;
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

  void report(const Scheme& scheme, Item& item) {
    Cell result = op_ == Op::kVerify ? Cell::boolean(false) : Cell::none();
    keeping_input_errors(item, [&] { result = finish(scheme, item); });
    if (!item.error.empty()) {
      tell(item.error);
      note(Exit::kBadInput);
    }
    report_.add({file_of(item), result, item.error.empty() ? Cell::none() : item.error});
  }

  Op op_;
  size_t taken_ = 0;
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
  void prepare(const Scheme& /*scheme*/, Item& item) const override {
    Output::check(signature_path(item), settings_->force);
  }

  Cell finish(const Scheme& scheme, const Item& item) override {
    if (writes_terminal(signature_path(item))) erase_status_line();
    Output output(signature_path(item), settings_->force);
    output.write(write_signature(scheme, item[Field::kSignature]));
    files_.size() > kMostSyncedSingly ? output.commit(written_) : output.commit();
    return output.name();
  }
};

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
  void prepare(const Scheme& scheme, Item& item) const override {
    std::error_code missing;
    if (ends_with(signature_path(item), ".sig.sig") &&
        !std::filesystem::exists(signature_path(item), missing)) {
      throw InputError(printable(file_of(item)) +
                       " has no .sig file; name the signed file, not its signature");
    }
    FileInput input(signature_path(item));
    item[Field::kSignature] =
        read_signature(input.read_all(kMaxKeyFileBytes, "a signature file"), input.name(), scheme);
  }

  Cell finish(const Scheme& /*scheme*/, const Item& item) override {
    if (!item.valid) note(Exit::kNegative);
    if (!settings_->json) {
      print(printable(file_of(item)) +
            (item.valid ? ": OK\n" : ": BAD signature (changed, or signed with another key)\n"));
    }
    return Cell::boolean(item.valid);
  }
};

}  // namespace

std::unique_ptr<Command> sign_command() { return std::make_unique<Sign>(); }
std::unique_ptr<Command> verify_command() { return std::make_unique<Verify>(); }

}  // namespace pqaccel::cli
