// One operation that may run beside others in a batch.
#pragma once

#include <vector>

#include "pqaccel/pqaccel.hpp"

namespace pqaccel::openssl {

// It owns all that it reads and writes, since its ASYNC job may be abandoned while it runs. Its
// inputs have been checked, so it cannot fail its batch.
struct Call {
  Op op;
  Key key;                     // of the kind that the operation takes
  std::array<uint8_t, 64> mu;  // to sign or verify
  SecretBytes sent = {};       // the signature or the ciphertext, in or out
  SecretBytes secret = {};
  bool valid = false;

  // Signing gains from one expanded key. The other operations take a key for each item.
  bool can_join(const Call& other) const;
};

void run_alone(Call& call);
void run_together(Accelerator& accelerator, const std::vector<Call*>& calls);

}  // namespace pqaccel::openssl
