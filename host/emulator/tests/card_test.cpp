// What the emulated card catches, without XRT. host/device/tests runs it through XRT.
#include "host/emulator/card.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <future>

namespace pqaccel::emulator {
namespace {

constexpr uint64_t kBankBytes = 64 << 10;
constexpr uint32_t kTestTicket = 7;

// Copies `in` to `out`, and flips the byte of `out` at the offset that `shared` holds.
void copy_and_flip(const void* shared, const void* in, void* out, uint32_t /*shared_words*/,
                   uint32_t in_words, uint32_t /*out_words*/, uint32_t /*count*/,
                   uint32_t /*ticket*/) {
  std::memcpy(out, in, in_words * 64);
  static_cast<uint8_t*>(out)[*static_cast<const int32_t*>(shared)] ^= 1;
}

Design design_named(const std::string& uuid) {
  Design design{uuid, {{uint64_t{1} << 32, kBankBytes}, {uint64_t{2} << 32, kBankBytes}}, {}};
  for (const unsigned bank : {0, 1}) {
    design.units.push_back({"copy",
                            "copy_" + std::to_string(bank),
                            {0, 8, 16, 24, 32, 40, 48, 56},
                            {{{bank}, {bank}, {bank}}}});
  }
  return design;
}

int load(Card& card, const std::string& uuid) {
  return card.load(design_named(uuid), {copy_and_flip, copy_and_flip});
}

class CardTest : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(load(card, "a"), 0);
    for (const unsigned unit : {0, 1}) ASSERT_EQ(card.open_context(this, "a", unit, true), 0);
    for (auto* buffer : {&shared, &in, &out}) *buffer = card.allocate(0, 256, nullptr);
    std::memset(in->host(), 0x30, 256);
    send(*in);
    flip_at(0);
    arguments = {shared->address, in->address, out->address, 1, 2, 2, 2, kTestTicket};
  }

  void send(Buffer& buffer) { ASSERT_EQ(card.sync(buffer, true, 0, buffer.size), 0); }
  void fetch(Buffer& buffer) { ASSERT_EQ(card.sync(buffer, false, 0, buffer.size), 0); }

  void flip_at(int32_t offset) {
    std::memcpy(shared->host(), &offset, sizeof offset);
    send(*shared);
  }

  // "ok", "refused", or the fault's text.
  std::string launch(unsigned unit = 0) {
    const auto ended = std::make_shared<std::promise<bool>>();
    std::future<bool> result = ended->get_future();
    if (card.submit(this, {unit}, reinterpret_cast<const uint8_t*>(arguments.data()),
                    sizeof arguments, [ended](bool ok) { ended->set_value(ok); }) != 0) {
      return "refused";
    }
    return result.get() ? "ok" : card.take_fault(kTestTicket);
  }

  Card card{0, ""};
  std::shared_ptr<Buffer> shared, in, out;
  Arguments arguments{};
};

TEST_F(CardTest, ResultsReachTheHostOnlyThroughASync) {
  EXPECT_EQ(launch(), "ok");
  EXPECT_EQ(out->host()[0], 0);
  EXPECT_EQ(launch(), "buffer `out` holds results that were never synced from the device");
  fetch(*out);
  EXPECT_EQ(out->host()[0], 0x31);
  EXPECT_EQ(out->host()[127], 0x30);
  EXPECT_EQ(launch(), "ok");
}

TEST_F(CardTest, CatchesInputThatWasNotSynced) {
  in->host()[127] = 1;
  EXPECT_EQ(launch(), "buffer `in` was not synced to the device");
  send(*in);
  shared->host()[63] = 1;
  EXPECT_EQ(launch(), "buffer `shared` was not synced to the device");
  send(*shared);
  EXPECT_EQ(launch(), "ok");
}

TEST_F(CardTest, CatchesWordCountsPastABufferAndCountsTheReceipt) {
  arguments[kInWords] = 5;
  EXPECT_EQ(launch(), "buffer `in` holds 256 bytes, and the launch needs 320");
  arguments[kInWords] = 2;
  arguments[kOutWords] = 4;
  EXPECT_EQ(launch(), "buffer `out` holds 256 bytes, and the launch needs 320");
  arguments[kOutWords] = 3;
  EXPECT_EQ(launch(), "ok");
  EXPECT_EQ(card.sync(*out, false, 1, 256), -EINVAL);
  EXPECT_EQ(card.sync(*out, true, SIZE_MAX, 2), -EINVAL);
}

