"""`pqaccel sample`: its formats, its promise about seeds, and its refusals."""

import hashlib
import io
import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from program import BACKENDS, CPU, SEED

SEEDED = ("sample", "--seed", SEED)
NARROW = (*SEEDED, *CPU, "--sigma", 3.33)


def numbers(result):
    return [int(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize("options", [("--sigma", 3.33), ("--sigma", 9000, "--center", -(2**30))])
def test_the_formats_agree(pqaccel, options):
    command = (*SEEDED, *CPU, *options, "--count", 200_001)
    samples = numbers(pqaccel(*command))
    assert len(samples) == 200_001
    pqaccel(*command, "-o", "samples.npy")
    assert np.load("samples.npy").tolist() == samples
    counts = sorted(Counter(samples).items())
    histogram = pqaccel(*command, "--format", "histogram").stdout.decode()
    assert histogram == "".join(f"{value},{count}\n" for value, count in counts)
    rows = pqaccel(*command, "--format", "histogram", "--json").stdout.splitlines()
    assert [json.loads(row) for row in rows] == [{"value": v, "count": n} for v, n in counts]


def test_no_samples_make_an_empty_file(pqaccel):
    assert pqaccel(*NARROW, "--count", 0).stdout == b""
    assert np.load(io.BytesIO(pqaccel(*NARROW, "--count", 0, "--format", "npy").stdout)).shape == (
        0,
    )


@pytest.mark.parametrize("center", [0, 0.5])
def test_a_short_run_is_a_prefix_on_any_backend_and_any_threads(pqaccel, center):
    command = (*SEEDED, "--sigma", 20, "--center", center)
    whole = pqaccel(*command, *CPU, "--count", "2^19", "--threads", 1).stdout
    assert pqaccel(*command, *CPU, "--count", 2**19, "--threads", 5).stdout == whole
    for backend, count in zip(BACKENDS, (1, 30_000, 1025), strict=True):
        start = pqaccel(*command, *backend, "--count", count).stdout
        assert start.count(b"\n") == count
        assert whole.startswith(start)


@pytest.mark.parametrize(
    ("options", "digest"),
    [
        ("--sigma 3.33", "e7477df3162b0bd8"),
        ("--sigma 215 --sampler knuth-yao --prng trivium --precision 128", "de3d06a664cb43e9"),
        ("--sigma 6 --sampler knuth-yao-shuffle --prng aes256-ctr", "ddb0e6b5e4706950"),
        ("--eta 3", "516cb31cf30c1860"),
    ],
)
def test_seeded_output_never_changes(pqaccel, options, digest):
    output = pqaccel(*SEEDED, *CPU, *options.split(), "--count", 5000, "--format", "npy").stdout
    assert hashlib.sha256(output).hexdigest()[:16] == digest


def test_unseeded_runs_differ(pqaccel):
    command = ("sample", *CPU, "--sigma", 3.33, "--count", 100)
    assert pqaccel(*command).stdout != pqaccel(*command).stdout


@pytest.mark.parametrize("form", ["text", "npy", "histogram"])
def test_memory_does_not_grow_with_the_count(pqaccel, form):
    command = (*NARROW, "--format", form, "--prng", "aes256-ctr", "--threads", 2, "--count")
    assert pqaccel.peak_memory(*command, "2^25") < pqaccel.peak_memory(*command, "2^21") + 2**22


def test_an_existing_file_is_kept_unless_forced(pqaccel):
    Path("out").write_text("precious")
    assert "--force" in pqaccel.refusal(*NARROW, "--count", 5, "-o", "out")
    assert Path("out").read_text() == "precious"
    pqaccel(*NARROW, "--count", 5, "-o", "out", "--force")
    assert Path("out").read_bytes() == pqaccel(*NARROW, "--count", 5).stdout


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--sigma 0", "above 0, not 0"),
        ("--sigma=-2", "above 0, not -2"),
        ("--sigma nan", "finite number"),
        ("--sigma inf", "finite number"),
        ("--sigma 3,33", "finite number"),
        ("", "give --sigma"),
        ("--sigma 1e9", "cdt takes a sigma from 0.25 to 10000, not 1000000000"),
        ("--sigma 0.1 --sampler knuth-yao", "knuth-yao takes a sigma from 0.25 to 10000, not 0.1"),
        ("--sigma 20000 --sampler cdt", "10000, not 20000; --sampler generic fits"),
        ("--sigma 3 --center 0.5 --sampler cdt", "cdt takes an integer centre, not 0.5; --sampler"),
        ("--sigma 3 --center 3e9", "--center must be from -1073741824 to 1073741824"),
        ("--sigma 3 --precision 32", "64 or 128 bits, not 32"),
        ("--sigma 3 --sampler binomial", "binomial takes no --sigma; --sampler cdt fits"),
        ("--sampler binomial", "binomial needs --eta"),
        ("--eta 33", "eta from 1 to 32, not 33"),
        ("--eta 2.5", "--eta must be an integer"),
        ("--sigma 3 --sampler knuth-yoa", "knuth-yao"),
        ("--sigma 3 --prng rc4", "shake256, trivium"),
        ("--sigma 3 --format csv", "text, npy"),
        ("--sigma 3 --format npy --json", "--json goes with"),
        ("--sigmas widths", "--sigmas needs --sigma-min"),
        ("--sigma 3 --sigmas widths", "not both"),
        ("--sigma 3 --centers absent", "absent"),
    ],
)
def test_a_bad_request_is_refused(pqaccel, options, words):
    assert words in pqaccel.refusal("sample", *CPU, "--count", 5, "-o", "out", *options.split())
    assert not list(Path().iterdir())


