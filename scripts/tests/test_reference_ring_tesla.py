from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pqaccel.parameters.tesla import N, tesla_sets
from pqaccel_dev.reference import ring_tesla
from pqaccel_dev.reference.digests import ring_tesla_digests

FIXTURE = Path(__file__).parents[2] / "host/model/tesla/tests/digests.txt"
SEED = bytes(range(32))
COINS = bytes(32)

every_set = pytest.mark.parametrize("tesla", tesla_sets().values(), ids=tesla_sets())
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=50)


def test_the_models_fixture_is_what_the_reference_gives():
    assert FIXTURE.read_text() == ring_tesla_digests()


def test_challenge_of_the_zero_hash():
    c = ring_tesla.challenge(bytes(32), 11)
    assert np.flatnonzero(c == 1).tolist() == [362, 451]
    assert np.flatnonzero(c == -1).tolist() == [29, 54, 70, 131, 273, 274, 294, 356, 370]


@seeded
@given(st.binary(min_size=32, max_size=32), st.integers(1, 24))
def test_a_challenge_has_omega_unit_entries(commitment, omega):
    c = ring_tesla.challenge(commitment, omega)
    assert np.count_nonzero(c) == np.abs(c).sum() == omega


@seeded
@given(st.integers(1, 28), st.data())
def test_packing_is_little_endian_and_reversible(bits, data):
    values = data.draw(st.lists(st.integers(0, 2**bits - 1), min_size=8, max_size=8))
    packed = ring_tesla.pack(np.array(values), bits)
    assert int.from_bytes(packed, "little") == sum(v << bits * i for i, v in enumerate(values))
    assert ring_tesla.unpack(packed, bits).tolist() == values


def test_the_product_is_negacyclic():
    monomials = np.eye(N, dtype=np.int64)
    assert np.array_equal(ring_tesla.multiply(monomials[-1], monomials[1]), -monomials[0])


@every_set
def test_the_edges_of_safe_rounding(tesla):
    step, margin = 2**tesla.d, tesla.L
    safe = [margin, step - margin - 1, step + margin]
    unsafe = [0, margin - 1, step - margin, step + margin - 1, tesla.q - margin]
    verdicts = [ring_tesla.rounds_safely(tesla, np.array([w])) for w in safe + unsafe]
    assert verdicts == [True] * len(safe) + [False] * len(unsafe)


@every_set
def test_noise_has_its_width_and_passes_the_checks(tesla):
    key = ring_tesla.expand(tesla, SEED)
    for poly, bound in zip([key.s, *key.e], [tesla.U, tesla.L, tesla.L], strict=True):
        assert np.sort(np.abs(poly))[-tesla.omega :].sum() <= bound
        assert poly.std() == pytest.approx(tesla.sigma, rel=4 / np.sqrt(2 * N))


@every_set
def test_only_the_signed_message_verifies(tesla):
    public_key = ring_tesla.keygen(tesla, SEED)
    signature = ring_tesla.sign(tesla, SEED, b"message", COINS)
    assert ring_tesla.verify(tesla, public_key, b"message", signature)
    assert not ring_tesla.verify(tesla, public_key, b"massage", signature)
    assert not ring_tesla.verify(tesla, ring_tesla.keygen(tesla, COINS), b"message", signature)
    for bad in (signature[:-1], signature + b"\0", bytes([signature[0] ^ 1]) + signature[1:]):
        assert not ring_tesla.verify(tesla, public_key, b"message", bad)


@every_set
def test_the_bound_on_z_is_exact(tesla):
    public_key = ring_tesla.keygen(tesla, SEED)
    signature = ring_tesla.sign(tesla, SEED, b"", COINS)
    slack = tesla.B - np.abs(ring_tesla.unpack(signature[:-32], tesla.z_bits) - tesla.B).max()
    for bound, valid in ((slack, True), (slack + 1, False)):
        assert ring_tesla.verify(replace(tesla, U=bound), public_key, b"", signature) == valid
