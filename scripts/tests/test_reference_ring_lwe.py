"""The Ring-LWE sets and their reference, against values computed apart from both."""

from dataclasses import replace

import numpy as np
import pytest

from pqaccel.parameters.gaussian import half_table
from pqaccel.parameters.ring_lwe import ring_lwe_sets
from pqaccel_dev.reference import ring_lwe as reference

SMALL, LARGE = ring_lwe_sets().values()


def test_the_gaussian_table():
    table = half_table(LARGE.sigma)
    assert (len(table), table[1]) == (45, 0x2927C1FD8BF1246C)
    for ring in (SMALL, LARGE):
        assert abs(ring.norm_cap - 1.1 * 2 * ring.n * float(ring.sigma) ** 2) < 1


@pytest.mark.parametrize(
    ("ring", "values"), [(SMALL, [3472, 1413, 1460, 7105]), (LARGE, [3563, 6129, 5350, 5063])]
)
def test_the_ntt_is_negacyclic(ring, values):
    first_four = np.array([0, 2, 1, 3]) * ring.n // 4
    assert list(reference.ntt(ring, np.arange(ring.n))[first_four]) == values
    monomials = np.eye(ring.n, dtype=np.int64)
    product = reference.ntt(ring, monomials[-1]) * reference.ntt(ring, monomials[1]) % ring.q
    assert (reference.inverse_ntt(ring, product) == (ring.q - 1) * monomials[0]).all()


def test_the_kem_has_its_margin():
    seed = bytes(32)
    public_key, r2, _ = reference.expand_seed(LARGE, seed)
    ciphertext, secret = reference.encaps(LARGE, public_key, bytes(32))
    assert (len(public_key), len(ciphertext)) == (928, 14336)
    assert reference.decaps(LARGE, seed, ciphertext) == secret
    w = reference.noisy_messages(LARGE, r2, ciphertext).reshape(16, 256)
    sums = np.minimum(w, LARGE.q - w).sum(axis=0)
    assert sums.mean() == pytest.approx(9650, rel=0.08)
    assert sums.std() == pytest.approx(1835, rel=0.15)


@pytest.mark.parametrize("change", [{"psi": 3844}, {"n": 128}, {"s": "30"}, {"kem": True}])
def test_a_set_that_the_code_cannot_serve_is_refused(change):
    with pytest.raises(ValueError, match="breaks the rule"):
        replace(SMALL, **change)
