"""Samples whose histogram is right, or too right, and which are still not random."""

import numpy as np
import pytest
from scipy import stats

from pqaccel.glitch import judge
from pqaccel.glitch.calibrate import ideal_histogram, ideal_samples
from pqaccel.glitch.counts import too_good
from pqaccel.glitch.expectation import Expectation
from pqaccel.glitch.gaussian import Gaussian


@pytest.fixture
def rng():
    return np.random.default_rng(12)


def drawn(rng, count, *target):
    values, chances = ideal_histogram(Gaussian(*target))
    return rng.choice(values, count, p=chances)


COPIES = {
    "negated": lambda x, rng: -x,
    "reversed": lambda x, rng: x[::-1],
    "negated and reversed": lambda x, rng: -x[::-1],
    "shifted": lambda x, rng: x + 1,
    "with fresh signs": lambda x, rng: x * rng.choice([-1, 1], len(x)),
}


@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize(("count", "sigma"), [(2000, 1.2), (70_001, 215)])
def test_a_disguised_copy_fails(rng, copy, count, sigma):
    half = drawn(rng, count, sigma)
    assert judge(half, sigma).passed
    assert "repeated blocks" in judge(np.append(half, COPIES[copy](half, rng)), sigma).failed


def test_a_mirrored_copy_fails_off_centre_in_a_long_run_and_for_a_trapdoor(rng):
    half = drawn(rng, 300_000, 215, 7.3)
    assert "repeated blocks" in judge(np.append(half, 14 - half[::-1]), 215, 7.3).failed
    centers = rng.uniform(-9, 9, 3000)
    half = ideal_samples(rng, 3000, 1.5, centers)
    assert "repeated blocks" in judge(np.append(half, -half), 1.5, [*centers, *-centers]).failed


TIME = np.linspace(-1, 1, 100_000)
DRIFTS = {
    "width's trend": (1 + 0.03 * TIME, 0),
    "width over 2 parts": (1 + 0.03 * np.sign(TIME), 0),
    "width over 8 parts": (1 + 0.03 * np.sign(np.sin(4 * np.pi * TIME)), 0),
    "centre's trend": (1, 0.04 * TIME),
}


@pytest.mark.parametrize("kind", DRIFTS)
def test_a_drift_fails_and_the_same_samples_pass_when_shuffled(rng, kind):
    width, center = DRIFTS[kind]
    samples = ideal_samples(rng, len(TIME), 20 * width, 20 * center)
    report = judge(samples, 20)
    assert report.failed == ["drift"] and report["drift"].detail.endswith(kind)
    assert "drift" in judge(samples, np.full(len(TIME), 20)).failed
    assert judge(rng.permutation(samples), 20).passed


@pytest.mark.parametrize(("sigma", "count"), [(1.2, 2**16), (3.33, 2**12), (215.73, 2**20)])
def test_a_quota_fits_too_well(rng, sigma, count):
    values, chances = ideal_histogram(Gaussian(sigma))
    counts = np.diff(np.rint(np.cumsum(chances) * count), prepend=0).astype(int)
    assert "too good a fit" in judge(values, sigma, counts=counts).failed
    assert "too good a fit" in judge(rng.permutation(np.repeat(values, counts)), sigma).failed


def test_the_fewest_bins_fit_too_well_no_more_often_than_is_said():
    """Three bins, so the chances of all close fits can be summed exactly."""
    expectation = Expectation(Gaussian(1, half=True), 1000)
    mass = expectation.bin_mass
    assert len(mass) == 3
    first, second, _ = np.rint(1000 * mass)
    fits = []
    for a, b in np.ndindex(21, 21):
        counts = [first + a - 10, second + b - 10, 1020 - first - second - a - b]
        cells = np.zeros(len(expectation.target.mass))
        cells[expectation.bin_starts] = counts
        fits.append((too_good(expectation, cells).p, stats.multinomial.pmf(counts, 1000, mass)))
    p, chances = np.array(sorted(fits)).T
    assert (np.cumsum(chances) <= p).all()
