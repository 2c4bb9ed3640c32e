"""The table samplers against exact values, their numpy references, and the exact distribution."""

import io
import json
import math
import subprocess
import sys
from decimal import Decimal, localcontext

import numpy as np
import pytest
from program import CPU, EMULATED, ROOT, SEED
from scipy import stats

from pqaccel.parameters.sampler_tables import SMOOTH_WIDTH, convolution, header
from pqaccel_dev.reference import table_samplers
from pqaccel_dev.reference.sample_stream import GENERATORS, Stream, aes256_ctr, trivium

TABLE_SAMPLERS = ["cdt", "knuth-yao", "knuth-yao-shuffle"]


def draw(pqaccel, *arguments, backend=CPU):
    result = pqaccel("sample", "--seed", SEED, "--format", "npy", *backend, *arguments)
    return np.load(io.BytesIO(result.stdout))


def test_reference_aes_gives_the_answer_in_fips_197():
    block = bytes.fromhex("00112233445566778899aabbccddeeff")
    assert aes256_ctr(bytes(range(32)), block, 16).hex() == "8ea2b7ca516745bfeafc49904b496089"


def test_reference_trivium_gives_the_estream_answers():
    path = ROOT.parent / "shared/vectors/trivium/trivium-80-80.json"
    if not path.exists():
        pytest.skip("the eSTREAM vectors are absent")
    for case in json.loads(path.read_text()):
        stream = trivium(bytes.fromhex(case["key"]), bytes.fromhex(case["iv"]), 64)
        assert stream == bytes.fromhex(case["stream"][0]["hex"])


@pytest.mark.parametrize(
    ("sigma", "bits", "rows", "suffix_bits"),
    [("3.33", 64, 31, 5), ("3.33", 128, 44, 5), ("215", 64, 177, 7), ("19.5", 128, 256, 8)],
)
def test_table_sizes(sigma, bits, rows, suffix_bits):
    table = convolution(Decimal(sigma), bits)
    assert (len(table.chances), table.leaf_table()[0]) == (rows, suffix_bits)
    assert sum(table.chances) == 2**bits


def test_every_width_is_reached_smoothly_in_two_levels():
    assert convolution(Decimal(215)).weights == (1, 11)
    for bits, width in SMOOTH_WIDTH.items():
        assert math.log2(2) - 2 * math.pi**2 * float(width) ** 2 / math.log(2) < -bits
        # The base is widest just before k steps up.
        for sigma in [10000, *(width * (1 + k * k) - Decimal("1e-9") for k in range(58, 69))]:
            table = convolution(Decimal(sigma), bits)
            assert len(table.weights) == 4
            assert len(table.chances) <= 256
            variance = table.base_sigma**2 * sum(weight**2 for weight in table.weights)
            assert abs(variance / sigma**2 - 1) < 1e-25


@pytest.mark.parametrize(("bits", "distance", "samples"), [(64, -54, 58), (128, -117, 122)])
def test_the_documented_distance_and_safe_number_hold(bits, distance, samples):
    """For four draws from the widest table. Smoothing adds under 3 * 2^-bits to the distance."""
    sigma, order = Decimal("19.5"), 512
    with localcontext() as context:
        context.prec = 120
        rho = [(1 + bool(x)) * (-x * x / (2 * sigma**2)).exp() for x in range(500)]
        ideal = np.array(rho) / sum(rho)
        chances = convolution(sigma, bits).chances
        real = np.array([*chances, *[0] * (500 - len(chances))], object) / Decimal(2**bits)
        assert 4 * sum(abs(real - ideal)) / 2 + 3 * Decimal(2) ** -bits < Decimal(2) ** distance
        renyi = sum(ideal * (real / ideal) ** order).ln() / (order - 1)
        assert 0 < 4 * renyi * 2**samples < Decimal(2).ln()


def test_the_written_constants_compile_and_hold_the_exact_values(tmp_path):
    (tmp_path / "tables.hpp").write_text(header(Decimal("3.33"), 64, "tables"))
    (tmp_path / "wide.hpp").write_text(header(Decimal(215), 64, "wide"))
    check = """#include "tables.hpp"
    #include "wide.hpp"
    using namespace tables;
    static_assert(sizeof wide::kWeights > sizeof kWeights, "");
    static_assert(kChances[1] == 0x3aa270194919f56a && kCdt[1] - kCdt[0] == kChances[1], "");
    static_assert(sizeof kCdt == 30 * 8 && sizeof kLeaves == 65 << kSuffixBits, "");"""
    command = ["c++", "-std=c++14", "-fsyntax-only", "-xc++", "-"]
    subprocess.run(command, input=check, text=True, cwd=tmp_path, check=True)


