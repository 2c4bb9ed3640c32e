#include "host/scheme/standard_key.hpp"

#include "host/base/text.hpp"
#include "host/run/cpu_backend.hpp"

namespace pqaccel {
namespace {

std::string oid_of(const StandardForm& standard, int offset = 0) {
  return join("2.16.840.1.101.3.4.", standard.oid_arcs[0], ".", standard.oid_arcs[1] + offset);
}

const Scheme& scheme_with(const KeyInfo& info) {
  constexpr int kToHashMlDsa = 15;  // whose keys are ML-DSA's, under other identifiers
  for (const auto& scheme : all_schemes()) {
    const std::optional<StandardForm>& standard = scheme->info().standard;
    if (!standard) continue;
    if (info.algorithm != oid_of(*standard) &&
        !(scheme->offers(Op::kSign) && info.algorithm == oid_of(*standard, kToHashMlDsa))) {
      continue;
    }
    if (!info.has_parameters) return *scheme;
    throw InputError(join("it is a key of ", scheme->name(), " with algorithm parameters, which ",
                          "must be absent; export it again with a tool that leaves them out"));
  }
  throw InputError(
      join("it is a key of another algorithm (", info.algorithm, "), not of ML-KEM or ML-DSA"));
}

// One layout of PKCS#8's private key: the parts that it has, each after fixed bytes.
struct PrivateForm {
  Bytes before_seed;
  size_t seed_bytes;
  Bytes before_expanded;
  size_t expanded_bytes, public_bytes;

  size_t size() const {
    return before_seed.size() + seed_bytes + before_expanded.size() + expanded_bytes + public_bytes;
  }
};

// OpenSSL's six, which differ in length. The first two are those that we write.
std::vector<PrivateForm> private_forms(const SchemeInfo& info) {
  const uint8_t seed = info.secret_key_bytes;
  const size_t expanded = info.standard->expanded_key_bytes, pub = info.public_key_bytes;
  const auto header = [](uint8_t tag, size_t length) {
    return Bytes{tag, 0x82, static_cast<uint8_t>(length >> 8), static_cast<uint8_t>(length)};
  };
  Bytes both = header(0x30, 2 + seed + 4 + expanded);
  both.push_back(0x04);
  both.push_back(seed);
  return {{{0x80, seed}, seed, {}, 0, 0},                        // seed-only
          {{}, 0, header(0x04, expanded), expanded, 0},          // priv-only
          {both, seed, header(0x04, expanded), expanded, 0},     // seed-priv
          {{}, 0, header(0x04, expanded + pub), expanded, pub},  // oqskeypair
          {{}, seed, {}, 0, 0},                                  // bare-seed
          {{}, 0, {}, expanded, 0}};                             // bare-priv
}

std::vector<RawKey> keys_in_private_key(const Scheme& scheme, ByteView bytes) {
  for (const PrivateForm& form : private_forms(scheme.info())) {
    if (form.size() != bytes.size()) continue;
    size_t at = 0;
    const auto take = [&](size_t count) { return bytes.slice((at += count) - count, count); };
    if (!equal(take(form.before_seed.size()), form.before_seed)) break;
    const ByteView seed = take(form.seed_bytes);
    if (!equal(take(form.before_expanded.size()), form.before_expanded)) break;
    const ByteView expanded = take(form.expanded_bytes), public_key = take(form.public_bytes);
    if (!seed.empty() && !expanded.empty() &&
        !equal(scheme.expanded_key(open_cpu_backend(1)->executor(0), seed), expanded)) {
      throw InputError("the key's seed and its expanded form disagree; restore it from a copy");
    }
    std::vector<RawKey> keys{
        checked_key(scheme, Field::kSecretKey, seed.empty() ? expanded : seed)};
    if (!public_key.empty()) keys.push_back(checked_key(scheme, Field::kPublicKey, public_key));
    return keys;
  }
  throw InputError(join("the key is damaged: its ", bytes.size(), " bytes are in no form that a ",
                        "secret key of ", scheme.name(), " has; restore it from a copy"));
}

}  // namespace

KeyInfo standard_info_of(const RawKey& key) {
  const SchemeInfo& scheme = key.scheme->info();
  KeyInfo info{oid_of(*scheme.standard), false, {}, {}};
  if (key.kind == Field::kPublicKey) {
    info.public_key = key.bytes;
    return info;
  }
  const std::vector<PrivateForm> forms = private_forms(scheme);
  const bool is_seed = key.bytes.size() == scheme.secret_key_bytes;
  info.secret_key = secret_copy(is_seed ? forms[0].before_seed : forms[1].before_expanded);
  append(*info.secret_key, key.bytes);
  return info;
}

std::vector<RawKey> standard_keys_in(const KeyInfo& info) {
  const Scheme& scheme = scheme_with(info);
  std::vector<RawKey> keys;
  if (info.secret_key) keys = keys_in_private_key(scheme, *info.secret_key);
  if (info.public_key) keys.push_back(checked_key(scheme, Field::kPublicKey, *info.public_key));
  return keys;
}

}  // namespace pqaccel
