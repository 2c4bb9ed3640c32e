#include "pqaccel/single.hpp"

#include <gtest/gtest.h>
#include <ucontext.h>

#include <algorithm>
#include <sstream>
#include <thread>

#include "pqaccel/batch.hpp"
#include "pqaccel/pqaccel.hpp"

namespace pqaccel {
namespace {

Accelerator checking_cpu() {
  Options options;
  options.backend = BackendKind::kCpu;
  options.check = true;  // and so it uses nothing that a key has kept
  return Accelerator(options);
}

Key fresh_copy(const Key& key) { return Key::from_raw(key.scheme(), key.raw(), key.is_secret()); }

bool kem_agrees(const Key& public_key, const Key& secret_key) {
  Bytes ciphertext(public_key.info().output_bytes), sent(32), opened(32);
  single::encaps(public_key, ciphertext, sent);
  single::decaps(secret_key, ciphertext, opened);
  return sent == opened && sent != Bytes(32);
}

bool signature_holds(const Key& public_key, const Key& secret_key) {
  Bytes signature(public_key.info().output_bytes), message(5000, 7);
  single::sign(secret_key, message, signature);
  return single::verify(public_key, message, signature);
}

TEST(Single, SignsAsABatchDoesAtAnyLengthAndInAnyPieces) {
  const auto [public_key, secret_key] = single::keygen("ml-dsa-65");
  const SignatureForm form{{1, 2, 3}, "", false, true};
  for (const size_t length : {0, 66, 67, 68, 441, 442, 443, 5000}) {
    const Bytes message(length, 9);
    Bytes whole(secret_key.info().output_bytes), pieced = whole;
    single::sign(secret_key, message, whole, form);
    EXPECT_EQ(whole, checking_cpu().sign(secret_key, {message}, form)[0]);
    EXPECT_TRUE(single::verify(public_key, message, whole, form));
    EXPECT_FALSE(single::verify(public_key, message, whole));

    single::Mu mu(public_key, form.context);
    for (size_t at = 0; at < length; at += 67)
      mu.update({&message[at], std::min<size_t>(67, length - at)});
    single::sign(secret_key, single::Mu(mu).value(), pieced, {{}, "", true, true});
    EXPECT_EQ(pieced, whole);
  }
}

TEST(Single, EncapsulatesAfreshUnlessGivenCoins) {
  const auto [public_key, secret_key] = single::keygen("ml-kem-768");
  const auto encaps = [&, &key = public_key, &opener = secret_key](const Bytes& coins) {
    Bytes ciphertext(key.info().output_bytes), secret(32);
    single::encaps(key, ciphertext, secret, coins);
    EXPECT_EQ(checking_cpu().decaps(opener, {ciphertext})[0], secret);
    return secret;
  };
  EXPECT_NE(encaps({}), encaps({}));
  EXPECT_EQ(encaps(Bytes(32, 1)), encaps(Bytes(32, 1)));
  EXPECT_TRUE(kem_agrees(public_key, Key::from_raw("ml-kem-768", secret_key.expanded(), true)));
  EXPECT_EQ(fresh_copy(secret_key).public_key(), public_key);
}

TEST(Single, RefusesWhatDoesNotFitAndWritesNothing) {
  const KeyPair pair = single::keygen("ml-kem-512");
  Bytes small(31), secret(32), ciphertext(768);
  EXPECT_THROW(single::encaps(pair.public_key, ciphertext, small), InputError);
  EXPECT_THROW(single::decaps(pair.public_key, ciphertext, secret), InputError);
  EXPECT_THROW(single::decaps(pair.secret_key, small, secret), InputError);
  EXPECT_THROW(single::sign(pair.secret_key, small, ciphertext), InputError);
  EXPECT_THROW(single::Mu{pair.public_key}, InputError);
  EXPECT_THROW(single::keygen("ring-tesla-i"), InputError);
  EXPECT_EQ(secret, Bytes(32));
  EXPECT_TRUE(kem_agrees(pair.public_key, pair.secret_key));
}

TEST(Single, ThreadsShareKeysThatHaveNotBeenUsed) {
  const Key kem = fresh_copy(single::keygen("ml-kem-768").secret_key);
  const Key dsa = fresh_copy(single::keygen("ml-dsa-44").secret_key);
  std::vector<std::thread> threads(8);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (int i = 0; i < 20; ++i) EXPECT_TRUE(kem_agrees(kem, kem) && signature_holds(dsa, dsa));
    });
  }
  for (std::thread& thread : threads) thread.join();
}