@pytest.mark.parametrize("sigma", ["0", "nan", "1e9", "wide"])
def test_the_script_names_its_range(sigma):
    command = [sys.executable, "-m", "pqaccel.parameters.sampler_tables", "--sigma", sigma]
    result = subprocess.run(
        command, capture_output=True, text=True, cwd=ROOT / "scripts", check=False
    )
    assert (result.returncode, result.stdout) == (2, "")
    assert "from 0.25 to 10000" in result.stderr


def assert_every_backend_gives(expected, pqaccel, monkeypatch, *arguments):
    arguments = (*arguments, "--count", len(expected))
    assert np.array_equal(draw(pqaccel, *arguments, backend=EMULATED), expected)
    for unit in ("portable", "avx2", "avx512"):
        monkeypatch.setenv("PQACCEL_SIMD", unit)
        assert np.array_equal(draw(pqaccel, *arguments), expected), unit


@pytest.mark.parametrize("sampler", TABLE_SAMPLERS)
@pytest.mark.parametrize(
    ("sigma", "bits", "generator"),
    [("3.33", 64, "aes256-ctr"), ("215", 64, "trivium"), ("10000", 128, "shake256")],
)
def test_kernel_and_model_equal_the_reference(
    pqaccel, monkeypatch, sampler, sigma, bits, generator
):
    reference = getattr(table_samplers, sampler.replace("-", "_"))
    stream, table = (
        Stream(sampler, bytes.fromhex(SEED), generator),
        convolution(Decimal(sigma), bits),
    )
    expected = np.concatenate([reference(stream, block, table) for block in range(3)])[:3000] - 9
    options = ("--sampler", sampler, "--sigma", sigma, "--precision", bits, "--prng", generator)
    assert_every_backend_gives(expected, pqaccel, monkeypatch, *options, "--center=-9")


@pytest.mark.parametrize(
    ("eta", "generator"), [(3, "shake256"), (8, "trivium"), (9, "aes256-ctr"), (32, "trivium")]
)
def test_binomial_equals_the_reference(pqaccel, monkeypatch, eta, generator):
    stream = Stream("binomial", bytes.fromhex(SEED), generator)
    expected = np.concatenate([table_samplers.binomial(stream, block, eta) for block in range(9)])
    assert_every_backend_gives(expected, pqaccel, monkeypatch, "--eta", eta, "--prng", generator)


def gaussian(sigma):
    reach = int(14 * sigma) + 1
    mass = np.exp(-(np.arange(-reach, reach + 1) ** 2) / (2 * sigma**2))
    return mass / mass.sum()


def binomial(eta):
    return stats.binom.pmf(np.arange(2 * eta + 1), 2 * eta, 0.5)


def p_value(samples, chances):
    """Of a chi-square test on values centred on zero, pooling those that expect fewer than 20."""
    counts = np.bincount(samples + len(chances) // 2, minlength=len(chances))
    expected = chances * len(samples)
    first = np.argmax(expected >= 20)
    edges = np.r_[0, first + 1 : len(chances) - first]
    return stats.chisquare(np.add.reduceat(counts, edges), np.add.reduceat(expected, edges)).pvalue


WIDTHS = [(0.25, 64), (3.33, 64), (19.5, 128), (19.6, 64), (215, 64), (215, 128), (10000, 64)]
FITS = [
    *(
        (("--sampler", sampler, "--sigma", sigma, "--precision", bits), gaussian(sigma))
        for sampler in TABLE_SAMPLERS
        for sigma, bits in WIDTHS
    ),
    *((("--eta", eta), binomial(eta)) for eta in (1, 2, 5, 16, 21, 32)),
]
# A sound build fails one of these, with a new seed, once in a thousand times.
LEAST_P = 0.001 / len(FITS)
COUNT = 2**22


@pytest.mark.parametrize("index", range(len(FITS)))
def test_samples_fit_the_exact_distribution(pqaccel, index):
    options, chances = FITS[index]
    generator = list(GENERATORS)[index % 3]
    samples = draw(pqaccel, *options, "--prng", generator, "--count", COUNT)
    assert p_value(samples, chances) > LEAST_P


def test_the_fit_catches_known_faults(pqaccel):
    assert p_value(draw(pqaccel, "--sigma", 3.35, "--count", COUNT), gaussian(3.33)) < LEAST_P
    wide = draw(pqaccel, "--sigma", 215, "--count", COUNT)
    zero_counted_twice = np.r_[wide, wide[wide == 0]]
    assert p_value(zero_counted_twice, gaussian(215)) < LEAST_P
    base = draw(pqaccel, "--sigma", 215 / math.hypot(1, 24), "--count", 2 * COUNT)
    too_long_a_step = base[:COUNT] + 24 * base[COUNT:]
    assert p_value(too_long_a_step, gaussian(215)) < LEAST_P
