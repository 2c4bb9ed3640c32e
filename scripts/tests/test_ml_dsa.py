"""ML-DSA through the program, on the model and on the kernels."""

import hashlib
import re
import subprocess
from math import comb

import pytest
from program import BUILD, CPU, EMULATED, SEED

from pqaccel.parameters.ml_dsa import ml_dsa_sets

SCHEME = ("--scheme", "ml-dsa-65")
LONG = bytes(range(256)) * 200

on_both = pytest.mark.parametrize("backend", [CPU, EMULATED], ids=["cpu", "sw_emu"])


def keys(pqaccel, count):
    return pqaccel.batch("keygen", [{}] * count, *SCHEME, "--seed", SEED, *CPU)


def test_sizes_are_those_of_the_standard():
    sizes = [
        (row.secret_key_bytes, row.public_key_bytes, row.signature_bytes)
        for row in ml_dsa_sets().values()
    ]
    assert sizes == [(2560, 1312, 2420), (4032, 1952, 3309), (4896, 2592, 4627)]


@pytest.mark.parametrize(
    ("trials", "needed", "good", "total"),
    [(894 // 3, 256, 8380417, 2**23), (2 * 481, 256, 9, 16), (221 - 8, 60, 226, 256)],
)
def test_a_sampler_runs_out_of_bytes_with_negligible_probability(trials, needed, good, total):
    failures = sum(
        comb(trials, hits) * good**hits * (total - good) ** (trials - hits)
        for hits in range(needed)
    )
    assert failures * 2**256 < total**trials


def divides(source):
    """For each vector unit, whether its object code for this source has a division."""
    objects = BUILD.glob(f"host/model/CMakeFiles/pqaccel_model_*.dir/{source}.cpp.o")
    listings = (subprocess.check_output(["objdump", "-d", path], text=True) for path in objects)
    return {bool(re.search(r"\t[a-z]?div[a-z]*\s", listing)) for listing in listings}


def test_the_model_has_no_division():
    """Valgrind does not see one. The control is the sponge, which divides a length by its rate."""
    assert divides("ml_dsa/simd/*") == divides("simd/ntt") == {False}
    assert divides("simd/keccak") == {True}


@on_both
def test_a_signature_one_byte_too_long_or_short_is_invalid(pqaccel, backend):
    (pair,) = keys(pqaccel, 1)
    (row,) = pqaccel.batch("sign", [pair | {"message": "00"}], *SCHEME, *backend)
    good = row["signature"]
    rows = [row | {"signature": s} for s in (good + "00", good, good[:-2], "", good)]
    answers = pqaccel.batch("verify", rows, *SCHEME, *backend, status=1)
    assert [answer["valid"] for answer in answers] == [False, True, False, False, True]


@on_both
def test_a_bad_key_in_the_middle_fails_alone(pqaccel, backend):
    messages = ["", LONG.hex(), "01", LONG[:447].hex(), LONG[:446].hex()]
    rows = [pair | {"message": m} for pair, m in zip(keys(pqaccel, 5), messages, strict=True)]
    bad = [rows[0] | {"secret_key": key} for key in ("00" * 33, "ff" * 4032, "00" * 4032)]
    signed = pqaccel.batch("sign", rows[:2] + bad + rows[2:], *SCHEME, *backend, status=2)
    for answer, cause in zip(signed[2:5], ("not 33", "out of range", "t0"), strict=True):
        assert cause in answer["error"]
        assert "signature" not in answer

    signed[2:5] = [signed[0] | {"public_key": signed[0]["public_key"][:-2]}]
    answers = pqaccel.batch("verify", signed, *SCHEME, *backend, status=2)
    assert [answer["valid"] for answer in answers] == [True, True, False, True, True, True]
    assert ["error" in answer for answer in answers] == [False, False, True, False, False, False]


@on_both
def test_a_short_message_after_a_long_one_is_signed_as_if_alone(pqaccel, backend):
    pqaccel("keygen", *SCHEME, "-o", "k", *CPU)
    options = ("--key", "k.key", "--deterministic", "--threads", 1)
    rows = [{"message": m.hex()} for m in (LONG, LONG[:500], LONG[:446], b"a")]
    alone = [pqaccel.batch("sign", [row], *options, *CPU)[0] for row in rows]
    assert pqaccel.batch("sign", rows, *options, *backend) == alone


@on_both
@pytest.mark.parametrize(
    "form", [(), ("--context-hex", "ab" * 255), ("--pre-hash", "shake-128", "--context", "x")]
)
def test_a_long_file_is_signed_like_its_bytes(pqaccel, tmp_path, backend, form):
    pqaccel("keygen", *SCHEME, "-o", "k", *CPU)
    (tmp_path / "m").write_bytes(LONG)
    options = ("--key", "k.key", "--deterministic", *form)
    pqaccel("sign", "m", *options, *backend)
    (row,) = pqaccel.batch("sign", [{"message": LONG.hex()}], *options, *CPU)
    assert (tmp_path / "m.sig").read_bytes().hex() == row["signature"]
    pqaccel("verify", "m", "--key", "k.pub", *form, *backend)
    pqaccel("verify", "m", "--key", "k.pub", "--context", "00", *backend, status=1)


@on_both
def test_an_external_mu_stands_for_its_message(pqaccel, backend):
    (pair,) = keys(pqaccel, 1)
    tr = hashlib.shake_256(bytes.fromhex(pair["public_key"])).digest(64)
    mu = hashlib.shake_256(tr + b"\0\0text").hexdigest(64)
    rows = [pair | {"message": message} for message in (mu[:-2], mu, mu + "00")]
    short, good, long = pqaccel.batch("sign", rows, *SCHEME, "--external-mu", *backend, status=2)
    assert "has 63" in short["error"]
    assert "has 65" in long["error"]
    (answer,) = pqaccel.batch("verify", [good | {"message": b"text".hex()}], *SCHEME, *backend)
    assert answer["valid"]


def test_forms_that_cannot_be_are_refused(pqaccel, tmp_path):
    pqaccel("keygen", *SCHEME, "-o", "k", *CPU)
    (tmp_path / "m").write_bytes(LONG)
    sign = ("sign", "m", "--key", "k.key", *CPU)
    assert "255" in pqaccel.refusal(*sign, "--context", "x" * 256)
    assert "SHA2-512/256" in pqaccel.refusal(*sign, "--pre-hash", "md5")
    assert "context" in pqaccel.refusal(*sign, "--external-mu", "--context", "00")
    assert "64 bytes" in pqaccel.refusal(*sign, "--external-mu")
    assert not (tmp_path / "m.sig").exists()
