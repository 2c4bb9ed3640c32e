#include "host/cli/bench/subjects.hpp"

#include <ctime>

#include "host/run/cpu_backend.hpp"
#include "host/run/pipeline.hpp"
#include "host/sampler/draw.hpp"

namespace pqaccel {
namespace {

constexpr size_t kLaunchesEach = 4;
constexpr size_t kDistinctItems = 16;
constexpr double kWidestUsualSigma = 256;

// Calls run(n) on ever larger batches, and returns the last n. It goes by CPU time, so that a busy
// moment does not end it early.
size_t grown_batch(Backend& backend, const Job& job, double seconds,
                   const std::function<void(size_t)>& run) {
  const Spread spread = spread_of(backend, job);
  const size_t full = kLaunchesEach * spread.workers * spread.chunk_items;
  size_t size = starts_with(backend.description(), "fpga") ? full : spread.workers;
  const double enough = seconds * CLOCKS_PER_SEC *
                        static_cast<double>(std::min<size_t>(spread.workers, available_cores()));
  run(size);  // the first makes the buffers
  for (; size < full; size = std::min(full, 4 * size)) {
    const std::clock_t start = std::clock();
    run(size);
    if (static_cast<double>(std::clock() - start) >= enough) return size;
  }
  run(full);
  return full;
}

// Inputs for `op` under the key, made on the CPU by the operation that comes before it.
std::vector<Item> inputs_for(Session& cpu, const Scheme& scheme, Op op, const RawKey& key) {
  size_t message_bytes = kBenchMessageBytes;
  for (const auto& [name, value] : scheme.info().parameters) {
    if (name == "block_bytes") message_bytes = static_cast<size_t>(value);
  }
  std::vector<Item> items(kDistinctItems);
  for (Item& item : items) item[Field::kMessage].resize(message_bytes);
  for (const auto& [first, second] : {std::pair(Op::kSign, Op::kVerify),
                                      {Op::kEncrypt, Op::kDecrypt},
                                      {Op::kEncaps, Op::kDecaps}}) {
    if (op == second) cpu.start(scheme, first, &key).apply_all(items);
  }
  return items;
}

Trial scheme_trial(const Scheme& scheme, Op op, Session& session, double seconds) {
  Options on_cpu;
  on_cpu.backend = BackendKind::kCpu;
  Session cpu(on_cpu);
  std::vector<Item> pair(1);
  cpu.start(scheme, Op::kKeygen, nullptr).apply_all(pair);
  const RawKey key{&scheme, Field::kSecretKey, pair[0][Field::kSecretKey]};
  const std::vector<Item> inputs = inputs_for(cpu, scheme, op, key);

  const Task task = session.start(scheme, op, op == Op::kKeygen ? nullptr : &key);
  const auto items = std::make_shared<std::vector<Item>>();
  const auto whole = [=] {
    task.apply_all(*items);
    for (const Item& item : *items) {
      if (!item.error.empty()) throw DeviceError(item.error);
      if (op == Op::kVerify && !item.valid) throw DeviceError("a good signature was refused");
    }
    return Work{items->size()};
  };
  grown_batch(task.backend(), task.operation().main_job(), seconds, [&](size_t size) {
    while (items->size() < size) items->push_back(inputs[items->size() % inputs.size()]);
    whole();
  });
  const auto kernel_alone = [=] {
    Executor& executor = task.backend().executor(0);
    Items launch(std::min(items->size(), executor.capacity(task.operation().main_job())));
    for (size_t i = 0; i < launch.size(); ++i) launch[i] = &(*items)[i];
    const double before = executor.kernel_seconds();
    task.apply(executor, launch);
    return Work{launch.size(), executor.kernel_seconds() - before};
  };
  return {whole, kernel_alone};
}

class EqualRows final : public RowSource {
 public:
  explicit EqualRows(const SampleRow& row) : row_(row) {}

  size_t next(SampleRow* rows, size_t room) override {
    std::fill_n(rows, room, row_);
    return room;
  }

 private:
  SampleRow row_;
};

class DiscardingSink final : public SampleSink {
 public:
  void prepare(const int32_t* /*numbers*/, size_t /*count*/) override {}
  void deliver() override {}
};

Trial sampler_trial(const SampleRequest& request, Session& session, double seconds) {
  const auto stream = std::make_shared<SampleStream>(session, request);
  Backend& backend = session.backend(kSamplerFamily, stream->sampler().kernel);
  const auto draw = [stream, &backend, request](size_t blocks) {
    EqualRows rows({0, request.sigma.value_or(request.sigma_min.value_or(0)), 0});
    const auto count = static_cast<size_t>(stream->block_yield() * static_cast<double>(blocks));
    stream->draw(backend, count, stream->plan().takes_rows ? &rows : nullptr,
                 [] { return std::make_unique<DiscardingSink>(); });
    return Work{count};
  };
  const size_t blocks = grown_batch(backend, stream->plan().job, seconds, draw);
  return {[=] { return draw(blocks); }, {}};
}

Subject sampler_subject(const Sampler& sampler) {
  SampleRequest request = sampler.examples.at(0);
  request.sampler = sampler.name;
  if (request.sigma > kWidestUsualSigma) {  // the example tries the sampler's limit
    request.sigma = kWidestUsualSigma;
    if (request.sigma_min > request.sigma) request.sigma_min = request.sigma;
  }
  const std::string width = request.eta     ? join(", eta ", *request.eta)
                            : request.sigma ? join(", sigma ", shortest(*request.sigma))
                                            : "";
  return {
      request.sampler,
      (request.has_syndromes ? "row" : "sample") + width,
      std::string(kSamplerFamily),
      std::string(sampler.kernel),
      {},
      [=](Session& session, double seconds) { return sampler_trial(request, session, seconds); }};
}

}  // namespace

bool Subject::is_done_by(const Design& design) const {
  return design.kernel == kernel ||
         (serves(design.kernel, kernel) && starts_with(design.name, name));
}

std::vector<Subject> bench_subjects(const std::optional<std::string>& name) {
  std::vector<Subject> subjects;
  std::vector<std::string_view> names;
  for (const auto& scheme : all_schemes()) {
    names.emplace_back(scheme->name());
    for (const Op op : scheme->info().ops) {
      subjects.push_back({scheme->name(), std::string(shape_of(op).name), scheme->info().family,
                          scheme->kernel_for(op), op,
                          [&scheme, op](Session& session, double seconds) {
                            return scheme_trial(*scheme, op, session, seconds);
                          }});
    }
  }
  for (const Sampler& sampler : all_samplers()) {
    names.push_back(sampler.name);
    subjects.push_back(sampler_subject(sampler));
  }
  if (!name) return subjects;
  const std::string_view chosen = names[choose("scheme", *name, names)];
  const auto is_other = [&](const Subject& subject) { return subject.name != chosen; };
  subjects.erase(std::remove_if(subjects.begin(), subjects.end(), is_other), subjects.end());
  return subjects;
}

}  // namespace pqaccel
