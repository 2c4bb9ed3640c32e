#include "host/sampler/draw.hpp"

#include <cmath>

#include "host/base/spelling.hpp"
#include "host/base/text.hpp"
#include "host/model/sha3.hpp"
#include "host/run/pipeline.hpp"
#include "host/sampler/keystream.hpp"
#include "host/scheme/session.hpp"
#include "kernels/interface/launch.hpp"

namespace pqaccel {
namespace {

constexpr uint64_t kRowsAtOnce = 512;  // so that they are checked in the first-level cache

// What the chunks of one run share.
struct DrawState {
  const SampleRequest& request;
  const Sampler& sampler;
  const SamplePlan& plan;
  std::optional<uint64_t> count;
  RowSource* source;
  size_t chunk_blocks;
  BlockRange range = {};
  uint64_t blocks_taken = 0, rows_taken = 0;
  std::atomic<uint64_t> blocks_delivered{0}, rows_delivered{0};
};

class SampleChunk final : public Chunk {
 public:
  SampleChunk(DrawState& state, std::unique_ptr<SampleSink> sink)
      : state_(state), plan_(state.plan), sink_(std::move(sink)) {}

  bool take() override {
    first_block_ = state_.range.first + state_.blocks_taken;
    blocks_ = plan_.takes_rows ? take_rows()
                               : std::min<uint64_t>(blocks_still_wanted(),
                                                    state_.range.count - state_.blocks_taken);
    state_.blocks_taken += blocks_;
    return blocks_ != 0;
  }

  void process(Executor& executor) override {
    numbers_.resize(std::max(numbers_.size(), blocks_ * plan_.block_rows * plan_.columns));
    rows_made_ = 0;
    try {
      executor.run(
          plan_.job, blocks_,
          [&](size_t i, uint8_t* record) {
            reinterpret_cast<layout::SamplerInput*>(record)->block = first_block_ + i;
            plan_.pack(rows_of(i), row_count_of(i), record + sizeof(layout::SamplerInput));
          },
          [&](size_t i, const uint8_t* record) {
            rows_made_ += plan_.unpack(record, rows_of(i), row_count_of(i),
                                       &numbers_[rows_made_ * plan_.columns]);
          });
    } catch (const Mismatch& mismatch) {
      throw DeviceError(join("block ", first_block_ + mismatch.item + 1, ": ", mismatch.what()));
    }
    sink_->prepare(numbers_.data(), rows_made_ * plan_.columns);
  }

  void deliver() override {
    const uint64_t wanted = state_.count.value_or(UINT64_MAX) - state_.rows_delivered;
    if (wanted == 0) return;
    if (rows_made_ > wanted) {
      rows_made_ = wanted;
      sink_->prepare(numbers_.data(), rows_made_ * plan_.columns);
    }
    sink_->deliver();
    state_.rows_delivered += rows_made_;
    state_.blocks_delivered += blocks_;
  }

 private:
  const SampleRow* rows_of(size_t block) const {
    return plan_.takes_rows ? &rows_[block * plan_.block_rows] : nullptr;
  }
  size_t row_count_of(size_t block) const {
    return plan_.takes_rows ? std::min(plan_.block_rows, rows_.size() - block * plan_.block_rows)
                            : 0;
  }

  // Where trials are rejected, the stream ends only once enough rows have been delivered.
  size_t blocks_still_wanted() const {
    const uint64_t count = state_.count.value_or(0);
    if (plan_.acceptance == 1) {
      const uint64_t blocks = (count + plan_.block_rows - 1) / plan_.block_rows;
      return std::min<uint64_t>(blocks - state_.blocks_taken, state_.chunk_blocks);
    }
    const auto in_flight = static_cast<double>(state_.blocks_taken - state_.blocks_delivered);
    const auto missing = static_cast<double>(count - state_.rows_delivered);
    if (missing == 0) return 0;
    const double blocks = missing / (plan_.acceptance * static_cast<double>(plan_.block_rows));
    return static_cast<size_t>(
        std::clamp(std::ceil(blocks - in_flight), 1.0, static_cast<double>(state_.chunk_blocks)));
  }

  size_t take_rows() {
    const uint64_t wanted =
        std::min<uint64_t>(state_.count.value_or(UINT64_MAX) - state_.rows_taken,
                           state_.chunk_blocks * plan_.block_rows);
    // The fields that no source sets keep their values from chunk to chunk.
    rows_.resize(wanted, {state_.request.center.value_or(0), state_.request.sigma.value_or(0), 0});
    for (size_t taken = 0; state_.source != nullptr && taken < wanted;) {
      const size_t given =
          state_.source->next(&rows_[taken], std::min(wanted - taken, kRowsAtOnce));
      if (given == 0) {
        rows_.resize(taken);
        break;
      }
      require_fit(&rows_[taken], given);
      taken += given;
    }
    state_.rows_taken += rows_.size();
    if (state_.count && rows_.size() < wanted) {
      throw InputError(join(spelled("--count"), " is ", *state_.count,
                            ", but the input ends after ", state_.rows_taken, " numbers"));
    }
    return (rows_.size() + plan_.block_rows - 1) / plan_.block_rows;
  }

