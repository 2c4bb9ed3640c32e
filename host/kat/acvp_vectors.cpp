#include "host/kat/json_case.hpp"
#include "host/scheme/scheme.hpp"

namespace pqaccel {
namespace {

using Check = std::function<bool(Executor&)>;

// Runs one item under the key that it holds. Returns false if the key or the item is refused.
bool run_acvp_item(Executor& executor, const Scheme& scheme, Op op, Item& item,
                   const SignatureForm& form = {}) {
  try {
    std::optional<RawKey> key;
    if (const auto kind = shape_of(op).key) key = checked_key(scheme, *kind, item[*kind]);
    scheme.prepare_form(executor, op, key ? &*key : nullptr, form)->apply(executor, {&item});
  } catch (const InputError&) {
    return false;
  }
  return item.error.empty();
}

void set_coins(Item& item, ByteView coins) {
  std::copy(coins.begin(), coins.end(), item.coins.begin());
}

Check keygen_check(const Scheme& scheme, const JsonCase& test) {
  const bool is_kem = scheme.offers(Op::kEncaps);
  SecretBytes seed = test.hex(is_kem ? "d" : "seed", 32);
  if (is_kem) append(seed, test.hex("z", 32));
  return [&scheme, seed, public_key = test.hex(is_kem ? "ek" : "pk"),
          secret_key = test.hex(is_kem ? "dk" : "sk")](Executor& executor) {
    Item item;
    set_coins(item, seed);
    return run_acvp_item(executor, scheme, Op::kKeygen, item) &&
           equal(item[Field::kPublicKey], public_key) &&
           equal(scheme.expanded_key(executor, seed), secret_key);
  };
}

// `expected` holds the inputs and the results.
Check results_check(const Scheme& scheme, Op op, const Item& expected,
                    const SignatureForm& form = {}) {
  return [&scheme, op, expected, form](Executor& executor) {
    const std::vector<Field>& results = shape_of(op).outputs;
    Item item = expected;
    for (const Field field : results) item[field].clear();
    return run_acvp_item(executor, scheme, op, item, form) &&
           std::all_of(results.begin(), results.end(),
                       [&](Field field) { return equal(item[field], expected[field]); });
  };
}

// The host checks a batch's one key, and the kernel checks a key in an item: both must be right.
Check key_check(const Scheme& scheme, Op op, const Item& keyed, bool passes) {
  return [&scheme, op, keyed, passes](Executor& executor) {
    Item for_host = keyed, for_kernel = keyed;
    scheme.prepare(executor, op, nullptr)->apply(executor, {&for_kernel});
    return for_kernel.error.empty() == passes &&
           run_acvp_item(executor, scheme, op, for_host) == passes;
  };
}

Check kem_check(const Scheme& scheme, const JsonCase& test) {
  const std::string_view function = test.text("function");
  const Op op = starts_with(function, "encapsulation") ? Op::kEncaps : Op::kDecaps;
  if (op == Op::kDecaps && !starts_with(function, "decapsulation")) return {};
  Item item;
  const Field kind = *shape_of(op).key;
  if (op == Op::kDecaps && !test.has("dk") && test.has("d")) {
    item[kind] = test.hex("d", 32);
    append(item[kind], test.hex("z", 32));
  } else {
    item[kind] = test.hex(op == Op::kEncaps ? "ek" : "dk");
  }
  if (ends_with(function, "KeyCheck")) {
    item[Field::kCiphertext].resize(scheme.info().output_bytes);
    return key_check(scheme, op, item, test.get<bool>("testPassed"));
  }
  if (op == Op::kEncaps) set_coins(item, test.hex("m", 32));
  item[Field::kCiphertext] = test.hex("c");
  item[Field::kSharedSecret] = test.hex("k");
  return results_check(scheme, op, item);
}

// Sets the item's message too. Vector sets from before the external interface name none.
SignatureForm form_of(const JsonCase& test, Item& item) {
  SignatureForm form;
  const bool external =
      test.has("signatureInterface") && test.text("signatureInterface") == "external";
  const bool is_mu = !external && test.has("externalMu") && test.get<bool>("externalMu");
  item[Field::kMessage] = test.hex(is_mu ? "mu" : "message");
  if (!external) {
    form.input = is_mu ? SignatureForm::Input::kMu : SignatureForm::Input::kInternal;
    return form;
  }
  const SecretBytes context = test.hex("context");
  form.context.assign(context.begin(), context.end());
  if (test.text("preHash") == "preHash") form.pre_hash = test.text("hashAlg");
  return form;
}

Check signing_check(const Scheme& scheme, const JsonCase& test) {
  Item item;
  SignatureForm form = form_of(test, item);
  form.deterministic = test.get<bool>("deterministic");
  if (!form.deterministic) set_coins(item, test.hex("rnd", 32));
  item[Field::kSecretKey] = test.hex(test.has("sk") || !test.has("seed") ? "sk" : "seed");
  item[Field::kSignature] = test.hex("signature");
  return results_check(scheme, Op::kSign, item, form);
}

Check verification_check(const Scheme& scheme, const JsonCase& test) {
  Item given;
  const SignatureForm form = form_of(test, given);
  given[Field::kPublicKey] = test.hex("pk");
  given[Field::kSignature] = test.hex("signature");
  return [&scheme, given, form, passes = test.get<bool>("testPassed")](Executor& executor) {
    Item item = given;
    return (run_acvp_item(executor, scheme, Op::kVerify, item, form) && item.valid) == passes;
  };
}

}  // namespace

VectorFile read_acvp_vectors(const JsonCase& vector_set) {
  const std::string_view algorithm = vector_set.text("algorithm"), mode = vector_set.text("mode");
  choose("ACVP algorithm", algorithm, {"ML-KEM", "ML-DSA"});
  constexpr Check (*kChecks[])(const Scheme&, const JsonCase&) = {
      keygen_check, kem_check, signing_check, verification_check};
  constexpr Op kNeeds[] = {Op::kKeygen, Op::kEncaps, Op::kSign, Op::kVerify};
  const size_t which = choose("ACVP mode", mode, {"keyGen", "encapDecap", "sigGen", "sigVer"});

  VectorFile file{join(printable(algorithm), " ", printable(mode), " (ACVP)"), {}};
  for (const simdjson::dom::element group_object : vector_set.list("testGroups")) {
    const JsonCase group(group_object, "a test group");
    const Scheme& scheme = find_scheme(group.text("parameterSet"));
    if (!scheme.info().standard || !scheme.offers(kNeeds[which])) {
      throw InputError(join(scheme.name(), " has no ACVP mode ", printable(mode)));
    }
    for (const simdjson::dom::element test : group.list("tests")) {
      const std::string name = join("tcId ", JsonCase(test, "a test").get<int64_t>("tcId"));
      file.cases.push_back(
          {name, scheme.info().family, kChecks[which](scheme, {test, name, &group})});
    }
  }
  return file;
}

}  // namespace pqaccel
