#include "host/api/state.hpp"
#include "host/base/spelling.hpp"
#include "host/base/text.hpp"
#include "host/io/output_kind.hpp"
#include "host/run/cpu_backend.hpp"
#include "host/scheme/key_file.hpp"

namespace pqaccel {

Key Key::load(const std::filesystem::path& path, KeyReading reading) {
  if (path.native().find("-----BEGIN") != std::string::npos) {
    throw InputError("this is a key's text, not its path; use Key::parse");
  }
  const Source source(path);
  SecretBytes file(kMaxKeyFileBytes + 1);
  file.resize(ReaderInput(source.read, source.name).read(file.data(), file.size()));
  reading.name = source.name;
  return parse_with(file, reading);
}

Key Key::parse(std::string_view file) { return parse_with(file, {}); }

Key Key::parse(std::string_view file, std::string_view passphrase) {
  return parse_with(file, {"the key", secret_copy(passphrase)});
}

Key Key::parse_with(ByteView file, const KeyReading& reading) {
  if (file.size() > kMaxKeyFileBytes) {
    throw InputError(
        join(reading.name, " is too long: a key file has at most ", size_text(kMaxKeyFileBytes)));
  }
  const Scheme* named = reading.scheme.empty() ? nullptr : &find_scheme(reading.scheme);
  RawKey key =
      read_key(file, reading.name, reading.prefer_public ? Field::kPublicKey : Field::kSecretKey,
               {reading.passphrase, reading.ask}, named);
  if (named != nullptr && key.scheme != named) {
    throw InputError(join("the key is for ", key.scheme->name(), ", not ", named->name(),
                          "; leave out ", spelled("--scheme")));
  }
  return KeyAccess::wrap(std::move(key));
}

Key Key::from_raw(std::string_view scheme, ByteView raw, bool secret) {
  const ForkShield shield;
  auto kept = std::make_shared<KeptKey>(RawKey{
      &find_scheme(scheme), secret ? Field::kSecretKey : Field::kPublicKey, secret_copy(raw)});
  kept->check();
  return KeyAccess::wrap(std::move(kept));
}

const SchemeInfo& Key::info() const { return kept_->scheme->info(); }

bool Key::is_secret() const { return kept_->kind == Field::kSecretKey; }

ByteView Key::raw() const { return kept_->bytes; }

SecretBytes Key::expanded() const {
  if (!is_secret()) throw InputError("only a secret key has an expanded form");
  if (raw().size() != info().secret_key_bytes) return kept_->bytes;
  CpuExecutor executor;
  return kept_->scheme->expanded_key(executor, raw());
}

Key Key::public_key() const { return is_secret() ? Key(kept_->public_half()) : *this; }

Key Key::convert(std::string_view scheme) const {
  const Scheme& wanted = find_scheme(scheme);
  if (raw_scheme_of(*kept_->scheme) != &wanted) {
    throw InputError(join("a key of ", info().name, " cannot become one of ", wanted.name(),
                          "; the only conversion is from ring-lwe-512 to ring-lwe-512-raw"));
  }
  return KeyAccess::wrap(RawKey{&wanted, kept_->kind, kept_->bytes});
}

std::string Key::serialize() const { return std::string(ByteView(serialize_wiped()).text()); }

std::string Key::serialize(std::string_view passphrase) const {
  return std::string(ByteView(serialize_wiped(secret_copy(passphrase))).text());
}

SecretBytes Key::serialize_wiped(const std::optional<SecretBytes>& passphrase) const {
  return write_key(*kept_, passphrase);
}

void Key::save(const std::filesystem::path& path, bool overwrite,
               const std::optional<SecretBytes>& passphrase) const {
  if (is_secret()) refuse_key_on_terminal("." / path);  // here "-" is a file's name
  const SecretBytes file = serialize_wiped(passphrase);
  write_to({path, overwrite}, is_secret(), [&](const Writer& write) { write(file); });
}

bool Key::operator==(const Key& other) const {
  return &info() == &other.info() && is_secret() == other.is_secret() && equal(raw(), other.raw());
}

KeyPair take_pair(const SchemeInfo& scheme, Item& item) {
  const auto raw = [&, &of = find_scheme(scheme.name)](Field kind) {
    return RawKey{&of, kind, std::move(item[kind])};
  };
  auto public_key = std::make_shared<const KeptKey>(raw(Field::kPublicKey));
  auto secret_key = std::make_shared<const KeptKey>(
      raw(Field::kSecretKey),
      item.expanded_key != nullptr ? std::move(*item.expanded_key) : SecretBytes());
  secret_key->public_half(public_key);
  return {KeyAccess::wrap(std::move(public_key)), KeyAccess::wrap(std::move(secret_key))};
}

Bytes serialize_signature(std::string_view scheme, ByteView signature) {
  const SecretBytes file = write_signature(find_scheme(scheme), signature);
  return {file.begin(), file.end()};
}

Bytes parse_signature(std::string_view scheme, ByteView file, const std::string& name) {
  const SecretBytes signature = read_signature(file, name, find_scheme(scheme));
  return {signature.begin(), signature.end()};
}

}  // namespace pqaccel