  // Every valid row takes the same branches.
  void require_fit(const SampleRow* rows, size_t count) const {
    const RowBounds bounds = plan_.bounds;
    for (size_t i = 0; i < count; ++i) {
      const SampleRow& row = rows[i];
      if (std::abs(row.center) <= kMaxCenter && bounds.takes_sigma(row.sigma) &&
          bounds.takes_syndrome(row.syndrome)) {
        continue;
      }
      throw InputError(state_.rows_taken + (&row - rows_.data()), misfit(row),
                       state_.source->place(i));
    }
  }

  std::string misfit(const SampleRow& row) const {
    if (!(std::abs(row.center) <= kMaxCenter)) {
      return join("a centre must be from ", shortest(-kMaxCenter), " to ", shortest(kMaxCenter),
                  ", not ", shortest(row.center));
    }
    const RowBounds& bounds = plan_.bounds;
    if (!bounds.takes_syndrome(row.syndrome)) {
      return join(state_.sampler.name, " takes a syndrome from ", -bounds.largest_syndrome, " to ",
                  bounds.largest_syndrome);
    }
    if (!(row.sigma >= bounds.least_sigma)) {
      return join("a sigma must be at least ", spelled("--sigma-min"), " ",
                  shortest(bounds.least_sigma), ", not ", shortest(row.sigma));
    }
    return join(state_.sampler.name, " takes a sigma from ", shortest(bounds.least_sigma), " to ",
                shortest(bounds.widest_sigma));
  }

  DrawState& state_;
  const SamplePlan& plan_;
  std::unique_ptr<SampleSink> sink_;
  uint64_t first_block_ = 0;
  size_t blocks_ = 0, rows_made_ = 0;
  std::vector<SampleRow, WipingAllocator<SampleRow>> rows_;
  std::vector<int32_t, WipingAllocator<int32_t>> numbers_;
};

class AppendingSink final : public SampleSink {
 public:
  explicit AppendingSink(std::vector<int32_t>& all) : all_(all) {}

  void prepare(const int32_t* numbers, size_t count) override {
    numbers_ = numbers;
    count_ = count;
  }
  void deliver() override { all_.insert(all_.end(), numbers_, numbers_ + count_); }

 private:
  std::vector<int32_t>& all_;
  const int32_t* numbers_ = nullptr;
  size_t count_ = 0;
};

}  // namespace

SampleStream::SampleStream(Session& session, const SampleRequest& request)
    : request_(request), sampler_(&choose_sampler(request)) {
  Wiped<Seed> seed;
  session.fill_seed(seed);
  prepare(seed, session.take_numbers(1));
}

SampleStream::SampleStream(const SampleRequest& request, const Seed& seed, uint64_t call)
    : request_(request), sampler_(&choose_sampler(request)) {
  prepare(seed, call);
}

void SampleStream::prepare(const Seed& seed, uint64_t call) {
  Wiped<layout::SamplerHeader> header;
  const std::string_view generator = generator_names()[request_.generator];
  model::shake256(
      {join("pqaccel samples 1\n", sampler_->name, "\n", generator, "\n"), seed, bytes_of(call)},
      header.key, sizeof header.key);
  header.generator = request_.generator;
  header.rounds = 1;
  header.width = 1;
  header.length = layout::kBlockTrials;
  header.output_words = layout::words_of<layout::SampleBlock>();
  plan_ = sampler_->plan(request_, header);
}

uint64_t SampleStream::draw(Backend& backend, std::optional<uint64_t> count, RowSource* source,
                            const SinkMaker& make_sink, BlockRange blocks) const {
  const uint64_t expected =
      count ? static_cast<uint64_t>(std::ceil(static_cast<double>(*count) / block_yield()))
            : UINT64_MAX;
  const Spread spread = spread_of(backend, plan_->job, std::min(expected, blocks.count));
  DrawState state{request_, *sampler_, *plan_, count, source, spread.chunk_items, blocks};
  run_in_order(
      backend, spread.workers, [&] { return std::make_unique<SampleChunk>(state, make_sink()); },
      [&] {
        if (source != nullptr) source->cancel();
      });
  return state.rows_delivered;
}

std::vector<int32_t> SampleStream::draw(Executor& executor, size_t count, RowSource* source) const {
  std::vector<int32_t> numbers;
  DrawState state{request_, *sampler_, *plan_, count, source, executor.capacity(plan_->job)};
  for (SampleChunk chunk(state, appending_sink(numbers)); chunk.take(); chunk.deliver()) {
    chunk.process(executor);
  }
  return numbers;
}

std::unique_ptr<SampleSink> appending_sink(std::vector<int32_t>& numbers) {
  return std::make_unique<AppendingSink>(numbers);
}

}  // namespace pqaccel
