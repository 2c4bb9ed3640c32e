"""How far the reference trials are from ideal, exactly: no count of samples could show it."""

import json
import math
import random
from collections import Counter
from decimal import Decimal, localcontext
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from program import ROOT

from pqaccel.parameters import rejection as constants
from pqaccel_dev.reference import rejection_samplers, rejection_trials
from pqaccel_dev.reference.rejection_samplers import aimed
from pqaccel_dev.reference.rejection_trials import ONE, Width

WORD = 2**64


@pytest.fixture(autouse=True)
def precise():
    with localcontext(constants.PRECISE):
        yield


def exponential_errors():
    rng = random.Random(1)
    edges = [u * constants.LN2 + step for u in range(1, 65) for step in (-1, 0)]
    for x in [0, *edges, *(rng.randrange(64 * constants.LN2) for _ in range(4000))]:
        u, p = rejection_trials.exponential(x)
        yield float(p / Decimal(ONE << u) / (-Decimal(x) / ONE).exp() - 1)


def test_the_exponential_errs_both_ways_within_its_bound():
    errors = list(exponential_errors())
    assert -(2**-51) < min(errors) < -(2**-56)
    assert 2**-56 < max(errors) < 2**-51
    assert max(map(abs, errors)) > 2**-52


def test_a_shorter_series_breaks_the_bound(monkeypatch):
    monkeypatch.setattr(constants, "EXP_SERIES", constants.EXP_SERIES[:-1])
    assert max(map(abs, exponential_errors())) > 2**-51


def test_the_base_tables_are_the_published_ones():
    assert constants.UNIT_TAILS[1] == 101208528248637278136991
    assert constants.UNIT_TAILS[-2:] == [1776829, 132]
    falcon = [tail >> 8 for tail in constants.FALCON_TAILS]
    assert falcon[:2] == [3024686241123004913666, 1564742784480091954050]
    assert falcon[-3:] == [28824, 198, 1]


def test_the_binary_base_gives_each_power_of_two():
    start = 0
    for x in range(9):
        end = start + 2 ** (79 - x * x)
        for bits in (start, end - 1):
            assert rejection_trials.binary_base(divmod(bits, 2**16)) == x
        start = end
    assert rejection_trials.binary_base(divmod(start, 2**16)) is None


def accepted_span(trial, start, end):
    """The sample and count of the accepted words in a span, which all come first."""
    low, high = start, end
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if trial(middle) is None else (middle + 1, high)
    return trial(start), low - start


def cells(n):
    """The words that give each integer below n."""
    return pairwise(-(-i * WORD // n) for i in range(n + 1))


def masses_over_base(trial, tails, n):
    masses = Counter()
    for top, bottom in pairwise([2**80, *tails, 0]):
        for sign in (0, 1 << 16):
            for start, end in cells(n):
                head = [bottom >> 16, bottom & 0xFFFF | sign]
                z, span = accepted_span(lambda word, head=head: trial([*head, word]), start, end)
                masses[z] += span * (top - bottom)
    return masses


def bits_from_ideal(masses, sigma, center):
    """Minus log2 of the total variation distance."""
    del masses[None]
    support = range(math.floor(center - 16 * sigma), math.ceil(center + 16 * sigma))
    rho = {z: (-(((z - Decimal(center)) / Decimal(sigma)) ** 2) / 2).exp() for z in support}
    ideal, total = sum(rho.values()), Decimal(masses.total())
    return -math.log2(sum(abs(masses[z] / total - rho[z] / ideal) for z in support) / 2)


@pytest.mark.parametrize(
    ("sampler", "sigma", "center"),
    [
        ("generic", 1.2, 0.3),
        ("generic-hidden-sigma", 1.9, 0.5),
        ("generic", 2, 0),
        ("generic", 7.77, -0.3),
        ("generic-hidden-sigma", 2.01, 0.5),
        ("falcon", 1.2778, 0.3),
        ("falcon", 1.8205, 0),
    ],
)
def test_aimed_trials_are_close_to_ideal(sampler, sigma, center):
    falcon = sampler == "falcon"
    trial = aimed(sampler, sigma, center, 1.2778 if falcon else min(sigma, 2))
    tails, n = (constants.FALCON_TAILS, 1) if falcon else (constants.UNIT_TAILS, math.ceil(sigma))
    masses = masses_over_base(trial, tails, n)
    assert bits_from_ideal(masses, sigma, center) > 53
    assert bits_from_ideal(masses, sigma * (1 + 2**-45), center) < 50


def test_the_binary_base_gives_a_gaussian_too():
    def trial(words):
        return rejection_trials.generic(words, Width.of(3.5), ONE // 4, binary=True)

    sums = [sum(2 ** (79 - i * i) for i in range(x)) for x in range(9, 0, -1)]
    masses = masses_over_base(trial, sums, 4)
    assert bits_from_ideal(masses, 7 * constants.BINARY_VARIANCE.sqrt() / 2, Decimal("0.25")) > 53


@pytest.mark.parametrize("sampler", ["generic-hidden-sigma", "falcon"])
def test_acceptance_hides_the_width_and_the_centre(sampler):
    def acceptance(name, sigma, center):
        falcon = name == "falcon"
        n = 1 if falcon else math.ceil(sigma)
        tails = constants.FALCON_TAILS if falcon else constants.UNIT_TAILS
        trial = aimed(name, sigma, center, 1.2778 if falcon else 2)
        return Decimal(masses_over_base(trial, tails, n).total())

    narrow, wide = (1.2778, 1.8205) if sampler == "falcon" else (2, 5.01)
    assert abs(acceptance(sampler, narrow, 0) / acceptance(sampler, wide, 0.5) - 1) < 2**-45
    assert acceptance("generic", 2, 0) / acceptance("generic", 2.01, 0) > 1.4


@pytest.mark.parametrize("sigma", [1, 3.33])
def test_the_ziggurat_is_close_to_ideal(sigma):
    trial, masses = rejection_trials.ziggurat(sigma), Counter()
    for i, (columns, _, _) in enumerate(rejection_trials.least_ziggurat(sigma)):
        for start, end in cells(columns):
            for sign in (0, 1 << 16):
                z, span = accepted_span(lambda word, low=i | sign: trial([word, low]), start, end)
                masses[z] += span
    assert bits_from_ideal(masses, sigma, 0) > 53


def cosine(x):
    return sum((-x * x) ** i / math.factorial(2 * i) for i in range(1, 30)) + 1


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.integers(0, WORD - 2**54), st.integers(0, 63), st.integers(0, WORD - 1))
def test_the_normal_is_accurate(radius_word, shift, angle_word):
    radius_word >>= shift
    radius = (-2 * (Decimal(radius_word | 1) / WORD).ln()).sqrt()
    exact = radius * cosine(constants.PI / 2 * (2 * (angle_word >> 12) + 1) / 2**53)
    normal = rejection_trials.half_normal(radius_word, angle_word)
    assert normal >= 0
    assert abs(Decimal(normal) / ONE - exact) < 2**-48


def test_sampler_z_gives_the_known_answers():
    path = ROOT.parent / "shared/vectors/falcon-samplerz/samplerz.json"
    if not path.exists():
        pytest.skip(f"there are no vectors at {path}")
    for case in json.loads(path.read_text()):
        octets = bytes.fromhex(case["octets"])
        answer = rejection_samplers.sampler_z(case["mu"], case["sigma"], case["sigmin"], octets)
        assert answer == (case["z"], len(octets))
