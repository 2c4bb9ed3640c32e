// Drives an exported core in C simulation, stalling both of its ports at random, as a bench in RTL
// would. The build chooses the core; the two files come from `make ip`.
#include <fstream>
#include <iostream>
#include <random>
#include <string>
#include <vector>

#include "kernels/io/axis.hpp"

using namespace pqaccel::kernel;

extern "C" void PQ_KERNEL(Stream<AxisBeat>& requests, Stream<AxisBeat>& results);

static std::vector<AxisBeat> read_beats(const char* path) {
  std::ifstream file(path);
  std::vector<AxisBeat> beats;
  for (std::string line; file >> line;) {
    beats.push_back({std::stoull(line.substr(1), nullptr, 16), 0xff, 0xff, line[0] == '1'});
  }
  if (beats.empty()) throw std::runtime_error(std::string(path) + " has no beats");
  return beats;
}

// Holds TVALID or TREADY low for up to `most` cycles.
static void stall(std::mt19937& random, unsigned most) {
  PQ_LOOP(stall)
  for (unsigned cycles = random() % (most + 1); cycles != 0; --cycles) PQ_SERIAL(1);
}

// Returns the beats that were wrong.
static unsigned run_batch(const std::vector<AxisBeat>& stimulus,
                          const std::vector<AxisBeat>& expected, unsigned most_stall) {
  Stream<AxisBeat, 2> requests("requests");
  Stream<AxisBeat, 2> results("results");
  std::mt19937 source(1), sink(2);
  unsigned wrong = 0;
  const auto send = [&] {
    for (const AxisBeat& beat : stimulus) {
      stall(source, most_stall);
      requests.write(beat);
    }
  };
  const auto receive = [&] {
    for (const AxisBeat& wanted : expected) {
      stall(sink, most_stall);
      const AxisBeat beat = results.read();
      wrong += beat.data != wanted.data || beat.last != wanted.last;
    }
  };
  PQ_STAGE(send());
  PQ_STAGE(PQ_KERNEL(requests, results));
  PQ_STAGE(receive());
  PQ_JOIN();
  return wrong;
}

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("give stimulus.hex and expected.hex");
  const std::vector<AxisBeat> stimulus = read_beats(argv[1]), expected = read_beats(argv[2]);
  unsigned all_wrong = 0;
  for (const unsigned most_stall : {0, 3, 40}) {
    const unsigned wrong = run_batch(stimulus, expected, most_stall);
    std::cout << "stalls of up to " << most_stall << ": " << expected.size() - wrong << " of "
              << expected.size() << " beats are right, in " << sim::cycles() << " cycles\n";
    all_wrong += wrong;
  }
  return all_wrong == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 2;
}
