// NIST's ACVP cases for ML-DSA, through the scheme, on each of the model's vector units.
#include <simdjson.h>

#include <filesystem>

#include "host/base/text.hpp"
#include "host/model/testing/support.hpp"
#include "host/run/cpu_backend.hpp"
#include "host/scheme/scheme.hpp"

namespace pqaccel::ml_dsa_vectors {
namespace {

using Json = simdjson::dom::element;

std::string_view text_in(Json object, const char* name) {
  std::string_view text;
  return object[name].get(text) == simdjson::SUCCESS ? text : "";
}

bool flag_in(Json object, const char* name) {
  bool flag = false;
  return object[name].get(flag) == simdjson::SUCCESS && flag;
}

SecretBytes bytes_in(Json object, const char* name) {
  const std::string_view hex = text_in(object, name);
  const auto digit = [&](size_t i) { return (hex[i] & 15) + (hex[i] > '9' ? 9 : 0); };
  SecretBytes bytes;
  for (size_t i = 0; i < hex.size(); i += 2) bytes.push_back(digit(i) << 4 | digit(i + 1));
  return bytes;
}

class MlDsaVectors : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(folder_)) GTEST_SKIP() << folder_ << " is absent";
  }

  template <typename Check>
  void for_each_case(const char* file, const Check& check) {
    simdjson::dom::parser parser;
    const Json root = parser.load(folder_ + file);
    size_t cases = 0;
    model::test::on_every_unit([&] {
      for (const Json group : root["testGroups"]) {
        for (const Json test : group["tests"]) {
          SCOPED_TRACE(join("group ", int64_t{group["tgId"]}, ", case ", int64_t{test["tcId"]}));
          check(find_scheme(text_in(group, "parameterSet")), group, test);
          ++cases;
        }
      }
    });
    EXPECT_GT(cases, 0U);
  }

  // The item, done once with a prepared key and once with the key in the item.
  std::array<Item, 2> apply(const Scheme& scheme, Op op, Json group, Json test) {
    const bool is_mu = flag_in(group, "externalMu");
    const SecretBytes context = bytes_in(test, "context"), rnd = bytes_in(test, "rnd");
    SignatureForm form{
        {context.begin(), context.end()}, "", is_mu, flag_in(group, "deterministic"), !is_mu};
    if (text_in(group, "signatureInterface") == "external") {
      form.external_mu = form.internal = false;
      if (text_in(group, "preHash") == "preHash") form.pre_hash = text_in(test, "hashAlg");
    }
    const RawKey key =
        checked_key(scheme, *shape_of(op).key, bytes_in(test, op == Op::kSign ? "sk" : "pk"));
    Item item;
    item.coins.fill(0x77);
    std::copy(rnd.begin(), rnd.end(), item.coins.begin());
    item[Field::kMessage] = bytes_in(test, is_mu ? "mu" : "message");
    if (op == Op::kVerify) item[Field::kSignature] = bytes_in(test, "signature");
    std::array<Item, 2> items{item, item};
    items[1][key.kind] = key.bytes;
    scheme.prepare_form(executor(), op, &key, form)->apply(executor(), {&items[0]});
    scheme.prepare_form(executor(), op, nullptr, form)->apply(executor(), {&items[1]});
    return items;
  }

  Executor& executor() { return backend_->executor(0); }

 private:
  std::string folder_ = PQACCEL_VECTORS "/ml-dsa/";
  std::unique_ptr<Backend> backend_ = open_cpu_backend(1);
};

TEST_F(MlDsaVectors, KeyGeneration) {
  for_each_case("keyGen.json", [&](const Scheme& scheme, Json /*group*/, Json test) {
    EXPECT_TRUE(scheme.expanded_key(executor(), bytes_in(test, "seed")) == bytes_in(test, "sk"));
    for (const char* form : {"seed", "sk"}) {
      const RawKey key = checked_key(scheme, Field::kSecretKey, bytes_in(test, form));
      EXPECT_TRUE(scheme.public_key_of(executor(), key).bytes == bytes_in(test, "pk"));
    }
  });
}

TEST_F(MlDsaVectors, Signing) {
  for_each_case("sigGen.json", [&](const Scheme& scheme, Json group, Json test) {
    for (const Item& item : apply(scheme, Op::kSign, group, test)) {
      EXPECT_TRUE(item[Field::kSignature] == bytes_in(test, "signature"));
    }
  });
}

TEST_F(MlDsaVectors, Verification) {
  for_each_case("sigVer.json", [&](const Scheme& scheme, Json group, Json test) {
    for (const Item& item : apply(scheme, Op::kVerify, group, test)) {
      EXPECT_EQ(item.valid, flag_in(test, "testPassed"));
    }
  });
}

}  // namespace
}  // namespace pqaccel::ml_dsa_vectors