size_t stack_used_by(void (*work)()) {
  Bytes stack(size_t{256} << 10, 0xa5);
  ucontext_t caller, callee;
  getcontext(&callee);
  callee.uc_stack = {stack.data(), 0, stack.size()};
  callee.uc_link = &caller;
  makecontext(&callee, work, 0);
  swapcontext(&caller, &callee);
  return stack.end() -
         std::find_if(stack.begin(), stack.end(), [](uint8_t x) { return x != 0xa5; });
}

TEST(Single, LeavesHalfOfASmallStackToItsCaller) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "ASan pads every stack frame";
#endif
  const size_t used = stack_used_by([] {
    const KeyPair kem = single::keygen("ml-kem-1024"), dsa = single::keygen("ml-dsa-87");
    const Key expanded = Key::from_raw("ml-kem-1024", kem.secret_key.expanded(), true);
    EXPECT_TRUE(kem_agrees(fresh_copy(kem.public_key), expanded));
    EXPECT_TRUE(signature_holds(dsa.public_key, fresh_copy(dsa.secret_key)));
  });
  RecordProperty("bytes", static_cast<int>(used));
  EXPECT_LT(used, 16U << 10);
  EXPECT_GE(stack_used_by([] {
              uint8_t large[16 << 10];
              wipe(large, sizeof large);
            }),
            16U << 10);
}

TEST(Library, TakesAKeyAndAContextForEachItem) {
  Accelerator cpu = checking_cpu();
  const std::vector<KeyPair> pairs = cpu.keygen("ml-dsa-44", 2);
  const std::vector<Key> secrets{pairs[0].secret_key, pairs[1].secret_key};
  const std::vector<Key> publics{pairs[0].public_key, pairs[1].public_key};
  const std::vector<Bytes> messages{{1}, {2}};
  const auto signatures = cpu.sign(secrets, messages, SignatureForm(), {{5}, {6}});
  EXPECT_EQ(cpu.verify(publics, messages, signatures, {6}), std::vector<bool>({false, true}));
  EXPECT_EQ(cpu.verify(publics, messages, signatures, {}), std::vector<bool>({false, false}));
  try {
    cpu.sign(secrets, messages, SignatureForm(), {{5}, Bytes(256)});
    ADD_FAILURE();
  } catch (const InputError& error) {
    EXPECT_EQ(error.item(), 1U);
    EXPECT_STREQ(error.cause(), "a context has at most 255 bytes, not 256");
  }
}

TEST(Library, NumbersAFailedBatchAsAWhole) {
  Options options;
  options.backend = BackendKind::kCpu;
  options.seed = Seed{};
  Accelerator failed(options), whole(options);
  const Key key = single::keygen("ml-kem-512").secret_key;
  EXPECT_THROW(failed.sign(key, std::vector<Bytes>(3)), InputError);
  whole.encaps(key, 3);
  const Key next = failed.keygen("ml-kem-512").secret_key;
  EXPECT_EQ(next, whole.keygen("ml-kem-512").secret_key);
  EXPECT_NE(next, Accelerator(options).keygen("ml-kem-512").secret_key);
}

TEST(Library, EncryptsAndSignsStreams) {
  Accelerator cpu = checking_cpu();
  const KeyPair kem = cpu.keygen("ml-kem-512"), dsa = cpu.keygen("ml-dsa-44");
  const std::string text(600'000, 'x');
  std::stringstream plain(text), sealed, opened;
  cpu.encrypt_file(kem.public_key, plain, sealed);
  cpu.decrypt_file(kem.secret_key, sealed, opened);
  const Bytes signature = cpu.sign_file(dsa.secret_key, opened);
  EXPECT_TRUE(single::verify(dsa.public_key, text, signature));
  EXPECT_THROW(cpu.verify_file(dsa.public_key, "/no/such/file", signature), FileError);
}

TEST(Library, MultipliesManyByOneIntoTheCallersMemory) {
  std::vector<int32_t> many(32);
  std::vector<int64_t> x(16);
  many[15] = 2, many[16] = 3, x[1] = 1;
  std::vector<uint32_t> products(32), expected(32);
  expected[0] = 95, expected[17] = 3;
  checking_cpu().polymul({many.data(), 16, 16}, {x.data(), 16, 0}, 2, 97, products.data());
  EXPECT_EQ(products, expected);
}

}  // namespace
}  // namespace pqaccel
