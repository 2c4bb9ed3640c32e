"""The rejection samplers through `pqaccel sample`: their bytes, their distributions, bad input."""

import io
import math
import os
from pathlib import Path

import numpy as np
import pytest
from program import CPU, EMULATED, SEED
from scipy import stats

from pqaccel_dev.reference import rejection_samplers as reference
from pqaccel_dev.reference import rejection_trials
from pqaccel_dev.reference.sample_stream import GENERATORS, Stream

BINARY_SIGMA = 1 / math.sqrt(2 * math.log(2))
RANGES = {
    "generic": (2, 2**20),
    "generic-hidden-sigma": (2, 2**20),
    "cosac": (2, 2**20),
    "falcon": (1.2778, 1.8205),
}

ONE_AIM = [
    *(("bernoulli", k * BINARY_SIGMA, c) for k, c in [(1, 0), (4, -7), (254, 0), (993, 5)]),
    *(("ziggurat", sigma, c) for sigma, c in [(1, 0), (3.33, -7), (215, 0), (2**20, 5)]),
    *(
        (sampler, sigma, center)
        for sampler in ("generic", "generic-hidden-sigma", "cosac")
        for sigma, center in [(2, 0), (2, 0.9), (2.01, -0.5), (100, 0.3), (2**20, -(2**30))]
    ),
    *(("falcon", sigma, c) for sigma, c in [(1.2778, 0), (1.5, -91.9), (1.8205, 0.5)]),
]
AIMS_IN_A_MIX = 6
LATTICES = [(12289, 2, 100), (12289, 2, 14), (4096, 2, 20), (8380417, 16, 300), (7, 7, 70)]

# Every check of a distribution shares a false-alarm rate of 0.001; a lattice gets three shares.
ALPHA = 1e-3 / (len(ONE_AIM) + AIMS_IN_A_MIX * len(RANGES) + 3 * len(LATTICES))


def sample(pqaccel, sampler, *arguments, backend=CPU, unit=""):
    flags = ("--sampler", sampler, "--seed", SEED, "--format", "npy", *backend)
    result = pqaccel("sample", *flags, *arguments, env=os.environ | {"PQACCEL_SIMD": unit})
    return np.load(io.BytesIO(result.stdout)).astype(np.int64)


def assert_everywhere(pqaccel, expected, sampler, *arguments):
    runs = [{"unit": unit} for unit in ("portable", "avx2", "avx512")] + [{"backend": EMULATED}]
    for run in runs:
        assert np.array_equal(sample(pqaccel, sampler, *arguments, **run), expected), run


def aim_files(sampler, centers, sigmas):
    np.save("c.npy", centers)
    np.save("s.npy", sigmas)
    return "--centers", "c.npy", "--sigmas", "s.npy", "--sigma-min", RANGES[sampler][0]


def lattice_flags(syndromes, modulus, base, sigma):
    np.save("u.npy", syndromes)
    return "--syndromes", "u.npy", "--modulus", modulus, "--base", base, "--sigma", sigma


def chi_square_p(samples, sigma, center):
    """Against the exact distribution, in up to 200 bins that each expect at least 20."""
    first = math.floor(center - 7 * sigma)
    edges = np.unique(np.linspace(first, center + 7 * sigma + 1, 201).astype(np.int64))
    if sigma < 1000:
        rho = np.exp(-0.5 * ((np.arange(first, edges[-1]) - center) / sigma) ** 2)
        below = np.append(0, np.cumsum(rho / rho.sum()))[edges - first]
    else:  # the integral is then within 1e-7 of the sum
        below = stats.norm.cdf(edges - 0.5, center, sigma)
    inner = np.minimum(below, 1 - below) * len(samples) > 200
    expected = np.diff([0, *below[inner], 1]) * len(samples)
    observed = np.bincount(np.searchsorted(edges[inner], samples, "right"), minlength=len(expected))
    assert expected.min() > 20
    return stats.chisquare(observed, expected).pvalue


def assert_gaussian(samples, sigma, center):
    assert chi_square_p(samples, sigma, center) > ALPHA
    assert chi_square_p(samples, sigma * 1.02, center) < ALPHA
    assert chi_square_p(samples, sigma, center + 0.03 * sigma) < ALPHA


@pytest.mark.parametrize(("sampler", "sigma", "center"), ONE_AIM)
def test_samples_are_gaussian(pqaccel, sampler, sigma, center):
    flags = ("--sigma", sigma, f"--center={center}", "--count", 2**20, "--prng", "aes256-ctr")
    assert_gaussian(sample(pqaccel, sampler, *flags), sigma, center)


