"""A batch line's context, its fields that name options, and the secrets that it must not repeat."""

import json
from pathlib import Path

import pytest
from program import CPU, EMULATED, FIXTURES, SEED, json_lines

KEY = ("--key", FIXTURES / "v1/ml-dsa-44.seed.key")
SECRET = "c0ffee" * 5 + "aa"


@pytest.mark.parametrize("options", [CPU, (*CPU, "--pre-hash", "SHA2-512"), EMULATED], ids=" ".join)
def test_each_line_signs_and_verifies_under_its_own_context(pqaccel, options):
    # With 255 bytes of context, 191 of message fill a record, and 192 go through the hash kernel.
    cases = [("", 1), ("01", 1), ("ab" * 255, 191), ("ab" * 255, 192), ("01", 900)]
    rows = [{"message": "5a" * size, "context": context} for context, size in cases]
    signed = pqaccel.batch("sign", rows, *KEY, "--deterministic", *options)
    for row in signed:
        alone = ("--context-hex", row["context"], "--deterministic", *CPU, *options[2:])
        (expected,) = pqaccel.batch("sign", [{"message": row["message"]}], *KEY, *alone)
        assert row["signature"] == expected["signature"]

    changed = [row | {"context": "02"} for row in signed]
    dropped = [{name: row[name] for name in ("message", "signature")} for row in signed]
    answers = pqaccel.batch("verify", signed + changed + dropped, *KEY, *options, status=1)
    assert [row["valid"] for row in answers] == [True] * 5 + [False] * 5 + [True] + [False] * 4


def test_a_context_goes_with_a_key_in_each_line(pqaccel):
    options = ("--scheme", "ml-dsa-44", *CPU)
    (pair,) = pqaccel.batch("keygen", [{}], *options, "--seed", SEED)
    rows = [pair | {"message": "00" * size, "context": "0xAB"} for size in (1, 900)]
    signed = pqaccel.batch("sign", rows, *options)
    assert [row.pop("context") for row in signed] == ["ab", "ab"]
    pqaccel.batch("verify", signed, *options, "--context-hex", "ab")


@pytest.mark.parametrize(
    ("context", "options", "cause"),
    [
        ("00", ("--context", "a"), "--context settles it"),
        ("00", ("--context", ""), "--context settles it"),
        ("", ("--context-hex", "00"), "--context-hex settles it"),
        ("00", ("--external-mu",), "--external-mu settles it"),
        ("invoices", (), "context "),
        (None, (), "context must be a string of hex digits"),
        ("00" * 256, (), "at most 255 bytes, not 256"),
    ],
)
def test_a_bad_context_fails_its_line_alone(pqaccel, context, options, cause):
    row = {"message": "00" * 64}
    bad, good = pqaccel.batch("sign", [row | {"context": context}, row], *KEY, *options, status=2)
    assert cause in bad["error"]
    assert "signature" not in bad
    bad, good = pqaccel.batch(
        "verify", [good | {"context": context}, good], *KEY, *options, status=2
    )
    assert (cause in bad["error"], bad["valid"], good["valid"]) == (True, False, True)


@pytest.mark.parametrize(
    ("op", "key"),
    [("sign", "ring-tesla-i.key"), ("encaps", "ml-kem-512.seed.key"), ("encrypt", "lwe-192.pub")],
)
def test_only_ml_dsa_takes_a_context(pqaccel, op, key):
    rows = [{"message": "00" * 16, "context": "00"}]
    (answer,) = pqaccel.batch(op, rows, "--key", FIXTURES / "v1" / key, *CPU, status=2)
    assert "only for sign and verify with ML-DSA" in answer["error"]


def test_a_field_that_names_an_option_is_refused(pqaccel):
    names = ["pre_hash", "pre-hash", "preHash", "--pre-hash", "external_mu", "deterministic"]
    names += ["context_hex", "Context", "scheme", "key", "seed", "coins", "backend", "check"]
    rows = [{"message": "00", name: SECRET} for name in [*names, "id", "contexts"]]
    answers = pqaccel.batch("sign", rows, *KEY, *CPU, status=2)
    for name, answer in zip(names, answers, strict=False):
        assert list(answer) == ["message", "error"]
        assert name in answer["error"]
        assert SECRET not in answer["error"]
    assert [list(answer)[1:] for answer in answers[-2:]] == [
        ["id", "signature"],
        ["contexts", "signature"],
    ]


@pytest.mark.parametrize("scheme", ["lwe-192", "ring-lwe-256", "ring-lwe-512-raw"])
def test_encrypt_never_repeats_the_plaintext(pqaccel, scheme):
    pqaccel("keygen", "--scheme", scheme, "-o", "k", "--seed", SEED, *CPU)
    message = SECRET * {"lwe-192": 1, "ring-lwe-256": 2, "ring-lwe-512-raw": 4}[scheme]
    bad = [{"message": message + "00"}, {"message": message + "z"}, {"Message": message}]
    bad += [{"message": message, "seed": SECRET}, {"message": [message]}]
    lines = json_lines([{"id": 7, "message": message, "secretKey": SECRET}, *bad])
    result = pqaccel("batch", "encrypt", "--key", "k.pub", *CPU, stdin=lines, status=2)
    assert SECRET.encode() not in result.stdout + result.stderr
    first, *others = map(json.loads, result.stdout.splitlines())
    assert list(first) == ["id", "ciphertext"]
    assert [list(answer) for answer in others] == [["error"]] * len(bad)
    assert pqaccel.batch("decrypt", [first], "--key", Path("k.key"), *CPU)[0]["message"] == message
