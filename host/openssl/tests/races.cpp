// Runs under TSan. With an argument it plants a race, which TSan must report.
#include <thread>

#include "host/openssl/tests/crowd.hpp"

// libcrypto orders its threads with atomics that TSan cannot see.
extern "C" const char* __tsan_default_suppressions() { return "called_from_lib:libcrypto.so\n"; }

int main(int count, char** /*arguments*/) {
  using namespace pqaccel::testing;
  if (count > 1) {
    std::thread other([&] { ++count; });
    ++count;
    other.join();
    return 0;
  }
  crowd_until_gathered(Library("threads = 1"));
  // A card that fails as it opens, while threads keep coming.
  crowd_until_gathered(Library("threads = 1\nbackend = sw_emu\ncard_batch = 2\nxclbin = /absent"));
}
