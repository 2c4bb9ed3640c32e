#include "host/cli/trace_file.hpp"

#include "host/base/text.hpp"
#include "host/base/timeline.hpp"
#include "host/format/json_text.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel::cli {
namespace {

constexpr int kTraceVersion = 1;
constexpr size_t kTraceWriteBytes = size_t{64} << 10;

// Viewers group tracks by process.
constexpr int kHostProcess = 1, kUnitsProcess = 2;

const std::string& trace_path(const Settings& settings) {
  if (settings.trace->empty() || is_standard_output(*settings.trace)) {
    throw InputError("--trace needs the name of a file; standard output is for the command's data");
  }
  return *settings.trace;
}

std::string microseconds_text(std::chrono::nanoseconds time) {
  return fixed(static_cast<double>(time.count()) / 1000, 3);
}

std::string place_of_track(const timeline::Recording& recording, size_t track) {
  return join(R"("pid":)", recording.tracks[track].is_unit ? kUnitsProcess : kHostProcess,
              R"(,"tid":)", track + 1);
}

std::string naming_event(const char* kind, const std::string& place, const std::string& name) {
  return join(R"({"ph":"M","name":")", kind, R"(_name",)", place, R"(,"args":{"name":)",
              json_string(name), "}}");
}

std::string complete_event(const timeline::Recording& recording, const timeline::Event& event) {
  std::string json =
      join(R"({"ph":"X","name":")", event.name, R"(",)", place_of_track(recording, event.track),
           R"(,"ts":)", microseconds_text(event.start - recording.start), R"(,"dur":)",
           microseconds_text(event.end - event.start));
  if (!recording.tracks[event.track].is_unit) {
    json += join(R"(,"tdur":)", microseconds_text(event.cpu));
  }
  if (event.amount.unit != nullptr) {
    json += join(R"(,"args":{")", event.amount.unit, R"(":)", event.amount.count,
                 event.cycles != 0 ? join(R"(,"cycles":)", event.cycles) : "", "}");
  }
  return json + "}";
}

void write_chrome_trace(const timeline::Recording& recording, Output& output) {
  std::string text = join(R"({"otherData":{"version":)", kTraceVersion, R"(,"dropped_events":)",
                          recording.dropped, "},\n", R"("traceEvents":[)", "\n",
                          naming_event("process", join(R"("pid":)", kHostProcess), "host"));
  const auto add = [&](const std::string& event) {
    text += ",\n" + event;
    if (text.size() >= kTraceWriteBytes) output.write(std::exchange(text, {}));
  };
  add(naming_event("process", join(R"("pid":)", kUnitsProcess), "compute units"));
  for (size_t track = 0; track < recording.tracks.size(); ++track) {
    add(naming_event("thread", place_of_track(recording, track), recording.tracks[track].name));
  }
  for (const timeline::Event& event : recording.events) add(complete_event(recording, event));
  output.write(text + "\n]}\n");
}

}  // namespace

TraceFile::TraceFile(const Settings& settings)
    : output_(trace_path(settings), settings.force, Output::Access::kPublic, "--trace") {
  FileLedger::add_input("-");  // a run that fails before it reads this is traced too
  timeline::start();
}

Exit TraceFile::commit() {
  const timeline::Recording recording = timeline::stop();
  if (output_.contested()) return Exit::kBadInput;
  write_chrome_trace(recording, output_);
  output_.commit();
  if (recording.dropped != 0) {
    tell(join("warning: the trace holds the first ", grouped(timeline::kMaxEvents),
              " events, and lacks ", grouped(recording.dropped), "; trace a shorter run"));
  }
  return Exit::kSuccess;
}

}  // namespace pqaccel::cli
