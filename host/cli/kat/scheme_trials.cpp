#include "host/cli/kat/scheme_trials.hpp"

namespace pqaccel {
namespace {

Outcome right_if(bool matches) { return matches ? Outcome::kRight : Outcome::kWrong; }

}  // namespace

Outcome Trial::run(Executor& executor, const Scheme& scheme, KeyPlace place) const {
  const OpShape& shape = shape_of(op);
  Item found = item;
  for (const Field field : shape.outputs) found[field].clear();
  keeping_input_errors(found, [&] {
    std::optional<RawKey> key;
    if (shape.key && place == KeyPlace::kBatch) {
      key = checked_key(scheme, *shape.key, item[*shape.key]);
    }
    scheme.prepare_form(executor, op, key ? &*key : nullptr, form)->apply(executor, {&found});
  });
  if (!found.error.empty() || (op == Op::kVerify && !found.valid)) return Outcome::kRefused;
  return right_if(std::all_of(shape.outputs.begin(), shape.outputs.end(),
                              [&](Field field) { return equal(found[field], item[field]); }));
}

Outcome generates(Executor& executor, const Scheme& scheme, ByteView seed, ByteView public_key,
                  ByteView expanded_key) {
  if (seed.size() != scheme.info().secret_key_bytes) return Outcome::kRefused;
  Trial keygen{Op::kKeygen};
  keygen.set_coins(seed);
  assign(keygen.item[Field::kSecretKey], seed);
  assign(keygen.item[Field::kPublicKey], public_key);
  return right_if(keygen.run(executor, scheme) == Outcome::kRight &&
                  equal(scheme.expanded_key(executor, seed), expanded_key));
}

Outcome has_public_key(Executor& executor, const Scheme& scheme, ByteView secret_key,
                       ByteView public_key) {
  try {
    const RawKey key = checked_key(scheme, Field::kSecretKey, secret_key);
    return right_if(equal(scheme.public_key_of(executor, key).bytes, public_key));
  } catch (const InputError&) {
    return Outcome::kRefused;
  }
}

}  // namespace pqaccel
