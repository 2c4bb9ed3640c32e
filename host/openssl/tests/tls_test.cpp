// Handshakes in memory, with the provider at both ends.
#include <gtest/gtest.h>
#include <malloc.h>
#include <openssl/ssl.h>

#include <array>

#include "host/openssl/tests/program.hpp"

namespace pqaccel::testing {
namespace {

class Handshakes {
 public:
  Handshakes(const char* client_groups, const char* server_groups) {
    const Pkey key = library_.generate("ED25519");
    const std::shared_ptr<X509> certificate(X509_new_ex(library_.get(), nullptr), X509_free);
    X509_gmtime_adj(X509_getm_notBefore(certificate.get()), 0);
    X509_gmtime_adj(X509_getm_notAfter(certificate.get()), 3600);
    must(X509_set_pubkey(certificate.get(), key.get()) &&
         X509_sign(certificate.get(), key.get(), nullptr) &&
         SSL_CTX_use_certificate(server_.get(), certificate.get()) &&
         SSL_CTX_use_PrivateKey(server_.get(), key.get()) &&
         SSL_CTX_set_num_tickets(server_.get(), 0) &&
         SSL_CTX_set1_groups_list(server_.get(), server_groups) &&
         SSL_CTX_set1_groups_list(client_.get(), client_groups));
  }

  // The group's code point. `alter` may change each flight of the server's.
  int run(const std::function<void(Bytes&)>& alter = {}) const {
    const std::shared_ptr<SSL> client = end_of(client_.get()), server = end_of(server_.get());
    SSL_set_connect_state(client.get());
    SSL_set_accept_state(server.get());
    for (int flight = 0; flight < 3; ++flight) {
      step(client.get(), server.get(), {});
      step(server.get(), client.get(), alter);
    }
    must(SSL_is_init_finished(client.get()) && SSL_is_init_finished(server.get()));
    return static_cast<int>(SSL_get_negotiated_group(server.get()) & 0xffff);
  }

 private:
  static std::shared_ptr<SSL> end_of(SSL_CTX* context) {
    std::shared_ptr<SSL> end(SSL_new(context), SSL_free);
    SSL_set_bio(end.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    return end;
  }

  static void step(SSL* from, SSL* to, const std::function<void(Bytes&)>& alter) {
    const int status = SSL_do_handshake(from);
    must(status == 1 || SSL_get_error(from, status) == SSL_ERROR_WANT_READ);
    Bytes flight(BIO_ctrl_pending(SSL_get_wbio(from)));
    if (flight.empty()) return;
    BIO_read(SSL_get_wbio(from), flight.data(), flight.size());
    if (alter) alter(flight);
    BIO_write(SSL_get_rbio(to), flight.data(), flight.size());
  }

  Library library_;
  std::shared_ptr<SSL_CTX> client_{SSL_CTX_new_ex(library_.get(), nullptr, TLS_client_method()),
                                   SSL_CTX_free};
  std::shared_ptr<SSL_CTX> server_{SSL_CTX_new_ex(library_.get(), nullptr, TLS_server_method()),
                                   SSL_CTX_free};
};

TEST(Tls, EveryGroupIsNegotiatedWithAndWithoutARetry) {
  for (const auto& [name, code] : {std::pair{"X25519MLKEM768", 0x11EC},
                                   {"SecP256r1MLKEM768", 0x11EB},
                                   {"SecP384r1MLKEM1024", 0x11ED},
                                   {"MLKEM512", 0x200},
                                   {"MLKEM768", 0x201},
                                   {"MLKEM1024", 0x202}}) {
    EXPECT_EQ(Handshakes(name, name).run(), code);
    EXPECT_EQ(Handshakes((std::string("X25519:") + name).c_str(), name).run(), code);
  }
}

TEST(Tls, AServersBadShareFailsThatHandshakeAlone) {
  const Handshakes handshakes("X25519MLKEM768", "X25519MLKEM768");
  const auto zero_the_point = [](Bytes& flight) {
    const Bytes header{0x11, 0xEC, 0x04, 0x60};
    const auto share = std::search(flight.begin(), flight.end(), header.begin(), header.end());
    if (share != flight.end()) std::fill_n(share + 4 + 1088, 32, 0);
  };
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, "small order",
                      failure_of([&] { handshakes.run(zero_the_point); }));
  EXPECT_EQ(handshakes.run(), 0x11EC);
}

// malloc counts the small blocks in its cache as in use, so this first fills that cache.
long heap_in_use() {
  constexpr size_t kLargestCached = 1032;
  std::array<void* volatile, 64> blocks{};
  for (size_t size = 8; size <= kLargestCached; size += 16) {
    for (auto& block : blocks) block = std::malloc(size);
    for (auto& block : blocks) std::free(block);
  }
  return static_cast<long>(mallinfo2().uordblks + mallinfo2().hblkhd);
}

// In bytes, after OpenSSL's own caches have filled.
long growth_over(int count, const std::function<void()>& work) {
  for (int i = 0; i < 50; ++i) work();
  const long before = heap_in_use();
  for (int i = 0; i < count; ++i) work();
  return heap_in_use() - before;
}

constexpr long kHeapNoise = 4 << 10;  // malloc may round a block up

void expect_flat_memory(int count) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "ASan has a heap, and a leak checker, of its own";
#endif
  const Handshakes handshakes("X25519MLKEM768", "X25519MLKEM768");
  const long growth = growth_over(count, [&] { handshakes.run(); });
  EXPECT_LT(growth, kHeapNoise);
  ::testing::Test::RecordProperty("growth", std::to_string(growth));
  std::vector<Bytes> kept;
  kept.reserve(350);
  EXPECT_GT(growth_over(300, [&] { kept.emplace_back(1); }), kHeapNoise);
}

TEST(Tls, MemoryIsFlat) { expect_flat_memory(300); }

TEST(Tls, DISABLED_SlowMemoryIsFlatOver100000Handshakes) { expect_flat_memory(100'000); }

}  // namespace
}  // namespace pqaccel::testing