@pytest.mark.parametrize("count", [(), ("--count=-1",), ("--count=1.5",), ("--count=2^64",)])
def test_a_bad_count_is_refused(pqaccel, count):
    assert "--count" in pqaccel.refusal(*NARROW, *count)


EACH = (*SEEDED, *CPU, "--centers", "centers", "--sigmas", "sigmas", "--sigma-min", 4)


def test_each_sample_follows_its_own_row_in_any_form_of_file(pqaccel):
    centers, sigmas = np.arange(5000) * 1000.25, np.linspace(4, 9, 5000)
    np.savetxt("centers", centers)
    np.savetxt("sigmas", sigmas)
    samples = numbers(pqaccel(*EACH))
    assert np.std((samples - centers) / sigmas) == pytest.approx(1, abs=0.05)
    assert samples == numbers(pqaccel(*EACH, "--sampler", "generic-hidden-sigma"))
    assert samples[:1500] == numbers(pqaccel(*EACH, "--count", 1500))

    Path("centers").write_text("\ufeffcenter\r\n" + "".join(f"{c}\r\n" for c in centers))
    with Path("sigmas").open("wb") as file:
        np.save(file, sigmas)
    pqaccel(*EACH, "-o", "samples.npy")
    assert np.load("samples.npy").tolist() == samples


@pytest.mark.parametrize(
    ("centers", "sigmas", "options", "words"),
    [
        ("1\n2\n", "5\n3\n", (), "line 2: a sigma must be at least --sigma-min 4, not 3"),
        ("1\n2\n", "5\n1e7\n", (), "line 2"),
        ("1\n4e9\n", "5\n5\n", (), "a centre must be from"),
        ("1\n2\n", "5\n", (), "sigmas ends after 1 numbers, but centers has more"),
        ("1\nnan\n", "5\n5\n", (), "centers, line 2"),
        ("", "", (), "centers holds no numbers"),
        ("0.5 5\n1.5 5\n", "5\n5\n5\n5\n", (), "this is a table"),
        ("1,234\n", "5\n5\n", (), "thousands"),
        ("1\n", "5\n", ("--count", 2), "the input ends after 1"),
    ],
)
def test_a_bad_row_is_named_and_leaves_no_file(pqaccel, centers, sigmas, options, words):
    Path("centers").write_text(centers)
    Path("sigmas").write_text(sigmas)
    assert words in pqaccel.refusal(*EACH, *options, "-o", "out")
    assert not Path("out").exists()


def test_centers_from_a_pipe(pqaccel):
    command = (*SEEDED, *CPU, "--sigma", 3, "--centers", "-")
    assert len(numbers(pqaccel(*command, stdin=b"0.5 1.5 2.5\n"))) == 3
    assert "needs --count" in pqaccel.refusal(*command, "--format", "npy", stdin=b"1\n")


def test_g_lattice_gives_a_row_for_each_syndrome(pqaccel):
    Path("u").write_text("0\n5\n12288\n")
    command = (*SEEDED, *CPU, "--sigma", 100, "--modulus", 12289, "--base", 2, "--syndromes", "u")
    rows = np.load(io.BytesIO(pqaccel(*command, "--format", "npy").stdout))
    assert (rows @ 2 ** np.arange(14) % 12289).tolist() == [0, 5, 12288]
    assert np.array_equal(np.loadtxt(io.BytesIO(pqaccel(*command).stdout)), rows)
    assert list(map(json.loads, pqaccel(*command, "--json").stdout.splitlines())) == rows.tolist()
