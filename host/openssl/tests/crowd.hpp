#pragma once

#include <future>

#include "host/openssl/tests/program.hpp"

namespace pqaccel::testing {

// Threads sign and encapsulate with shared keys until calls have been gathered. It throws at a
// wrong result, or if none ever are. The library must have `threads = 1`.
inline void crowd_until_gathered(const Library& library) {
  const Pkey signing = library.generate("ML-DSA-44"), kem = library.generate("X25519MLKEM768");
  const auto work = [&](uint8_t thread, int rounds) {
    for (int round = 0; round < rounds; ++round) {
      must(library.verify(signing, {thread}, library.sign(signing, {thread})));
      if (round % 8 != 0) continue;
      const Encapsulation made = library.encapsulate(kem);
      must(library.decapsulate(kem, made.sent) == made.secret);
    }
  };
  work(0, 1);  // TSan cannot see how libcrypto and the library publish what they make at first use
  for (int attempt = 0; library.counter("cpu-batched-calls") < 20; ++attempt) {
    must(attempt < 100);
    std::vector<std::future<void>> threads;
    for (uint8_t i = 0; i < 8; ++i) threads.push_back(std::async(std::launch::async, work, i, 40));
    for (std::future<void>& thread : threads) thread.get();
  }
}

}  // namespace pqaccel::testing
