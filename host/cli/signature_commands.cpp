// `sign` and `verify`: a batch with one item for each file.
#include <algorithm>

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

template <typename Step>
void keeping_input_errors(Item& item, Step&& step) {
  try {
    if (item.error.empty()) step();
  } catch (const InputError& error) {
    item.error = error.what();
  }
}

// A file that fails is reported, and the others still run.
class FilesCommand : public Command {
 public:
  Exit run(const Settings& settings) final {
    check_usage();
    settings_ = &settings;
    const RawKey key = load_key(key_, op_);
    Session session(settings.options);
    const Task task = session.start(*key.scheme, op_, &key, form_.form());
    Progress progress("bytes", total_size(files_));
    const Spread spread = spread_of(task.backend(), task.operation().main_job(), files_.size());
    run_in_order(task.backend(), spread.workers, [&] {
      return std::make_unique<FileChunk>(*this, task, progress, spread.chunk_items);
    });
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
  std::vector<std::string> files_;
  std::optional<std::string> signature_;
  SignatureFormOptions form_;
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
          if (!item->error.empty())
            item->error.insert(0, printable(command_.file_of(*item)) + ": ");
        }
      } catch (const Mismatch& mismatch) {
        throw DeviceError(join(printable(command_.files_[mismatch.item]), ": ", mismatch.what()));
      }
    }

    void deliver() override {
      progress_.erase();
      for (Item& item : items_) command_.report(task_.scheme(), item);
    }

   private:
    void read(Executor& executor, Item& item) const {
      FileInput file(command_.file_of(item));
      command_.prepare(task_.scheme(), item);
      ProgressInput counted(file, progress_);
      task_.operation().read_message(executor, counted, item);
    }

    FilesCommand& command_;
    const Task& task_;
    Progress& progress_;
    size_t limit_;
    std::vector<Item> items_;
  };

  bool writes_standard_output() const {
    return op_ == Op::kSign &&
           (signature_ ? signature_ == "-" : std::count(files_.begin(), files_.end(), "-") != 0);
  }

  void check_usage() const {
    if (signature_ && files_.size() != 1) {
      throw InputError("one signature's path cannot serve several files; name one file");
    }
    const auto piped_files = std::count(files_.begin(), files_.end(), "-");
    const bool piped_signature = op_ == Op::kVerify && signature_ == "-";
    if (piped_files + (key_ == "-" ? 1 : 0) + (piped_signature ? 1 : 0) > 1) {
      throw InputError("standard input (-) can be read only once");
    }
    if (op_ == Op::kVerify && piped_files != 0 && !signature_) {
      throw InputError("standard input has no .sig file; add --signature PATH");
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
    form_.declare(arguments, /*signs=*/true);
  }

 private:
  // Refuses an existing signature before a long file is hashed.
  void prepare(const Scheme& /*scheme*/, Item& item) const override {
    Output::check(signature_path(item), settings_->force);
    for (const std::string& input : {key_, file_of(item)}) {
      refuse_same_file(input, signature_path(item));
    }
  }

  Cell finish(const Scheme& scheme, const Item& item) override {
    Output output(signature_path(item), settings_->force);
    output.write(write_signature(scheme, item[Field::kSignature]));
    output.commit();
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
    form_.declare(arguments, /*signs=*/false);
  }

 private:
  void prepare(const Scheme& scheme, Item& item) const override {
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
