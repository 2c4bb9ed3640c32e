// NIST's ACVP vector sets for ML-KEM and ML-DSA, in one file or as a prompt and its results.
#include <map>

#include "host/cli/kat/json_case.hpp"
#include "host/cli/kat/scheme_trials.hpp"

namespace pqaccel {
namespace {

using Check = std::function<bool(Executor&)>;

Check keygen_check(const Scheme& scheme, const JsonCase& test) {
  const bool is_kem = scheme.offers(Op::kEncaps);
  SecretBytes seed = test.hex(is_kem ? "d" : "seed", 32);
  if (is_kem) append(seed, test.hex("z", 32));
  return [&scheme, seed, public_key = test.hex(is_kem ? "ek" : "pk"),
          secret_key = test.hex(is_kem ? "dk" : "sk")](Executor& executor) {
    return generates(executor, scheme, seed, public_key, secret_key) == Outcome::kRight;
  };
}

Check outcome_check(const Scheme& scheme, const Trial& trial, Outcome wanted = Outcome::kRight) {
  return [&scheme, trial, wanted](Executor& executor) {
    return trial.run(executor, scheme) == wanted;
  };
}

Check key_check(const Scheme& scheme, const Trial& trial, bool passes) {
  return [&scheme, trial, passes](Executor& executor) {
    const auto accepts = [&](KeyPlace place) {
      return trial.run(executor, scheme, place) != Outcome::kRefused;
    };
    return accepts(KeyPlace::kItem) == passes && accepts(KeyPlace::kBatch) == passes;
  };
}

Check kem_check(const Scheme& scheme, const JsonCase& test) {
  const std::string_view function = test.text("function");
  const Op op = starts_with(function, "encapsulation") ? Op::kEncaps : Op::kDecaps;
  if (op == Op::kDecaps && !starts_with(function, "decapsulation")) return {};
  Trial trial{op};
  Item& item = trial.item;
  const Field kind = *shape_of(op).key;
  if (op == Op::kDecaps && !test.has("dk") && test.has("d")) {
    item[kind] = test.hex("d", 32);
    append(item[kind], test.hex("z", 32));
  } else {
    item[kind] = test.hex(op == Op::kEncaps ? "ek" : "dk");
  }
  if (ends_with(function, "KeyCheck")) {
    item[Field::kCiphertext].resize(scheme.info().output_bytes);
    return key_check(scheme, trial, test.get<bool>("testPassed"));
  }
  if (op == Op::kEncaps) trial.set_coins(test.hex("m", 32));
  item[Field::kCiphertext] = test.hex("c");
  item[Field::kSharedSecret] = test.hex("k");
  return outcome_check(scheme, trial);
}

// Vector sets from before the external interface name none.
Trial signature_trial(Op op, const JsonCase& test) {
  Trial trial{op};
  const bool external =
      test.has("signatureInterface") && test.text("signatureInterface") == "external";
  const bool is_mu = !external && test.has("externalMu") && test.get<bool>("externalMu");
  trial.item[Field::kMessage] = test.hex(is_mu ? "mu" : "message");
  trial.item[Field::kSignature] = test.hex("signature");
  if (!external) {
    (is_mu ? trial.form.external_mu : trial.form.internal) = true;
    return trial;
  }
  const SecretBytes context = test.hex("context");
  trial.form.context.assign(context.begin(), context.end());
  if (test.text("preHash") == "preHash") trial.form.pre_hash = test.text("hashAlg");
  return trial;
}

Check signing_check(const Scheme& scheme, const JsonCase& test) {
  Trial trial = signature_trial(Op::kSign, test);
  trial.form.deterministic = test.get<bool>("deterministic");
  if (!trial.form.deterministic) trial.set_coins(test.hex("rnd", 32));
  trial.item[Field::kSecretKey] = test.hex(test.has("sk") || !test.has("seed") ? "sk" : "seed");
  return outcome_check(scheme, trial);
}

Check verification_check(const Scheme& scheme, const JsonCase& test) {
  Trial trial = signature_trial(Op::kVerify, test);
  trial.item[Field::kPublicKey] = test.hex("pk");
  return outcome_check(scheme, trial,
                       test.get<bool>("testPassed") ? Outcome::kRight : Outcome::kRefused);
}

struct AcvpMode {
  std::string_view name;
  Op needs;
  Check (*check)(const Scheme&, const JsonCase&);
  std::array<std::string_view, 2> results;  // a test with its result has one of these fields
};

const AcvpMode& mode_of(const JsonCase& vector_set) {
  static constexpr AcvpMode kModes[] = {
      {"keyGen", Op::kKeygen, keygen_check, {"ek", "pk"}},
      {"encapDecap", Op::kEncaps, kem_check, {"k", "testPassed"}},
      {"sigGen", Op::kSign, signing_check, {"signature", "signature"}},
      {"sigVer", Op::kVerify, verification_check, {"testPassed", "testPassed"}}};
  choose("ACVP algorithm", vector_set.text("algorithm"), {"ML-KEM", "ML-DSA"});
  std::vector<std::string_view> names;
  for (const AcvpMode& mode : kModes) names.push_back(mode.name);
  return kModes[choose("ACVP mode", vector_set.text("mode"), names)];
}

// The tests of a file of expected results, by their names.
std::map<std::string, simdjson::dom::element> results_in(const JsonCase& vector_set) {
  std::map<std::string, simdjson::dom::element> results;
  for (const simdjson::dom::element group : vector_set.list("testGroups")) {
    for (const simdjson::dom::element test : JsonCase(group, "a test group").list("tests")) {
      if (!results.emplace(test_name(test), test).second) {
        throw InputError(test_name(test) + " has two expected results");
      }
    }
  }
  return results;
}

}  // namespace

AcvpPart acvp_part(const JsonCase& vector_set) {
  bool has_tests = false, has_sets = false, has_results = false;
  for (const simdjson::dom::element object : vector_set.list("testGroups")) {
    const JsonCase group(object, "a test group");
    const bool has_set = group.has("parameterSet");
    has_sets = has_sets || has_set;
    for (const simdjson::dom::element test : group.list("tests")) {
      has_tests = true;
      if (!has_set) continue;
      for (const std::string_view field : mode_of(vector_set).results) {
        has_results = has_results || JsonCase(test, "a test").has(field);
      }
    }
  }
  if (!has_tests || has_results) return AcvpPart::kWhole;
  if (vector_set.has("algorithm")) mode_of(vector_set);  // so that another algorithm is named
  return has_sets ? AcvpPart::kPrompt : AcvpPart::kResults;
}

bool same_acvp_set(const JsonCase& one, const JsonCase& other) {
  const auto both_have = [&](std::string_view field) { return one.has(field) && other.has(field); };
  for (const std::string_view field : {"algorithm", "mode", "revision"}) {
    if (both_have(field) && lower_case(one.text(field)) != lower_case(other.text(field)))
      return false;
  }
  return !both_have("vsId") || one.get<int64_t>("vsId") == other.get<int64_t>("vsId");
}

VectorFile read_acvp_vectors(const JsonCase& vector_set, const JsonCase* expected_results) {
  const AcvpMode& mode = mode_of(vector_set);
  std::map<std::string, simdjson::dom::element> results;
  if (expected_results != nullptr) results = results_in(*expected_results);
  VectorFile file{join(printable(vector_set.text("algorithm")), " ", mode.name, " (ACVP)"), {}};
  for (const simdjson::dom::element group_object : vector_set.list("testGroups")) {
    const JsonCase group(group_object, "a test group");
    const Scheme& scheme = find_scheme(group.text("parameterSet"));
    if (!scheme.info().standard || !scheme.offers(mode.needs)) {
      throw InputError(join(scheme.name(), " has no ACVP mode ", mode.name));
    }
    for (const simdjson::dom::element test : group.list("tests")) {
      const std::string name = test_name(test);
      if (expected_results == nullptr) results.emplace(name, test);
      const auto result = results.extract(name);
      if (result.empty()) throw InputError(name + " has no expected result");
      const JsonCase prompt(test, name, &group);
      file.cases.push_back(
          {name, scheme.info().family, mode.check(scheme, {result.mapped(), name, &prompt})});
    }
  }
  if (!results.empty()) throw InputError(results.begin()->first + " has a result but no prompt");
  return file;
}

}  // namespace pqaccel
