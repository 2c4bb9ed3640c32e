"""Ring-LWE on every backend and vector unit, against the reference and the stored fixtures."""

import json
from functools import cache

import numpy as np
import pytest
from program import BACKENDS, CPU, EMULATED, FIXTURES, SEED, coins

from pqaccel.parameters.ring_lwe import ring_lwe_sets
from pqaccel_dev.reference import ring_lwe as reference

SETS = ring_lwe_sets()
KEM = SETS["ring-lwe-512"]
RAW = {"ring-lwe-256": SETS["ring-lwe-256"], "ring-lwe-512-raw": KEM}
WAYS = [*((backend, None) for backend in BACKENDS), (CPU, "portable"), (CPU, "avx2")]
COUNT = 9  # one more than the widest unit takes at once


@pytest.fixture(params=WAYS, ids=lambda way: way[1] or " ".join(way[0]))
def backend(request, monkeypatch):
    options, unit = request.param
    if unit:
        monkeypatch.setenv("PQACCEL_SIMD", unit)
    return options


def field(rows, name):
    return [bytes.fromhex(row[name]) for row in rows]


def rows_of(name, values):
    return [{name: value.hex()} for value in values]


def make_key(pqaccel, name):
    """Writes k.key and k.pub, and returns the same keys as bytes."""
    pqaccel("keygen", "--scheme", name, "-o", "k", "--seed", SEED, "--force", *CPU)
    seed = coins(name, "keygen", b"", 0)[:32]
    return seed, reference.keygen((SETS | RAW)[name], seed)


def with_coefficient(ring, packed, index, value):
    coefficients = reference.unpack(ring, packed).ravel()
    coefficients[index] = value
    return reference.pack(coefficients, ring.q_bits)


encaps, decaps = cache(reference.encaps), cache(reference.decaps)


@pytest.mark.parametrize(("name", "ring"), RAW.items(), ids=RAW)
def test_keys_and_raw_blocks_match_the_reference(pqaccel, backend, name, ring):
    keys = pqaccel.batch("keygen", [{}] * 40, "--scheme", name, "--seed", SEED, *backend)
    seeds = field(keys, "secret_key")
    assert field(keys, "public_key") == [reference.keygen(ring, seed) for seed in seeds]

    seed, public_key = make_key(pqaccel, name)
    messages = [np.random.default_rng(i).bytes(ring.n // 8) for i in range(COUNT)]
    options = ("--key", "k.pub", "--seed", SEED, *backend)
    blocks = field(pqaccel.batch("encrypt", rows_of("message", messages), *options), "ciphertext")
    assert blocks == [
        reference.encrypt(ring, public_key, message, coins(name, "encrypt", public_key, i)[:32])
        for i, message in enumerate(messages)
    ]
    found = pqaccel.batch("decrypt", rows_of("ciphertext", blocks), "--key", "k.key", *backend)
    assert field(found, "message") == [reference.decrypt(ring, seed, block) for block in blocks]
    assert field(found, "message")[0] == messages[0]


def test_the_kem_matches_the_reference(pqaccel, backend):
    seed, public_key = make_key(pqaccel, KEM.name)
    sent = pqaccel.batch("encaps", [{}] * COUNT, "--key", "k.pub", "--seed", SEED, *backend)
    ciphertexts, secrets = field(sent, "ciphertext"), field(sent, "shared_secret")
    assert list(zip(ciphertexts, secrets, strict=True)) == [
        encaps(KEM, public_key, coins(KEM.name, "encaps", public_key, i)[:32]) for i in range(COUNT)
    ]
    good = ciphertexts[0]
    small = int(np.argmin(reference.unpack(KEM, good)))
    congruent = with_coefficient(KEM, good, small, reference.unpack(KEM, good).min() + KEM.q)
    bad = [congruent, good[1792:] + good[:1792], bytes(len(good)), b"\xff" * len(good)]
    rows = rows_of("ciphertext", ciphertexts + bad)
    found = field(pqaccel.batch("decaps", rows, "--key", "k.key", *backend), "shared_secret")
    assert found == secrets + [decaps(KEM, seed, ciphertext) for ciphertext in bad]
    assert len(set(found)) == len(found)


@pytest.mark.parametrize("options", [CPU, EMULATED], ids=" ".join)
def test_a_bad_item_fails_alone(pqaccel, options):
    seed, public_key = make_key(pqaccel, "ring-lwe-512-raw")

    def errors(op, rows, *key):
        answers = pqaccel.batch(op, rows, *key, *options, status=2)
        return [answer.get("error", "").rpartition(": ")[2] for answer in answers]

    rows = rows_of("message", [b"", bytes(64), bytes(65)])
    expected = "a ring-lwe-512-raw message has 64 bytes, not "
    assert errors("encrypt", rows, "--key", "k.pub") == [expected + "0", "", expected + "65"]

    block = bytes(1792)
    edges = [with_coefficient(KEM, block, -1, value) for value in (KEM.q, KEM.q - 1)]
    assert errors("decrypt", rows_of("ciphertext", [*edges, block * 8]), "--key", "k.key") == [
        "a coefficient is not below q",
        "",
        "a ring-lwe-512-raw ciphertext has 1792 bytes, not 14336",
    ]
    rows = [{"ciphertext": c.hex(), "secret_key": seed.hex()} for c in (block, block * 8)]
    assert errors("decaps", rows, "--scheme", KEM.name) == [
        "a ring-lwe-512 ciphertext has 14336 bytes, not 1792",
        "",
    ]
    bad_key = public_key[:32] + with_coefficient(KEM, public_key[32:], -1, KEM.q)
    rows = rows_of("public_key", [public_key, bad_key, public_key])
    assert errors("encaps", rows, "--scheme", KEM.name) == ["", "a coefficient is not below q", ""]


@pytest.mark.parametrize(
    ("name", "op"),
    [
        ("v1/ring-lwe-256", "encrypt"),
        ("v1/ring-lwe-512", "encaps"),
        ("v2/ring-lwe-512-raw", "encrypt"),
    ],
)
def test_stored_keys_and_ciphertexts_still_work(pqaccel, name, op):
    stem = FIXTURES / name
    row = json.loads(stem.with_suffix(".json").read_text())[op]
    inverse, result = ("decrypt", "message") if op == "encrypt" else ("decaps", "shared_secret")
    given = {"message": row["message"]} if op == "encrypt" else {}
    (made,) = pqaccel.batch(op, [given], "--key", f"{stem}.pub", "--seed", SEED, *CPU)
    assert made["ciphertext"] == row["ciphertext"]
    rows = [{"ciphertext": row["ciphertext"]}]
    assert pqaccel.batch(inverse, rows, "--key", f"{stem}.key", *CPU)[0][result] == row[result]
