// Wycheproof's files for ML-KEM and ML-DSA. A case runs in every way that its fields allow, and
// with its key both as a batch's and as an item's.
#include "host/cli/kat/json_case.hpp"
#include "host/cli/kat/scheme_trials.hpp"

namespace pqaccel {
namespace {

using Way = std::function<Outcome(Executor&)>;

struct WycheproofCase {
  const Scheme& scheme;
  const JsonCase& test;
  bool invalid;
  std::vector<Way> ways = {};

  // An invalid case need not have results.
  SecretBytes result(std::string_view field) const {
    return invalid && !test.has(field) ? SecretBytes() : test.hex(field);
  }

  void add(const Trial& trial) {
    for (const KeyPlace place : {KeyPlace::kBatch, KeyPlace::kItem}) {
      ways.emplace_back([&scheme = scheme, trial, place](Executor& executor) {
        return trial.run(executor, scheme, place);
      });
    }
  }

  // The key of an invalid case may be sound, with the fault in its ciphertext or context.
  void add_public_key(const SecretBytes& secret_key, std::string_view field) {
    if (invalid || !test.has(field)) return;
    ways.emplace_back([&scheme = scheme, secret_key, key = test.hex(field)](Executor& executor) {
      return has_public_key(executor, scheme, secret_key, key);
    });
  }

  void read_keygen() {
    ways.emplace_back([&scheme = scheme, seed = test.hex("seed"), ek = result("ek"),
                       dk = result("dk")](Executor& executor) {
      return generates(executor, scheme, seed, ek, dk);
    });
  }

  void read_encaps() {
    Trial trial{Op::kEncaps};
    trial.set_coins(test.hex("m", 32));
    trial.item[Field::kPublicKey] = test.hex("ek");
    trial.item[Field::kCiphertext] = result("c");
    trial.item[Field::kSharedSecret] = result("K");
    add(trial);
  }

  void read_decaps() {
    Trial trial{Op::kDecaps};
    trial.item[Field::kSecretKey] = test.hex(test.has("dk") ? "dk" : "seed");
    trial.item[Field::kCiphertext] = test.hex("c");
    trial.item[Field::kSharedSecret] = result("K");
    add(trial);
    add_public_key(trial.item[Field::kSecretKey], "ek");
  }

  // Adds the trial for the message and its context, and again for mu.
  void add_each_form(Trial trial) {
    if (test.has("msg") || !test.has("mu")) {
      const SecretBytes context = test.has("ctx") ? test.hex("ctx") : SecretBytes();
      trial.form.context.assign(context.begin(), context.end());
      trial.item[Field::kMessage] = test.hex("msg");
      add(trial);
    }
    if (!test.has("mu")) return;
    trial.form.context.clear();
    trial.form.external_mu = true;
    trial.item[Field::kMessage] = test.hex("mu");
    add(trial);
  }

  void read_sign() {
    Trial trial{Op::kSign};
    trial.form.deterministic = !test.has("rnd");
    if (test.has("rnd")) trial.set_coins(test.hex("rnd", 32));
    trial.item[Field::kSecretKey] = test.hex(test.has("privateKey") ? "privateKey" : "privateSeed");
    trial.item[Field::kSignature] = result("sig");
    add_each_form(trial);
    add_public_key(trial.item[Field::kSecretKey], "publicKey");
  }

  void read_verify() {
    Trial trial{Op::kVerify};
    trial.item[Field::kPublicKey] = test.hex("publicKey");
    trial.item[Field::kSignature] = test.hex("sig");
    add_each_form(trial);
  }
};

struct WycheproofType {
  std::string_view name;
  Op op;
  void (WycheproofCase::*read)();
};

const WycheproofType& type_of(const JsonCase& group) {
  static constexpr WycheproofType kTypes[] = {
      {"MLKEMKeyGen", Op::kKeygen, &WycheproofCase::read_keygen},
      {"MLKEMEncapsTest", Op::kEncaps, &WycheproofCase::read_encaps},
      {"MLKEMTest", Op::kDecaps, &WycheproofCase::read_decaps},
      {"MLKEMDecapsValidationTest", Op::kDecaps, &WycheproofCase::read_decaps},
      {"MlDsaSign", Op::kSign, &WycheproofCase::read_sign},
      {"MlDsaVerify", Op::kVerify, &WycheproofCase::read_verify}};
  std::vector<std::string_view> names;
  for (const WycheproofType& type : kTypes) names.push_back(type.name);
  return kTypes[choose("Wycheproof test type", group.text("type"), names)];
}

KnownAnswer wycheproof_case(const Scheme& scheme, const WycheproofType& type,
                            const JsonCase& test) {
  const size_t result = choose("result", test.text("result"), {"valid", "invalid", "acceptable"});
  const bool may_succeed = result != 1, may_be_refused = result != 0;
  WycheproofCase read{scheme, test, /*invalid=*/!may_succeed};
  (read.*type.read)();
  const auto matches = [=, ways = std::move(read.ways)](Executor& executor) {
    return std::all_of(ways.begin(), ways.end(), [&](const Way& way) {
      const Outcome outcome = way(executor);
      return outcome == Outcome::kRefused ? may_be_refused
                                          : outcome == Outcome::kRight && may_succeed;
    });
  };
  return {test.name(), scheme.info().family, matches};
}

}  // namespace

VectorFile read_wycheproof_vectors(const JsonCase& root) {
  const std::string_view algorithm = root.text("algorithm");
  VectorFile file;
  for (const simdjson::dom::element object : root.list("testGroups")) {
    const JsonCase group(object, "a test group");
    const WycheproofType& type = type_of(group);
    const Scheme& scheme =
        find_scheme(group.has("parameterSet") ? group.text("parameterSet") : algorithm);
    if (!scheme.info().standard || !scheme.offers(type.op)) {
      throw InputError(join(scheme.name(), " has no Wycheproof test type ", type.name));
    }
    file.kind = join(printable(algorithm), " ", shape_of(type.op).name, " (Wycheproof)");
    for (const simdjson::dom::element test : group.list("tests")) {
      file.cases.push_back(wycheproof_case(scheme, type, {test, test_name(test), &group}));
    }
  }
  return file;
}

}  // namespace pqaccel
