import json
import subprocess
from itertools import islice
from pathlib import Path

import pytest
from program import ROOT

from pqaccel.parameters import search, search_command, tesla_cpp
from pqaccel.parameters.security import core_svp
from pqaccel.parameters.tesla import N, tesla_sets
from pqaccel_dev.reference import ring_tesla

THESIS_SETS = {"ring-tesla-i": 3.44, "ring-tesla-ii": 3.17, "ring-tesla-hw": 3.89}


@pytest.fixture(autouse=True)
def this_checkout(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "scripts"))


@pytest.fixture
def defined_by(tmp_path, monkeypatch):
    """The sets that the build would take from this TOML."""

    def read(text):
        (tmp_path / "ring_tesla.toml").write_text(text)
        monkeypatch.setattr("pqaccel.parameters.sets.FOLDER", tmp_path)
        return tesla_sets.__wrapped__()

    return read


def test_kyber_512_scores_its_published_figure():
    assert core_svp(512, 3329, 1.5**0.5, 768)[0] == pytest.approx(118.6, abs=0.05)


@pytest.mark.parametrize(
    ("problem", "bits"),
    [
        ((192, 4096, 3.54, 320), (46, 42)),
        ((256, 4096, 3.33, 384), (67, 60)),
        ((320, 4096, 3.19, 448), (87, 79)),
        ((256, 4093, 3.33, 512), (67, 60)),
        ((256, 7681, 4.512037, 512), (65, 59)),
        ((512, 12289, 4.859117, 1024), (145, 132)),
    ],
)
def test_the_encryption_sets_score_their_known_figures(problem, bits):
    assert tuple(map(round, core_svp(*problem))) == bits


@pytest.mark.parametrize("defined", tesla_sets().values(), ids=tesla_sets())
def test_each_set_states_the_estimate(defined):
    assert tuple(map(round, core_svp(N, defined.q, defined.sigma, 2 * N))) == defined.core_svp


def test_expected_attempts():
    assert {name: round(tesla_sets()[name].attempts, 2) for name in THESIS_SETS} == THESIS_SETS


def test_moduli_come_by_weight_and_then_by_size():
    assert list(islice(search.moduli(22), 3)) == [16780289, 16801793, 16843777]
    assert (next(search.moduli(21)), next(search.moduli(23))) == (8404993, 33564673)


def test_with_no_options_it_finds_the_thesis_set(pqaccel):
    found = json.loads(pqaccel("params", "search", "--json").stdout)
    assert search.fields(tesla_sets()["ring-tesla-hw"]).items() <= found["proposed"].items()
    assert [row["sigma"] for row in found["sweep"] if row["usable"]] == list(range(1, 36))
    assert b"This is ring-tesla-hw" in pqaccel("params", "search").stdout


def test_finding_nothing_is_a_negative_verdict(pqaccel):
    assert b"No set needs" in pqaccel("params", "search", "--sigma", "90:110", status=1).stdout


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("serach", "search"),
        ("--sigma 3", "belongs to pqaccel params search"),
        ("search --sigma 0:9", "from 1 to 110"),
        ("search --sigma nan", "from 1 to 110"),
        ("search --mask-bits 24", "from 16 to 23"),
        ("search --modulus 16778241", "must be a prime"),
        ("search --name HW", "defined already"),
        ('search --name a"]', "letters, digits and hyphens"),
    ],
)
def test_bad_options_are_explained(pqaccel, line, cause):
    assert cause in pqaccel.refusal("params", *line.split())


def test_a_set_that_would_often_fail_to_sign_is_refused(defined_by):
    with pytest.raises(ValueError, match="attempts a signature"):
        defined_by(search.toml_block(search.derive(16780289, 36, 22, 19)))


@pytest.mark.parametrize(("mask_bits", "omega"), [(17, 11), (23, 24)])
def test_a_found_set_signs_and_its_kernels_compile(
    defined_by, monkeypatch, tmp_path, mask_bits, omega
):
    options = {"mask-bits": str(mask_bits), "omega": str(omega), "name": "found", "json": ""}
    sets = defined_by(json.loads(search_command.main(options)[1])["toml"])
    found, seed = sets["ring-tesla-found"], bytes(32)
    public_key, signature = ring_tesla.keygen(found, seed), ring_tesla.sign(found, seed, b"m", seed)
    assert (len(public_key), len(signature)) == (found.public_key_bytes, found.signature_bytes)
    assert ring_tesla.verify(found, public_key, b"m", signature)
    assert not ring_tesla.verify(found, public_key, b"n", signature)

    monkeypatch.setattr(tesla_cpp, "tesla_sets", lambda: sets)
    (tmp_path / "generated").mkdir()
    Path(tmp_path, "generated", "tesla_types.hpp").write_text(tesla_cpp.tesla_types())
    for top in ("keygen", "sign", "verify"):
        defines = (f"-DPQ_SET={found.type_name}", "-DPQ_KERNEL=top", "-DPQ_LANES=16")
        command = ["c++", "-std=c++14", "-fsyntax-only", f"-I{tmp_path}", f"-I{ROOT}", *defines]
        subprocess.run([*command, ROOT / f"kernels/scheme/tesla/{top}.cpp"], check=True)
