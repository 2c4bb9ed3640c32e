"""The cycles and projections that the command reports."""

import json
from pathlib import Path

import pytest
from program import BUILD, CPU, EMULATED, SEED

from pqaccel_dev.cycles import figures
from pqaccel_dev.cycles.designs import designs
from pqaccel_dev.cycles.results import area_of, projection_of
from pqaccel_dev.platforms.card import load_card
from pqaccel_dev.rtl import records


def test_a_trace_gives_the_cycles_that_are_recorded(signer):
    signed = signer.batch("sign", [{"message": "00"}], "--key", "k.key", "--seed", SEED, *CPU)
    signer.batch("verify", signed, "--key", "k.pub", *EMULATED, "--trace", "t.json")
    events = json.loads(Path("t.json").read_text())["traceEvents"]
    cycles = [event["args"]["cycles"] for event in events if event["name"] == "kernel"]
    assert cycles[-1] == pytest.approx(figures.recorded()["ring-tesla-ii-verify-1"].latency, 0.1)


def test_cores_agrees_with_make_cycles(pqaccel):
    rows = {row["design"]: row for row in json.loads(pqaccel("cores", "--json").stdout)}
    assert rows.keys() <= figures.recorded().keys() - {"ml-dsa-65-sign-1-attempts"}
    for name in ("ml-kem-768-encaps-k", "ml-dsa-65-sign-1", "cdt-3.33"):
        figure, design = figures.recorded()[name], designs()[name]
        area, origin = area_of(design, records.valid(BUILD, design))
        item = (figure.cycles_per_item, figure.bytes_in, figure.bytes_out)
        rate = projection_of(load_card(), area, origin, *item).per_second
        assert (rows[name]["lut"], rows[name]["area_origin"]) == (round(area["lut"]), origin)
        assert rows[name]["u55c_per_second"] == pytest.approx(rate, abs=1)


def test_cores_keeps_to_a_budget(pqaccel):
    every = json.loads(pqaccel("cores", "--json").stdout)
    small = json.loads(pqaccel("cores", "--json", "--lut", "30K").stdout)
    assert small == [row for row in every if row["lut"] <= 30000] != []
    assert b"smallest" in pqaccel("cores", "--lut", 5).stdout
    for bad in ("k", "0", "0k", "many"):
        assert "--lut" in pqaccel.refusal("cores", "--lut", bad)


def test_bench_covers_every_scheme_and_sampler(pqaccel):
    report = json.loads(pqaccel("bench", "--json", *CPU).stdout)
    schemes = {row["scheme"] for row in json.loads(pqaccel("params", "--json").stdout)}
    assert {row["scheme"] for row in report["measured"]} > schemes | {"cdt", "falcon", "g-lattice"}
    assert all(row["per_second"] > 0 for row in report["measured"])
    projected = {row["design"] for row in report["projected"]}
    assert projected > {"ml-dsa-65-sign-k", "ml-kem-512-keygen", "lwe-256-keygen", "cdt-3.33"}
    assert "did you mean" in pqaccel.refusal("bench", "--scheme", "ml-kem-786")
