"""ML-KEM through `pqaccel batch`, on every vector unit of the model and on the kernels."""

import hashlib
import json
import os
from itertools import count

import pytest
from program import CPU, EMULATED, ROOT, SEED, coins

from pqaccel.parameters.ml_kem import ml_kem_sets

Q = 3329
VECTORS = ROOT.parent / "shared/vectors/ml-kem"
CHECKED = (*EMULATED, "--check")

every_set = pytest.mark.parametrize("kem", ml_kem_sets().values(), ids=lambda kem: kem.name)
both_backends = pytest.mark.parametrize("backend", [CPU, CHECKED], ids=["cpu", "sw_emu"])


def only(rows, *names):
    return [{name: row[name] for name in names} for row in rows]


def key_pairs(pqaccel, kem, number):
    return pqaccel.batch("keygen", [{}] * number, "--scheme", kem.name, "--seed", SEED, *CPU)


def acvp_cases(kem, function):
    if not VECTORS.is_dir():
        pytest.skip(f"{VECTORS} is absent")
    groups = json.loads((VECTORS / "encapDecap.json").read_text())["testGroups"]
    return [
        case
        for group in groups
        if (group["parameterSet"].lower(), group["function"]) == (kem.name, function)
        for case in group["tests"]
    ]


def fields_of(data):
    number = int.from_bytes(data, "little")
    return [number >> shift & 0xFFF for shift in range(0, 8 * len(data), 12)]


