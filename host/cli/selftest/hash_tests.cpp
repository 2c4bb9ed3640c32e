#include <openssl/evp.h>

#include "host/base/text.hpp"
#include "host/cli/selftest/selftest.hpp"
#include "host/scheme/sponge.hpp"

namespace pqaccel {
namespace {

struct Function {
  Sponge sponge;
  const EVP_MD* (*openssl)();
  size_t digest_bytes;
};

Bytes openssl_digest(const Function& function, ByteView message) {
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(),
                                                                   EVP_MD_CTX_free);
  Bytes digest(function.digest_bytes);
  const bool done = EVP_DigestInit_ex(context.get(), function.openssl(), nullptr) == 1 &&
                    EVP_DigestUpdate(context.get(), message.data(), message.size()) == 1 &&
                    (function.sponge.suffix == layout::kShakeSuffix
                         ? EVP_DigestFinalXOF(context.get(), digest.data(), digest.size())
                         : EVP_DigestFinal_ex(context.get(), digest.data(), nullptr)) == 1;
  expect(done, "OpenSSL has no SHA-3 to compare with");
  return digest;
}

// The lengths lie around a block's end, and the long message takes several launches.
void test_sha3(Executor& executor, size_t items) {
  const Function functions[] = {{kSha3With256Bits, EVP_sha3_256, 32},
                                {kSha3With512Bits, EVP_sha3_512, 64},
                                {kShake128, EVP_shake128, 400},
                                {kShake256, EVP_shake256, 137}};
  for (const Function& function : functions) {
    const size_t rate = function.sponge.rate_bytes;
    const SecretBytes data = test_bytes(rate * (items + 3), rate);
    std::vector<PrefixedMessage> messages;
    for (const size_t length : {size_t{0}, rate - 1, rate, rate + 1, data.size()}) {
      messages.push_back({{}, {data.data(), length}});
    }
    const SecretBytes digests =
        hash_each(executor, function.sponge, messages, function.digest_bytes);
    for (size_t i = 0; i < messages.size(); ++i) {
      expect(equal(ByteView(digests).slice(i * function.digest_bytes, function.digest_bytes),
                   openssl_digest(function, messages[i].body)),
             join("the hash of ", messages[i].body.size(), " bytes differs from OpenSSL's"));
    }
  }
}

}  // namespace

void add_hash_tests(std::vector<KernelTest>& tests) { tests.push_back({"", "sha3", test_sha3}); }

}  // namespace pqaccel
