// Ring-TESLA signing. Both classes draw fresh coins, so both make the same number of attempts on
// average: that number is public.
#include "host/model/tesla/tesla.hpp"
#include "host/timing/welch.hpp"

namespace pqaccel::timing {
namespace {

template <typename Record>
using Aligned = std::vector<Record, WipingAllocator<Record>>;

template <typename Record>
uint8_t* first_byte(Aligned<Record>& records, size_t index = 0) {
  return reinterpret_cast<uint8_t*>(&records[index]);
}

// Class 0 has a key whose polynomials are all zero, and class 1 one of many real keys.
Experiment signing(const TeslaSet& set) {
  constexpr size_t kKeys = 64;
  struct State {
    model::RecordFunction sign[kSlots];
    Aligned<layout::TeslaKeygenOutput> keys{kKeys};
    Aligned<layout::TeslaMessage> messages{kSlots};
    Aligned<layout::TeslaSignature> signature{1};
  };
  const auto state = std::make_shared<State>();
  Aligned<layout::TeslaKeygenInput> seeds(kKeys);
  for (size_t i = 0; i < kKeys; ++i) seeds[i].seed[0] = static_cast<uint8_t>(i);
  model::tesla_keygen(set, set.keygen_shared())(first_byte(seeds), first_byte(state->keys), kKeys);
  const auto prepare = [state, &set](size_t slot, int input_class, Random& random) {
    auto key = state->keys[random() % kKeys].signing_key;
    for (auto* poly : {&key.s, &key.e1, &key.e2}) {
      for (auto& coefficient : *poly) coefficient *= input_class;
    }
    state->sign[slot] = model::tesla_sign(set, {set.ring, key});
    fill_random(state->messages[slot].coins, sizeof state->messages[slot].coins, random);
  };
  const auto run = [state](size_t slot) {
    state->sign[slot](first_byte(state->messages, slot), first_byte(state->signature), 1);
    return true;
  };
  return {prepare, run};
}

const AddCases kTeslaCases([] {
  std::vector<Case> cases;
  for (const TeslaSet* set : tesla_sets()) {
    cases.push_back({std::string(set->name) + " sign", "key: zero, random", Claim::kHidden,
                     [set] { return signing(*set); }});
  }
  return cases;
});

}  // namespace
}  // namespace pqaccel::timing
