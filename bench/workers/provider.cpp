// The same EVP calls on one OpenSSL, with its default provider and with ours. A work's name is
// "default/" or "pqaccel/", and then "import-encaps", "sign" or "sign-jobs".
#include <list>

#include "bench/workers/worker.hpp"
#include "host/openssl/tests/program.hpp"

namespace pqaccel::bench {
namespace {

using namespace testing;

constexpr size_t kItems = 64;

Work provider_work(const SchemeWork& work) {
  // Its keys must go first, so it stays until the program ends.
  static auto* const libraries = new std::list<Library>;
  const Library& library = libraries->emplace_back();
  const std::string& provider = work.scheme;
  must(EVP_set_default_properties(library.get(), ("?provider=" + provider).c_str()) == 1);
  const auto generate = [&](const char* algorithm) {
    Pkey key = library.generate(algorithm);
    require(provider == OSSL_PROVIDER_get0_name(EVP_PKEY_get0_provider(key.get())),
            "another provider made the key");
    return key;
  };

  if (work.op == "import-encaps") {
    const Pkey key = generate("ML-KEM-768");
    const auto made = std::make_shared<Encapsulation>();
    const auto step = [library, made, share = part_of(key, "pub")] {
      for (size_t i = 0; i < kItems; ++i) {
        *made = library.encapsulate(library.import("ML-KEM-768", share));
      }
      return kItems;
    };
    return {step, [=] { return library.decapsulate(key, made->sent) == made->secret; }};
  }

  require(work.op == "sign" || work.op == "sign-jobs", "there is no such work: " + work.op);
  const Pkey key = generate("ML-DSA-65");
  const Bytes message(kMessageBytes);
  const auto last = std::make_shared<Bytes>();
  const auto sign = [=](size_t /*item*/) { *last = library.sign(key, message); };
  const auto step = [sign, in_jobs = work.op == "sign-jobs"] {
    if (in_jobs) run_as_jobs(kItems, sign);
    for (size_t i = 0; i < kItems && !in_jobs; ++i) sign(i);
    return kItems;
  };
  return {step, [=] { return library.verify(key, message, *last); }};
}

}  // namespace
}  // namespace pqaccel::bench

int main() {
  using namespace pqaccel::bench;
  return serve(std::string("OpenSSL ") + OpenSSL_version(OPENSSL_VERSION_STRING),
               [](const std::string& name) { return provider_work(SchemeWork(name)); });
}
