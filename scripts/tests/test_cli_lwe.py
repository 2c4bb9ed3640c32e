"""Standard LWE through `pqaccel batch`, against the numpy reference."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from program import BACKENDS, CPU, EMULATED, FIXTURES, SEED, coins

from pqaccel.parameters.lwe import LweSet, lwe_sets
from pqaccel_dev.reference import lwe

MESSAGES = [bytes(16), b"\xff" * 16, *(bytes(range(i, i + 16)) for i in range(0, 140, 20))]
RUNS = [
    *(pytest.param(backend, "avx512", id=backend[-1]) for backend in BACKENDS),
    *(pytest.param(CPU, unit, id=unit) for unit in ("portable", "avx2")),
]


@cache
def reference(name):
    """A key pair, and each message's ciphertext and what that decrypts to."""
    parameters = lwe_sets()[name]
    secret = coins(name, "keygen", b"", 0)[:32]
    public = lwe.keygen(parameters, secret)
    ciphertexts = [
        lwe.encrypt(parameters, public, message, coins(name, "encrypt", public, i)[:32])
        for i, message in enumerate(MESSAGES)
    ]
    return secret, public, ciphertexts, [lwe.decrypt(parameters, secret, c) for c in ciphertexts]


def rows_of(field, values):
    return [{field: value.hex()} for value in values]


def column(rows, field):
    return [bytes.fromhex(row[field]) for row in rows]


@pytest.fixture
def keyed(pqaccel):
    """The program, in a folder that has the lwe-192 keys k.key and k.pub."""
    pqaccel("keygen", "--scheme", "lwe-192", "-o", "k", "--seed", SEED, *CPU)
    return pqaccel


@pytest.mark.parametrize(("backend", "unit"), RUNS)
@pytest.mark.parametrize("name", lwe_sets())
def test_every_backend_and_unit_gives_the_references_bytes(
    pqaccel, monkeypatch, name, backend, unit
):
    monkeypatch.setenv("PQACCEL_SIMD", unit)
    secret, public, ciphertexts, blocks = reference(name)
    seeded = ("--seed", SEED, *backend)
    keys = pqaccel.batch("keygen", [{}], "--scheme", name, *seeded)
    assert (column(keys, "secret_key"), column(keys, "public_key")) == ([secret], [public])
    pqaccel("keygen", "--scheme", name, "-o", "k", "--seed", SEED, *CPU)
    sealed = pqaccel.batch("encrypt", rows_of("message", MESSAGES), "--key", "k.pub", *seeded)
    assert column(sealed, "ciphertext") == ciphertexts
    opened = pqaccel.batch(
        "decrypt", rows_of("ciphertext", ciphertexts), "--key", "k.key", *backend
    )
    assert column(opened, "message") == blocks == MESSAGES


@pytest.mark.parametrize("backend", [CPU, EMULATED], ids=lambda backend: backend[-1])
def test_a_wrong_length_fails_its_item_alone(keyed, backend):
    _, _, ciphertexts, _ = reference("lwe-192")
    cases = [
        ("encrypt", "k.pub", "message", MESSAGES[2], "ciphertext"),
        ("decrypt", "k.key", "ciphertext", ciphertexts[2], "message"),
    ]
    for op, key, field, good, result in cases:
        values = [b"", good[:-1], good, good + b"\0"]
        rows = keyed.batch(
            op, rows_of(field, values), "--key", key, "--seed", SEED, *backend, status=2
        )
        assert rows[2][result] == (MESSAGES if op == "decrypt" else ciphertexts)[2].hex()
        for i in (0, 1, 3):
            assert (
                f"{field} of lwe-192 has {len(good)} bytes, not {len(values[i])}"
                in rows[i]["error"]
            )
            assert result not in rows[i]


@pytest.mark.parametrize("backend", [CPU, EMULATED], ids=lambda backend: backend[-1])
def test_each_line_may_bring_its_own_key(pqaccel, backend):
    options = ("--scheme", "lwe-192", "--seed", SEED, *backend)
    keys = pqaccel.batch("keygen", [{}, {}], *options)
    public_keys = [keys[0]["public_key"], keys[1]["public_key"], keys[1]["public_key"][2:]]
    rows = [{"message": MESSAGES[2].hex(), "public_key": key} for key in public_keys]
    *sealed, short = pqaccel.batch("encrypt", rows, *options, status=2)
    assert "public key of lwe-192 has 36896 bytes, not 36895" in short["error"]
    rows = [
        {"ciphertext": row["ciphertext"], "secret_key": keys[1]["secret_key"]} for row in sealed
    ]
    wrong, right = column(pqaccel.batch("decrypt", rows, *options), "message")
    assert wrong != right == MESSAGES[2]


def test_unseeded_ciphertexts_never_repeat(keyed):
    rows = rows_of("message", MESSAGES[:1] * 2)
    runs = [keyed.batch("encrypt", rows, "--key", "k.pub", *CPU) for _ in range(2)]
    assert len(set(column(runs[0] + runs[1], "ciphertext"))) == 4


def test_the_stored_keys_and_ciphertext_still_work(keyed):
    stored = FIXTURES / "v1"
    for suffix in ("key", "pub"):
        assert Path(f"k.{suffix}").read_bytes() == (stored / f"lwe-192.{suffix}").read_bytes()
    block = json.loads((stored / "lwe-192.jsonl").read_text())
    for op, key, given, wanted in [
        ("encrypt", stored / "lwe-192.pub", "message", "ciphertext"),
        ("decrypt", "k.key", "ciphertext", "message"),
    ]:
        (row,) = keyed.batch(op, [{given: block[given]}], "--key", key, "--seed", SEED, *CPU)
        assert row[wanted] == block[wanted]


@pytest.mark.parametrize("name", lwe_sets())
def test_the_references_noise_has_the_sets_width(name):
    parameters = lwe_sets()[name]
    samples = lwe.secret_matrix(parameters, lwe.Tag.R2, bytes(32))
    sigma, error = float(parameters.sigma), 4 / np.sqrt(samples.size)
    assert abs(samples.mean()) < sigma * error
    assert abs(samples.std() / sigma - 1) < error / np.sqrt(2)
    assert abs(samples.std() / (1.05 * sigma) - 1) > error / np.sqrt(2)


@pytest.mark.parametrize(("n", "sigma"), [(200, "3"), (384, "3"), (256, "7")])
def test_a_set_that_the_kernels_cannot_hold_is_refused(n, sigma):
    with pytest.raises(ValueError, match="must be"):
        LweSet("odd", n, sigma, 0, (0, 0))
