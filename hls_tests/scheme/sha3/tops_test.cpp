#include <fstream>
#include <map>
#include <sstream>

#include "hls_tests/support/launch.hpp"

PQ_DECLARE_TOP(sha3_v1);

namespace pqaccel::bench {
namespace {

Bytes from_hex(const std::string& text) {
  Bytes bytes;
  for (size_t i = 0; i + 1 < text.size(); i += 2)
    bytes.push_back(std::stoi(text.substr(i, 2), nullptr, 16));
  return bytes;
}

// One launch per block, so that the state of a longer message passes through the host.
Bytes hash_in_chunks(ByteView message, uint32_t rate, uint32_t suffix, size_t digest_bytes) {
  layout::SpongeState state{};
  for (size_t done = 0;; done += rate) {
    const bool last = message.size() - done <= rate;
    const uint32_t length = last ? message.size() - done : rate;
    Batch batch = sha3_batch(192, 64, 0);
    batch.count = 1;
    append(batch.in,
           layout::Sha3Input{rate, length, last ? suffix : layout::kMoreFollows, {}, state});
    batch.in.insert(batch.in.end(), message.begin() + done, message.begin() + done + length);
    batch.in.resize(sizeof(layout::Sha3Input) + 192);
    Aligned out = launch(sha3_v1, batch);
    if (last) return {&out[sizeof state], &out[sizeof state] + digest_bytes};
    state = record_at<layout::SpongeState>(out);
  }
}

TEST(Sha3Top, GivesTheKnownDigestOfAbc) {
  EXPECT_EQ(hash_in_chunks(std::string("abc"), 136, layout::kSha3Suffix, 32),
            from_hex("3a985da74fe225b2045c172d6bd390bd855f086e3e9d525b46bfe24511431532"));
}

TEST(Sha3Top, PassesTheNistVectors) {
  const std::tuple<std::string, uint32_t, uint32_t> files[] = {
      {"SHA3_256", 136, layout::kSha3Suffix},
      {"SHA3_512", 72, layout::kSha3Suffix},
      {"SHAKE128", 168, layout::kShakeSuffix},
      {"SHAKE256", 136, layout::kShakeSuffix}};
  for (const auto& [name, rate, suffix] : files) {
    const std::string path = PQACCEL_VECTORS "/sha3/" + name + "ShortMsg.rsp";
    std::ifstream file(path);
    if (!file) GTEST_SKIP() << path << " is absent";
    std::map<std::string, std::string> fields;
    uint32_t checked = 0;
    for (std::string line, key, equals; std::getline(file, line);) {
      if (!(std::istringstream(line) >> key >> equals >> fields["value"])) continue;
      fields[key] = fields["value"];
      if (key != "MD" && key != "Output") continue;
      Bytes message = from_hex(fields["Msg"]);
      message.resize(std::stoul(fields["Len"]) / 8);
      const Bytes digest = from_hex(fields[key]);
      ASSERT_EQ(hash_in_chunks(message, rate, suffix, digest.size()), digest)
          << name << ' ' << message.size();
      ++checked;
    }
    EXPECT_GT(checked, rate) << name;
  }
}

TEST(Sha3Top, MatchesTheModelOnALongBatchAndOnLongRecords) {
  EXPECT_TRUE(matches_model(sha3_v1, sha3_batch(192, 64, 1025)));
  EXPECT_TRUE(matches_model(sha3_v1, sha3_batch(1 << 16, 4096, 6)));
}

}  // namespace
}  // namespace pqaccel::bench
