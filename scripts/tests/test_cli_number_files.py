"""No reader of numbers drops a row, or adds one, without a word."""

from pathlib import Path

import numpy as np
import pytest
from program import CPU, SEED

CENTERS = ("sample", "--sigma", 2, "--seed", SEED, *CPU, "--centers")
READERS = {
    "centers": (*CENTERS, "f"),
    "sigmas": ("sample", "--sigma-min", 2, "--sigmas", "f"),
    "syndromes": ("sample", "--sigma", 99, "--modulus", 257, "--syndromes", "f"),
    "polymul": ("polymul", "--modulus", 17, "f", "f"),
    "glitch": ("glitch", "f", "--sigma", 3),
}
SPOILT = {
    "mu\n\u20145\n7\n9": 2,
    "<NA>\n7\n9": 1,
    "5\n#NV\n9": 2,
    "5;\n;\n9;": 2,
    "[1] 5 7 9": 1,
    "'-5\n7\n9": 1,
    "\u200e-5\n7\n9": 1,
    "mu\n?\n7\n9": 2,
    "mu\n$5\n7\n9": 2,
    "mu\nErr:502\n7\n9": 2,
    "mu;\n;\n7;\n9;": 2,
    "---\n7\n9": 1,
    "a,5\n7\n9": 1,
    "5 #NV 9": 1,
    '5\n"#\u041d/\u0414"\n9': 2,
    "5\n#####\n9": 2,
    "5\t\n\t\n9\t": 2,
    "[5, 7, 9": 1,
    "mu\nx500\n700\n900": 2,
    "mu\nl00\n700\n900": 2,
    "NA_real_\n700\n900": 1,
    "EUR500\n700\n900": 1,
    "\u30fc500\n700\n900": 1,
    "\u30fc5\n7\n9": 1,
    "5\n#n/a\n900": 2,
    "#n/a\n700\n900": 1,
    "5,#ref!,900": 1,
    "5\n#\u540d\u524d?\n900": 2,
}


@pytest.mark.parametrize("reader", READERS)
def test_a_spoilt_row_is_refused_with_its_line(pqaccel, reader):
    for text, line in SPOILT.items():
        Path("f").write_bytes(text.encode())
        assert f"f, line {line}: " in pqaccel.refusal(*READERS[reader]), text


def test_the_documented_forms_give_the_plain_files_samples(pqaccel):
    plain = pqaccel(*CENTERS, "-", stdin=b"-500\n70\n9000\n").stdout
    assert [round(int(x), -1) for x in plain.split()] == pytest.approx([-500, 70, 9000], abs=20)
    for text in [
        "Run 3\nn: 3\n\n\u03bc\n\u2212500\n\n+70 # second\n9e3",
        '#centres\n;"-500";\n;"0x46";\n;"9000.0";\n;;',
        "array([-500.,   70., 9000.], dtype=float32)",
        "[np.float64(-500.0), np.float64(70.0), np.float64(9000.0)]",
        "-500\t70\t9000",
        "Run 12\n-500\n#comment\n70 #wow!\n#7\n9000",
        "#runs/first.txt\nML-KEM-768 centres\n-500\n70\n9000",
        "Report\nn: 512\n-500\n70\n9000",
    ]:
        assert pqaccel(*CENTERS, "-", stdin=text.encode()).stdout == plain, text


@pytest.mark.parametrize("count", [1, 2])
def test_a_small_count_does_not_hide_decimal_commas(pqaccel, count):
    line = pqaccel.refusal(*CENTERS, "-", "--count", count, stdin=b"0,5\n1,5\n2,5\n")
    assert "line 2: this is a table" in line
    for text in (b"0,5,1\n", b"0\n5\n1\n"):
        assert len(pqaccel(*CENTERS, "-", "--count", count, stdin=text).stdout.split()) == count


def test_a_second_array_in_a_npy_file_is_not_dropped(pqaccel):
    with Path("f").open("wb") as file:
        np.save(file, [5, 7])
        np.save(file, [9])
    assert "more follows its array" in pqaccel.refusal(*CENTERS, "f")