@pytest.mark.parametrize("sampler", RANGES)
def test_each_sample_follows_its_own_centre_and_width(pqaccel, sampler):
    sigmas = np.geomspace(*RANGES[sampler], AIMS_IN_A_MIX)
    centers = np.array([0, 0.5, -0.25, 1000.999, -1e-20, 12345.678])
    which = np.random.default_rng(1).integers(AIMS_IN_A_MIX, size=2**20)
    samples = sample(pqaccel, sampler, *aim_files(sampler, centers[which], sigmas[which]))
    for i in range(AIMS_IN_A_MIX):
        assert_gaussian(samples[which == i], sigmas[i], centers[i])


@pytest.mark.parametrize(("index", "case"), list(enumerate(ONE_AIM))[1::2])
def test_one_aim_matches_the_reference(pqaccel, index, case):
    sampler, sigma, center = case
    generator = list(GENERATORS)[index % 3]
    if sampler == "bernoulli":
        trial, words, offset = rejection_trials.bernoulli(round(sigma / BINARY_SIGMA)), 8, center
    elif sampler == "ziggurat":
        trial, words, offset = rejection_trials.ziggurat(sigma), 2, center
    else:
        trial, words, offset = reference.aimed(sampler, sigma, center, RANGES[sampler][0]), 3, 0
    stream = Stream(sampler, bytes.fromhex(SEED), generator)
    blocks = [reference.at_one_aim(stream, block, trial, words) for block in range(2)]
    expected = offset + np.concatenate(blocks)[:-5]
    flags = ("--sigma", sigma, f"--center={center}", "--count", len(expected), "--prng", generator)
    assert_everywhere(pqaccel, expected, sampler, *flags)


# The reference never pads a block, so this also shows that a short run starts a longer one.
@pytest.mark.parametrize("sampler", RANGES)
def test_many_aims_match_the_reference(pqaccel, sampler):
    rng, (least, most) = np.random.default_rng(2), RANGES[sampler]
    sigmas = least * (most / least) ** rng.random(1100)
    centers = rng.normal(size=1100) * 10.0 ** rng.integers(-20, 9, 1100)
    each = [reference.aimed(sampler, s, c, least) for s, c in zip(sigmas, centers, strict=True)]
    stream = Stream(sampler, bytes.fromhex(SEED))
    blocks = [reference.in_rounds(stream, i, each[1024 * i :][:1024]) for i in range(2)]
    flags = aim_files(sampler, centers, sigmas)
    assert_everywhere(pqaccel, np.concatenate(blocks), sampler, *flags)


@pytest.mark.parametrize(
    ("modulus", "base", "sigma", "rows"),
    [(12289, 2, 100, 270), (1000, 10, 101, 20), (2**62, 2, 14, 5), (2**62 - 57, 4095, 2**20, 20)],
)
def test_the_g_lattice_matches_the_reference(pqaccel, modulus, base, sigma, rows):
    syndromes = [0, modulus - 1, *np.random.default_rng(3).integers(modulus, size=rows).tolist()]
    stream = Stream("g-lattice", bytes.fromhex(SEED))
    expected = np.concatenate(
        [
            reference.g_lattice(stream, block, syndromes[first:][:256], modulus, base, sigma)
            for block, first in enumerate(range(0, len(syndromes), 256))
        ]
    )
    powers = np.array([base**i for i in range(expected.shape[1])], object)
    assert (expected.astype(object) @ powers % modulus).tolist() == syndromes
    flags = lattice_flags(syndromes, modulus, base, sigma)
    assert_everywhere(pqaccel, expected, "g-lattice", *flags)


def is_spherical(rows, sigma):
    """Each mean and second moment is within its share of the false-alarm rate."""
    n, k = rows.shape
    moments = (rows.T @ rows / (n * sigma**2) - np.eye(k)) / np.sqrt(1 + np.eye(k))
    errors = np.append(moments[np.triu_indices(k)], rows.mean(0) / sigma) * math.sqrt(n)
    return np.abs(errors).max() < stats.norm.isf(ALPHA / 2 / len(errors))


@pytest.mark.parametrize(("modulus", "base", "sigma"), LATTICES)
def test_the_g_lattice_has_its_syndromes_and_covariance(pqaccel, modulus, base, sigma):
    syndromes = np.random.default_rng(4).integers(modulus, size=50_000) - modulus // 2
    syndromes[::2] = modulus - 1  # a lean towards the syndrome would not average out
    flags = lattice_flags(syndromes, modulus, base, sigma)
    rows = sample(pqaccel, "g-lattice", *flags, "--prng", "aes256-ctr").reshape(len(syndromes), -1)
    assert not ((rows @ base ** np.arange(rows.shape[1]) - syndromes) % modulus).any()
    assert is_spherical(rows, sigma)
    assert not is_spherical(rows + 0.03 * np.roll(rows, 1, 1), sigma)
    assert chi_square_p(rows[1::2, -1], sigma, 0) > ALPHA


