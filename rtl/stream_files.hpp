// A simulated stream is a file of 64-bit words, NAME.beats, in the run's folder.
#pragma once

#include <cstdint>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace pqaccel::rtl {

using Beats = std::vector<uint64_t>;

inline Beats read_stream(const std::string& name) {
  std::ifstream file(name + ".beats", std::ios::binary | std::ios::ate);
  if (!file) throw std::runtime_error("nothing wrote the stream " + name);
  Beats beats(file.tellg() / 8);
  file.seekg(0).read(reinterpret_cast<char*>(beats.data()), 8 * beats.size());
  return beats;
}

inline void write_stream(const std::string& name, const Beats& beats) {
  std::ofstream file(name + ".beats", std::ios::binary);
  file.write(reinterpret_cast<const char*>(beats.data()), 8 * beats.size());
  if (!file.flush()) throw std::runtime_error("cannot write the stream " + name);
}

}  // namespace pqaccel::rtl
