// Launches one design under audit, and prints as JSON what it took. `make cycles` runs this.
//
//   cycles_SCHEME DESIGN COUNT SECRET [work] [traffic FOLDER] [depth FIFO WORDS]...
//                 [loop STAGE/LOOP II DEPTH]...
//
// `traffic` writes the words that each stage moved into FOLDER, as STAGE-FIFO.in and .out by
// number.
#include "hls_tests/support/count_cycles.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <deque>
#include <fstream>
#include <string_view>

#include "hls_tests/support/audit.hpp"

namespace pqaccel::bench {
namespace {

template <typename Range, typename Format>
std::string json_list(const Range& range, Format format) {
  std::vector<std::string> parts;
  for (const auto& element : range) parts.push_back(format(element));
  return fmt::format("[{}]", fmt::join(parts, ","));
}

std::string json_of(const StageRecord& stage) {
  const auto loop_json = [](const auto& named) {
    const LoopRecord& loop = named.second;
    return fmt::format(R"({{"name":"{}","interval":{},"depth":{},"entries":{},"iterations":{},)"
                       R"("keccak_rounds":{},"narrow_products":{},"wide_products":{}}})",
                       named.first, loop.interval, loop.depth, loop.entries, loop.iterations,
                       loop.keccak_rounds, loop.narrow_products, loop.wide_products);
  };
  const auto span_json = [](Span span) { return fmt::format("[{},{}]", span.start, span.end); };
  const auto run_json = [](const std::vector<Argument>& run) {
    return json_list(run, [](Argument x) { return fmt::format("[{},{}]", x.fifo, x.value); });
  };
  return fmt::format(R"({{"name":"{}","call":"{}","parent":{},"busy":{},"uses_ram":{},)"
                     R"("shares_ram":{},"loops":{},"work":{},"runs":{},"rounds":[{}]}})",
                     stage.name, stage.call, stage.parent, stage.busy, stage.uses_ram,
                     stage.shares_ram, json_list(stage.loops, loop_json),
                     json_list(stage.work, span_json), json_list(stage.runs, run_json),
                     fmt::join(stage.rounds, ","));
}

void write_traffic(const std::string& folder, const AuditRecord& record) {
  for (size_t stage = 0; stage < record.stages.size(); ++stage) {
    const auto write = [&](const std::map<unsigned, std::string>& traffic, const char* ending) {
      for (const auto& [fifo, words] : traffic) {
        const std::string path = fmt::format("{}/{}-{}.{}", folder, stage, fifo, ending);
        if (!(std::ofstream(path, std::ios::binary) << words << std::flush)) {
          throw std::runtime_error("cannot write " + path);
        }
      }
    };
    write(record.stages[stage].reads, "in");
    write(record.stages[stage].writes, "out");
  }
}

std::string json_of(const FifoRecord& fifo) {
  return fmt::format(R"({{"name":"{}","region":{},"bits":{},"bytes":{},"depth":{},"writer":{},)"
                     R"("reader":{},"words":{},"full_cycles":{},"empty_cycles":{}}})",
                     fifo.name, fifo.region, fifo.bits, fifo.bytes, fifo.depth, fifo.writer,
                     fifo.reader, fifo.words, fifo.full_cycles, fifo.empty_cycles);
}

std::string json_of(const LentRam& ram) {
  return fmt::format(R"({{"banks":{},"depth":{},"bits":{},"user":{}}})", ram.banks, ram.depth,
                     ram.bits, ram.user);
}

size_t digest_of(const Aligned& bytes) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

void count_cycles(std::deque<std::string> words) {
  const auto word = [&] {
    std::string first = words.at(0);
    words.pop_front();
    return first;
  };
  const auto number = [&] { return static_cast<unsigned>(std::stoul(word())); };
  const std::string name = word();
  const std::vector<Design> all = designs();
  const auto design =
      std::find_if(all.begin(), all.end(), [&](const Design& each) { return each.name == name; });
  if (design == all.end()) throw std::invalid_argument("there is no design " + name);
  const uint32_t count = number();
  const Batch batch = design->batch(count, number());
  AuditSettings settings;
  std::string traffic;
  while (!words.empty()) {
    const std::string option = word();
    if (option == "work") {
      settings.keeps_work = true;
    } else if (option == "traffic") {
      settings.keeps_traffic = true;
      traffic = word();
    } else if (option == "depth") {
      unsigned& depth = settings.depths[word()];
      depth = std::max(number(), 1U);
    } else if (option == "loop") {
      Pipelining& loop = settings.loops[word()];
      loop = {number(), number()};
    } else {
      throw std::invalid_argument("there is no option " + option);
    }
  }

  start_audit(settings);
  Launched launched = call_top(design->top, batch);
  const AuditRecord& record = audit_record();
  write_traffic(traffic, record);
  const auto element_json = [](const auto& element) { return json_of(element); };
  fmt::print(
      R"({{"cycles":{},"items":{},"bytes_in":{},"bytes_out":{},"input_digest":{},)"
      R"("matches_model":{},"timing":{},"shallow_ram_bits":{},"deep_ram_bits":{},"faults":{},"stages":{},)"
      R"("fifos":{},"lent_rams":{}}})"
      "\n",
      launched.cycles, design->items(count, launched.records),
      batch.shared.size() + batch.in.size(), launched.records.size(),
      digest_of(batch.shared) ^ digest_of(batch.in), launched.records == batch.expected(),
      record.timing, record.shallow_ram_bits, record.deep_ram_bits,
      json_list(record.faults, [](const auto& text) { return '"' + text + '"'; }),
      json_list(record.stages, element_json), json_list(record.fifos, element_json),
      json_list(record.lent_rams, element_json));
}

}  // namespace
}  // namespace pqaccel::bench

int main(int argc, char** argv) {
  try {
    pqaccel::bench::count_cycles({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
