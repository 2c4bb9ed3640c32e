#include "host/model/sha3.hpp"

#include <openssl/evp.h>

#include <fstream>

#include "host/model/testing/support.hpp"
#include "host/model/tests/block_routines.hpp"
#include "pqaccel/error.hpp"

namespace pqaccel::model::test {
namespace {

struct Hash {
  const char* name;  // OpenSSL's
  uint32_t rate, suffix;
  size_t out_bytes;
  const char* vectors;
};

constexpr Hash kHashes[] = {
    {"SHAKE256", 136, layout::kShakeSuffix, 301, "SHAKE256ShortMsg.rsp"},
    {"SHAKE128", 168, layout::kShakeSuffix, 507, "SHAKE128ShortMsg.rsp"},
    {"SHA3-224", 144, layout::kSha3Suffix, 28, nullptr},
    {"SHA3-256", 136, layout::kSha3Suffix, 32, "SHA3_256ShortMsg.rsp"},
    {"SHA3-384", 104, layout::kSha3Suffix, 48, nullptr},
    {"SHA3-512", 72, layout::kSha3Suffix, 64, "SHA3_512ShortMsg.rsp"},
};

Bytes by_openssl(const Hash& hash, ByteView message) {
  Bytes out(hash.out_bytes);
  EVP_MD_CTX* context = EVP_MD_CTX_new();
  EVP_DigestInit_ex(context, EVP_get_digestbyname(hash.name), nullptr);
  EVP_DigestUpdate(context, message.data(), message.size());
  EXPECT_TRUE(hash.suffix == layout::kShakeSuffix
                  ? EVP_DigestFinalXOF(context, out.data(), out.size())
                  : EVP_DigestFinal_ex(context, out.data(), nullptr));
  EVP_MD_CTX_free(context);
  return out;
}

struct ChunkIn {
  layout::Sha3Input head;
  uint8_t bytes[384];
};

struct ChunkOut {
  layout::SpongeState state;
  uint8_t bytes[512];
};

ChunkOut hash_chunk(const ChunkIn& chunk) {
  return run<ChunkOut>(sha3({sizeof chunk.bytes, sizeof(ChunkOut::bytes), {}}),
                       Records<ChunkIn>(2, chunk))[1];
}

Bytes by_records(const Hash& hash, ByteView message) {
  const size_t step = sizeof(ChunkIn::bytes) / hash.rate * hash.rate;
  ChunkOut out{};
  for (size_t at = 0;; at += step) {
    const bool last = message.size() - at <= step;
    const auto length = static_cast<uint32_t>(last ? message.size() - at : step);
    ChunkIn in{{hash.rate, length, last ? hash.suffix : layout::kMoreFollows, {}, out.state}, {}};
    std::copy_n(message.data() + at, length, in.bytes);
    out = hash_chunk(in);
    const ByteView unused = last ? bytes_of(out.state) : bytes_of(out.bytes);
    EXPECT_EQ(hex(unused), std::string(2 * unused.size(), '0'));
    if (last) return {out.bytes, out.bytes + hash.out_bytes};
  }
}

}  // namespace

TEST(Sha3, PassesNistVectors) {
  for (const Hash& hash : kHashes) {
    if (hash.vectors == nullptr) continue;
    std::ifstream file(std::string(PQACCEL_VECTORS "/sha3/") + hash.vectors);
    if (!file) GTEST_SKIP() << hash.vectors << " is not in " PQACCEL_VECTORS "/sha3";
    Bytes message;
    size_t cases = 0;
    for (std::string key, value; file >> key;) {
      if (key != "Len" && key != "Msg" && key != "MD" && key != "Output") continue;
      file >> value >> value;
      if (key == "Len") {
        message.resize(std::stoul(value) / 8);
      } else if (key == "Msg") {
        for (size_t i = 0; i < message.size(); ++i) {
          message[i] = static_cast<uint8_t>(std::stoul(value.substr(2 * i, 2), nullptr, 16));
        }
      } else {
        ++cases;
        on_every_unit(
            [&] { EXPECT_EQ(hex(by_records(hash, message)).substr(0, value.size()), value); });
      }
    }
    EXPECT_GT(cases, hash.rate) << hash.vectors;
  }
}

TEST(Sha3, ChunkedRecordsMatchOpenSsl) {
  on_every_unit([] {
    for (const Hash& hash : kHashes) {
      for (const size_t length : {0u, hash.rate - 1, hash.rate, 10 * hash.rate, 5000u}) {
        const Bytes message = random_bytes(length, length);
        EXPECT_EQ(by_records(hash, message), by_openssl(hash, message)) << hash.name << length;
      }
    }
  });
}

TEST(Sha3, RefusesRecordsThatBreakTheLayout) {
  EXPECT_THROW(hash_chunk({{0, 0, layout::kShakeSuffix, {}, {}}, {}}), InputError);
  EXPECT_THROW(hash_chunk({{136, 385, layout::kShakeSuffix, {}, {}}, {}}), InputError);
  EXPECT_THROW(hash_chunk({{136, 135, layout::kMoreFollows, {}, {}}, {}}), InputError);
}

TEST(Sha3, LanesOfDifferentLengthsMatchOpenSsl) {
  const Bytes text = random_bytes(700, 1);
  on_every_unit([&] {
    std::mt19937 random(1);
    for (size_t trial = 0; trial < 600; ++trial) {
      const Hash& hash = kHashes[random() % std::size(kHashes)];
      std::vector<size_t> lengths(trial % 18);
      Bytes expected, out(lengths.size() * hash.out_bytes);
      for (size_t& length : lengths) {
        length = random() % 2 ? random() % text.size() : random() % 4 * hash.rate;
        const Bytes digest = by_openssl(hash, {text.data(), length});
        expected.insert(expected.end(), digest.begin(), digest.end());
      }
      routines<BlockRoutines>().hash(hash.rate, hash.suffix, text.data(), lengths.data(),
                                     lengths.size(), out.data(), hash.out_bytes);
      ASSERT_EQ(out, expected) << hash.name << ", trial " << trial;
    }
  });
}

TEST(Shake256, JoinsItsPartsWhereverTheyAreCut) {
  const Bytes text = random_bytes(700, 2), expected = by_openssl(kHashes[0], text);
  on_every_unit([&] {
    const ByteView all = text;
    for (size_t cut = 0; cut <= 350; ++cut) {
      Bytes out(expected.size());
      shake256({all.slice(0, cut), {}, all.slice(cut, cut), all.slice(2 * cut, 700 - 2 * cut)},
               out.data(), out.size());
      ASSERT_EQ(out, expected) << cut;
    }
  });
}

TEST(Shake256, HashesEachOfManyInputs) {
  on_every_unit([] {
    const size_t out_bytes = kHashes[0].out_bytes;
    for (size_t length = 0; length < 300; ++length) {
      const size_t count = length % 11;
      const Bytes in = random_bytes(count * length, length);
      Bytes out(count * out_bytes);
      shake256_each(in.data(), length, out.data(), out_bytes, count);
      for (size_t i = 0; i < count; ++i) {
        ASSERT_EQ(hex(ByteView(out).slice(i * out_bytes, out_bytes)),
                  hex(by_openssl(kHashes[0], ByteView(in).slice(i * length, length))));
      }
    }
  });
}

}  // namespace pqaccel::model::test