TEST_F(CardTest, CatchesWritesOutsideTheOutput) {
  flip_at(-1);
  EXPECT_EQ(launch(), "it wrote before the start of buffer `out`");
  for (const int32_t offset : {192, 256, 4000}) {
    flip_at(offset);
    EXPECT_EQ(launch(), "it wrote past the end of buffer `out`");
  }
  flip_at(191);
  EXPECT_EQ(launch(), "ok");
}

TEST_F(CardTest, CatchesBadAddresses) {
  EXPECT_EQ(launch(1), "buffer `shared` is in bank 0, which the unit is not connected to");
  arguments[kIn] += 8;
  EXPECT_EQ(launch(), "buffer `in` does not start on a 64-byte word");
  arguments[kIn] += 56;
  EXPECT_EQ(launch(), "ok");
  in.reset();
  EXPECT_EQ(launch(), "buffer `in` is not in device memory");
}

TEST_F(CardTest, ContextsGuardUnitsAndTheXclbin) {
  EXPECT_EQ(card.open_context(&card, "b", 0, true), -EINVAL);
  EXPECT_EQ(card.open_context(&card, "a", 2, true), -EINVAL);
  EXPECT_EQ(card.open_context(&card, "a", 0, false), -EBUSY);
  EXPECT_EQ(card.close_context(this, 0), 0);
  EXPECT_EQ(launch(), "refused");
  EXPECT_EQ(load(card, "a"), 0);
  EXPECT_EQ(load(card, "b"), -EBUSY);
  card.close_all_contexts(this);
  EXPECT_EQ(load(card, "b"), 0);
}

// Two cards on one folder behave as one card in two processes.
TEST(SharedCard, KeepsItsXclbinWhileHeldAndLogsWhatWasNotWiped) {
  std::string folder = testing::TempDir() + "pqaccel-card-XXXXXX";
  ASSERT_NE(mkdtemp(folder.data()), nullptr);
  Card first(0, folder), second(0, folder);
  EXPECT_EQ(load(first, "a"), 0);
  EXPECT_EQ(load(second, "b"), 0);
  EXPECT_EQ(first.open_context(&first, "a", Card::kNoUnit, true), -EBUSY);
  EXPECT_EQ(second.open_context(&second, "b", Card::kNoUnit, true), 0);
  EXPECT_EQ(load(first, "a"), -EBUSY);
  EXPECT_EQ(load(first, "b"), 0);
  second.close_all_contexts(&second);
  EXPECT_EQ(load(first, "a"), 0);

  const std::shared_ptr<Buffer> buffer = first.allocate(0, 64, nullptr);
  for (const uint8_t last_byte : {1, 0}) {
    buffer->host()[63] = last_byte;
    first.sync(*buffer, true, 0, 64);
    first.note_freed(*buffer);
  }
  std::string log;
  std::getline(std::ifstream(folder + "/events.jsonl"), log, '\0');
  EXPECT_LT(log.find(R"("wiped":false)"), log.find(R"("event":"wipe")"));
  EXPECT_NE(log.find(R"("wiped":true)"), std::string::npos);
  std::filesystem::remove_all(folder);
}

TEST(DeviceMemory, ABankFillsAndEmpties) {
  Memory memory(design_named("a").banks);
  EXPECT_EQ(memory.allocate(2, 64, nullptr), nullptr);
  EXPECT_EQ(memory.allocate(0, SIZE_MAX, nullptr), nullptr);
  auto whole = memory.allocate(0, kBankBytes, nullptr);
  ASSERT_NE(whole, nullptr);
  EXPECT_FALSE(whole->wiped());
  EXPECT_EQ(memory.allocate(0, 64, nullptr), nullptr);
  EXPECT_NE(memory.allocate(1, 64, nullptr), nullptr);
  whole.reset();
  EXPECT_NE(memory.allocate(0, kBankBytes, nullptr), nullptr);
}

TEST(DeviceMemory, BuffersStayApartAndInsideTheirBank) {
  EXPECT_TRUE(rc::check([](const std::vector<uint16_t>& requests) {
    const std::vector<BankDesign> banks = design_named("a").banks;
    Memory memory(banks);
    std::array<std::shared_ptr<Buffer>, 8> live;
    for (const uint16_t request : requests) {
      live[request % live.size()] = memory.allocate(0, request / 4 + 1, nullptr);
      for (const auto& buffer : live) {
        if (!buffer) continue;
        RC_ASSERT(buffer->address + buffer->size - banks[0].base <= kBankBytes);
        RC_ASSERT(memory.find(buffer->address) == buffer);
        RC_ASSERT(memory.find(buffer->address + buffer->size - 1) == buffer);
      }
    }
  }));
}

}  // namespace
}  // namespace pqaccel::emulator
