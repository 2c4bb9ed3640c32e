// The loop of signing rounds, on a toy scheme whose messages say which attempts are accepted.
#include <gtest/gtest.h>

#include <random>

#include "kernels/sign/rounds.hpp"

namespace pqaccel::bench::sign_rounds {
namespace {

using namespace kernel;

// Attempt i is accepted if bit i of the message is set. The signature is the message and i.
template <unsigned Slots, unsigned Window, unsigned FullRound>
struct Toy {
  static constexpr unsigned kSlots = Slots, kWindow = Window, kFullRound = FullRound;
  static constexpr unsigned kOverdue = 8, kEarlyResults = 1, kMaxAttempts = 13,
                            kMaxSignatureBeats = 3;

  struct Memories {
    Ram<Beat, Slots, Memories> messages;
    uint32_t records = 0, rounds = 0;
  };

  static void run(Memories& memories, Stream<Beat>& in, Stream<Beat>& tickets,
                  Stream<Beat>& candidates, uint32_t /*shape*/, uint32_t first, uint32_t fresh,
                  uint32_t count) {
    EXPECT_EQ(first, memories.records);
    ++memories.rounds;
    for (uint32_t i = 0; i != count; ++i) {
      const Beat ticket = tickets.read();
      if (sign::is_fresh(ticket)) {
        memories.messages.store(sign::slot_of(ticket), in.read());
        ++memories.records;
      }
      const Beat message = memories.messages[sign::slot_of(ticket)];
      const Beat accepted = message >> sign::attempt_of(ticket) & 1;
      candidates.write(accepted);
      if (accepted == 0) continue;
      candidates.write(message);
      candidates.write(sign::attempt_of(ticket));
    }
    EXPECT_EQ(first + fresh, memories.records);
  }
};

// Checks every record, and returns the number of rounds.
template <typename Attempt>
uint32_t rounds_for(const std::vector<Beat>& messages, uint32_t slots = Attempt::kSlots) {
  std::vector<Beat> expected, written;
  for (const Beat message : messages) {
    const Beat first = __builtin_ctzll(message | Beat{1} << Attempt::kMaxAttempts);
    if (first == Attempt::kMaxAttempts) {
      expected.insert(expected.end(), {0, 0, join_halves(layout::kGaveUp, first), 0});
    } else {
      expected.insert(expected.end(), {message, first, join_halves(layout::kOk, first + 1), 0});
    }
  }
  typename Attempt::Memories memories;
  Stream<Beat, 2> in("in");
  Stream<Beat, 2> out("out");
  PQ_STAGE(for (const Beat message : messages) in.write(message));
  PQ_STAGE(sign::sign_in_rounds<Attempt>(memories, in, out, 0, slots, 2, 4, messages.size()));
  PQ_STAGE(while (written.size() < expected.size()) written.push_back(out.read()));
  PQ_JOIN();
  EXPECT_EQ(written, expected);
  return memories.rounds;
}

// One attempt in four is accepted, so one message in 42 is given up.
std::vector<Beat> random_messages(size_t count) {
  std::mt19937_64 random(count);
  std::vector<Beat> messages(count);
  for (Beat& message : messages) {
    message = random();
    message &= random();
  }
  return messages;
}

TEST(SignRounds, GivesTheFirstAcceptedAttemptOfEachMessageInOrder) {
  for (const size_t count : {0, 1, 2, 9, 150}) {
    rounds_for<Toy<1, 1, 1>>(random_messages(count));
    rounds_for<Toy<4, 4, 8>>(random_messages(count));
    rounds_for<Toy<8, 32, 5>>(random_messages(count));
    rounds_for<Toy<8, 32, 5>>(random_messages(count), 3);
  }
  rounds_for<Toy<4, 8, 1>>(std::vector<Beat>(40, ~Beat{0}));
}

TEST(SignRounds, AnAttemptPastTheLimitIsNeverReleased) {
  rounds_for<Toy<2, 2, 16>>({Beat{1} << 13, Beat{1} << 12});
}

TEST(SignRounds, RefilledSlotsAndSeveralTriesSaveRounds) {
  const std::vector<Beat> messages = random_messages(200);
  EXPECT_LT((rounds_for<Toy<8, 64, 1>>(messages)), 115U);
  EXPECT_GT((rounds_for<Toy<8, 8, 1>>(messages)), 140U) << "the control: no room for results";
  EXPECT_EQ((rounds_for<Toy<8, 8, 8>>({1U << 7})), 1U);
  EXPECT_EQ((rounds_for<Toy<8, 8, 1>>({1U << 7})), 8U);
}

}  // namespace
}  // namespace pqaccel::bench::sign_rounds