def with_coefficient(public_key, index, value):
    number = int.from_bytes(bytes.fromhex(public_key), "little")
    number = number & ~(0xFFF << 12 * index) | value << 12 * index
    return number.to_bytes(len(public_key) // 2, "little").hex()


@pytest.mark.parametrize("unit", ["portable", "avx2", "avx512"])
def test_every_vector_unit_passes_every_acvp_case(pqaccel, unit):
    if not VECTORS.is_dir():
        pytest.skip(f"{VECTORS} is absent")
    files = sorted(VECTORS.glob("*.json"))
    groups = [group for file in files for group in json.loads(file.read_text())["testGroups"]]
    result = pqaccel("kat", *files, *CPU, env=os.environ | {"PQACCEL_SIMD": unit})
    cases = sum(len(group["tests"]) for group in groups)
    assert result.stdout.decode().splitlines()[-1] == f"{cases} passed, 0 failed"


@every_set
@both_backends
def test_a_bad_public_key_fails_its_item_alone(pqaccel, kem, backend):
    pairs = key_pairs(pqaccel, kem, 11)
    rows = only(pairs, "public_key")
    last = 256 * kem.k - 1
    for item, index, value in [(2, 0, Q), (5, last, Q), (6, 301, 4095), (8, last, Q - 1)]:
        rows[item]["public_key"] = with_coefficient(rows[item]["public_key"], index, value)
    rows[9]["public_key"] += "00"
    sent = pqaccel.batch("encaps", rows, "--scheme", kem.name, *backend, status=2)
    errors = {item: row["error"] for item, row in enumerate(sent) if "error" in row}
    assert list(errors) == [2, 5, 6, 9]
    assert "not below q" in errors[5]
    assert f"not {384 * kem.k + 33}" in errors[9]
    assert not {"ciphertext", "shared_secret"} & set(sent[5])

    good = [0, 1, 3, 4, 7, 10]
    rows = [{**pairs[item], "ciphertext": sent[item]["ciphertext"]} for item in good]
    received = pqaccel.batch("decaps", rows, "--scheme", kem.name, *backend)
    assert only(received, "shared_secret") == only([sent[item] for item in good], "shared_secret")


@every_set
@both_backends
def test_a_changed_ciphertext_gives_the_rejection_secret(pqaccel, kem, backend):
    (pair,) = key_pairs(pqaccel, kem, 1)
    (sent,) = pqaccel.batch("encaps", only([pair], "public_key"), "--scheme", kem.name, *CPU)
    original = bytes.fromhex(sent["ciphertext"])
    places = [*range(0, len(original), 61), len(original) - 1]
    changed = [original[:i] + bytes([original[i] ^ 1 << i % 8]) + original[i + 1 :] for i in places]
    rows = [{**pair, "ciphertext": c.hex()} for c in (original, original[:-1], *changed)]
    same, short, *rest = pqaccel.batch("decaps", rows, "--scheme", kem.name, *backend, status=2)
    assert same["shared_secret"] == sent["shared_secret"]
    assert f"has {len(original)} bytes, not {len(original) - 1}" in short["error"]
    z = bytes.fromhex(pair["secret_key"])[32:]
    assert [row["shared_secret"] for row in rest] == [
        hashlib.shake_256(z + c).hexdigest(32) for c in changed
    ]


@every_set
@both_backends
def test_seeds_and_expanded_keys_share_a_batch_with_a_damaged_key(pqaccel, kem, backend):
    pairs = key_pairs(pqaccel, kem, 2)
    sent = pqaccel.batch("encaps", only(pairs, "public_key"), "--scheme", kem.name, *CPU)
    seeded = [
        (p["secret_key"], s["ciphertext"], s["shared_secret"])
        for p, s in zip(pairs, sent, strict=True)
    ]
    expanded = [(c["dk"], c["c"], c["k"].lower()) for c in acvp_cases(kem, "decapsulation")]
    damaged = bytearray.fromhex(expanded[0][0])
    damaged[-33] ^= 1
    cases = [seeded[0], *expanded, (damaged.hex(), expanded[0][1], None), seeded[1]]
    rows = [{"secret_key": key, "ciphertext": c} for key, c, _ in cases]
    received = pqaccel.batch("decaps", rows, "--scheme", kem.name, *backend, status=2)
    assert [row.get("shared_secret") for row in received] == [secret for *_, secret in cases]
    assert "damaged" in received[-2]["error"]


@every_set
@both_backends
def test_one_key_for_a_batch_agrees_with_a_key_per_item(pqaccel, kem, backend):
    pqaccel("keygen", "--scheme", kem.name, "-o", "k", "--seed", SEED, *backend)
    sent = pqaccel.batch("encaps", [{}] * 19, "--key", "k.pub", *backend)
    assert len({row["shared_secret"] for row in sent}) == len(sent)
    rows = only(sent, "ciphertext")
    assert pqaccel.batch("decaps", rows, "--key", "k.key", *backend) == sent
    (pair,) = key_pairs(pqaccel, kem, 1)
    rows = [{**row, "secret_key": pair["secret_key"]} for row in rows]
    assert pqaccel.batch("decaps", rows, "--scheme", kem.name, *backend) == sent


def matrix_entry(rho, row, column, blocks):
    stream = hashlib.shake_128(rho + bytes([column, row])).digest(168 * blocks)
    return [field for field in fields_of(stream) if field < Q][:256]


def spectrum_of_noise(sigma, nonce, eta):
    """By definition: the remainders modulo each x^2 - gamma."""
    bits = int.from_bytes(hashlib.shake_256(sigma + bytes([nonce])).digest(64 * eta), "little")
    ones = [(bits >> eta * i & (1 << eta) - 1).bit_count() for i in range(512)]
    noise = [ones[2 * i] - ones[2 * i + 1] for i in range(256)]
    for pair in range(128):
        gamma = pow(17, 2 * int(f"{pair:07b}"[::-1], 2) + 1, Q)
        powers = [pow(gamma, i, Q) for i in range(128)]
        yield gamma, *(sum(map(int.__mul__, noise[odd::2], powers)) for odd in (0, 1))


@every_set
def test_a_matrix_entry_that_needs_a_fourth_block(pqaccel, kem):
    """Finds such a seed, and works out that entry's row of t from the definitions."""

    def rho_and_sigma(item):
        seeds = hashlib.sha3_512(
            coins(kem.name, "keygen", b"", item)[:32] + bytes([kem.k])
        ).digest()
        return seeds[:32], seeds[32:]

    item, row = next(
        (item, row)
        for item in count()
        for row in range(kem.k)
        for column in range(kem.k)
        if len(matrix_entry(rho_and_sigma(item)[0], row, column, 3)) < 256
    )
    rho, sigma = rho_and_sigma(item)
    t = [x for _, *pair in spectrum_of_noise(sigma, kem.k + row, kem.eta1) for x in pair]
    for column in range(kem.k):
        a = matrix_entry(rho, row, column, 5)
        for i, (gamma, s0, s1) in enumerate(spectrum_of_noise(sigma, column, kem.eta1)):
            t[2 * i] += a[2 * i] * s0 + a[2 * i + 1] * s1 * gamma
            t[2 * i + 1] += a[2 * i] * s1 + a[2 * i + 1] * s0

    options = ("--scheme", kem.name, "--seed", SEED, *CHECKED)
    pairs = pqaccel.batch("keygen", [{}] * (item + 2), *options)[-2:]
    public_key = bytes.fromhex(pairs[0]["public_key"])
    assert fields_of(public_key[384 * row : 384 * (row + 1)]) == [x % Q for x in t]
    sent = pqaccel.batch("encaps", only(pairs, "public_key"), *options)
    rows = [{**pair, "ciphertext": s["ciphertext"]} for pair, s in zip(pairs, sent, strict=True)]
    received = pqaccel.batch("decaps", rows, "--scheme", kem.name, *CHECKED)
    assert only(received, "shared_secret") == only(sent, "shared_secret")