@pytest.mark.parametrize(("sigma", "used"), [(215.73, "215.727737"), (3.3976, "3.397287")])
def test_bernoulli_takes_and_reports_the_nearest_width(pqaccel, sigma, used):
    flags = ("sample", "--sampler", "bernoulli", "--count", 99, "--seed", SEED, *CPU)
    result = pqaccel(*flags, "--sigma", sigma)
    assert used in result.stderr.decode()
    assert result.stdout == pqaccel(*flags, "--sigma", used).stdout


@pytest.mark.parametrize(
    ("flags", "sampler"),
    [
        ("--sigma 100 --center 0.3", "generic"),
        ("--sigma 1.5 --center 0.3", "falcon"),
        ("--sigma 100 --centers x", "generic"),
        ("--sigmas x --sigma-min 2", "generic-hidden-sigma"),
    ],
)
def test_auto_hides_what_varies(pqaccel, flags, sampler):
    Path("x").write_text("2.5\n3\n40\n")
    command = ("sample", *flags.split(), "--count", 3, "--seed", SEED, *CPU)
    assert pqaccel(*command).stdout == pqaccel(*command, "--sampler", sampler).stdout


LATTICE = "g-lattice --syndromes u --sigma 100"


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("bernoulli --sigma 3.33", "the nearest are 2.547965 and 3.397287"),
        ("bernoulli --sigma 3.3977", "the nearest are 3.397287 and 4.246609"),
        ("bernoulli --sigma 0.5", "from 0.849322 to 843.376548"),
        ("bernoulli --sigma 1e300", "from 0.849322 to 843.376548"),
        (
            "bernoulli --sigma 215.73 --center 0.5",
            "integer centre, not 0.5; --sampler generic fits",
        ),
        ("ziggurat --sigma 0.9", "from 1 to 1048576"),
        ("ziggurat --sigma 3 --center 0.5", "integer centre"),
        ("ziggurat --sigma 3 --centers x", "takes no --centers"),
        ("cosac --sigma 1.5 --center 0.5", "from 2 to 1048576, not 1.5; --sampler falcon fits"),
        ("generic --sigma 1048577", "to 1048576"),
        ("generic --sigma 0", "above 0"),
        ("cosac --sigma nan", "finite"),
        ("generic --sigma 3 --center 1e10", "--center must be from"),
        ("generic-hidden-sigma --sigmas x", "needs --sigma-min"),
        ("generic-hidden-sigma --sigmas x --sigma-min 1", "--sigma-min from 1.2 to"),
        ("generic-hidden-sigma --sigmas x --sigma-min 2.6", "line 1"),
        ("generic-hidden-sigma --sigmas x --sigma-min 2", "line 3"),
        ("falcon --sigma 1.9", "from 1.2778 to 1.8205"),
        ("falcon --sigma 1.25", "with a lower --sigma-min"),
        ("falcon --sigmas x --sigma-min 1.3", "from 1.3 to 1.8205"),
        (f"{LATTICE} --modulus 1", "a modulus from 2"),
        (f"{LATTICE} --modulus 12289 --base 1", "a base from 2 to 4096"),
        (f"{LATTICE} --modulus 12289 --base 16", "with base 16 takes a sigma from 196"),
        (f"{LATTICE} --modulus 12289", "a syndrome from -12288 to 12288"),
        (LATTICE, "needs --modulus"),
    ],
)
def test_bad_input_is_refused(pqaccel, flags, words):
    Path("x").write_text("2.5\n3\n2e6\n")
    Path("u").write_text("1\n2\n12289\n")
    line = pqaccel.refusal("sample", "--sampler", *flags.split(), "--count", 3, "-o", "out", *CPU)
    assert words in line
    assert not Path("out").exists()


@pytest.mark.parametrize(
    "options", ["falcon --sigma-min 1.3 --sigmas", "g-lattice --sigma 99 --modulus 257 --syndromes"]
)
def test_a_refused_row_is_placed_but_not_shown(pqaccel, options):
    line = pqaccel.refusal("sample", "--sampler", *options.split(), "-", stdin=b"31337\n")
    assert "line 1" in line and "31337" not in line
