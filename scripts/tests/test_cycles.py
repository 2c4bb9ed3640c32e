"""Holds every design to its budget and its recorded figures, in timed C simulation."""

import json
from dataclasses import replace

import pytest
from program import BUILD

from pqaccel_dev.cycles import figures
from pqaccel_dev.cycles.__main__ import main
from pqaccel_dev.cycles.designs import designs
from pqaccel_dev.cycles.launch import launch
from pqaccel_dev.cycles.results import problems_with, result_of
from pqaccel_dev.platforms.card import load_card
from pqaccel_dev.platforms.projection import project

U55C = load_card("u55c")


@pytest.mark.parametrize("name", designs())
def test_a_design_keeps_its_budget_and_its_recorded_figures(name):
    design = designs()[name]
    run = launch(BUILD, design, design.count)
    assert problems_with(BUILD, design, run) == []
    counted = figures.Figure.of(result_of(BUILD, design, run, U55C))
    assert counted.agrees_with(figures.recorded()[name]), f"make cycles RECORD=1 DESIGNS={name}"


def test_every_top_has_a_design():
    sources = {kernel.source for kernel in U55C.kernels.values()}
    assert {design.kernel.source for design in designs().values()} == sources


def test_a_budget_catches_a_shallow_fifo():
    design = designs()["sha3"]
    (problem,) = problems_with(BUILD, design, launch(BUILD, design, 4, depths={"beats_in": 1}))
    assert "over the budget" in problem


def test_an_area_below_the_parts_is_caught():
    design = designs()["sha3"]
    terms = {**design.kernel.area_terms, "lut": (5000, 0)}
    hopeful = replace(design, kernel=replace(design.kernel, area_terms=terms))
    (problem,) = problems_with(BUILD, hopeful, launch(BUILD, design, design.count))
    assert "estimates 5,000 lut" in problem


def test_timing_that_follows_a_secret_is_caught():
    leaky = replace(designs()["knuth-yao-shuffle-6.16"], timing="fixed")
    run = launch(BUILD, leaky, leaky.count)
    assert problems_with(BUILD, leaky, run) == ["its timing depends on a secret"]


@pytest.mark.parametrize(
    ("lut", "cycles", "bytes_in", "expected"),
    [
        (80_000, 2400, 512, (9, 1_125_000, "LUT")),
        (120_000, 3000, 512, (6, 600_000, "LUT")),
        (48_000, 500, 3500, (15, 2_000_000, "PCIe in")),
        (5_000, 3100, 64, (31, 3_000_000, "ports")),
    ],
)
def test_a_projection_stops_at_what_runs_out_first(lut, cycles, bytes_in, expected):
    area = {"lut": lut, "ff": 0, "dsp": 0, "bram": 0, "uram": 0}
    found = project(U55C, area, cycles, bytes_in, 64)
    assert (found.units, round(found.per_second), found.bound) == expected


def test_the_command_prints_writes_and_draws(tmp_path, capsys):
    (tmp_path / "tests").symlink_to(BUILD / "tests")
    words = [f"--build={tmp_path}", "--built", "--designs=CDT-3.33, sha*"]
    assert main([*words, "--stages", "--timeline"]) == 0
    assert "Rates are projections" in capsys.readouterr().out
    rows = json.loads((tmp_path / "cycles/results.json").read_text())
    assert [row["design"] for row in rows] == ["cdt-3.33", "sha3"]
    assert {"cycles_per_item", "rtl_cycles_per_item", "lut", "area_origin"} <= rows[0].keys()
    assert (tmp_path / "cycles/sha3.png").read_bytes().startswith(b"\x89PNG")
    for wrong, message in (
        ("--designs=sha4", "no design 'sha4'"),
        ("--depths=beats_in", "DEPTHS must be like"),
        ("--depths=nothing=4", "no FIFO named 'nothing'"),
    ):
        assert main([*words, wrong]) == 2
        assert message in capsys.readouterr().err
