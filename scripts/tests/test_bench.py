"""The benchmark's statistics, formats and driver, with stand-ins for the times and the peers."""

import json
import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest
from program import ROOT

sys.path.append(str(ROOT))

from bench import headlines, plot, record, tables
from bench.__main__ import main, write_docs
from bench.commands import check_and_remove_samples, json_share_of, write_rounded_normals
from bench.programs import has_ml_kem
from bench.results import BenchError, Figure, Results, Spread, Target
from bench.rounds import Row, Unavailable, measure

FIGURE = Figure(
    "kem/keygen",
    "Libraries",
    "KEM keygen",
    "avx2",
    "seconds",
    compared=True,
    target=Target(1.5),
    ours=[1e-6, 4e-6, 2e-6],
    peers={"slow": [1e-7, 9e-6, 9e-6], "fast (a)": [3e-6, 4e-6, 4e-6], "fast (b)": [5e-6] * 3},
)
LATENCY = Figure("verify", "Path", "Verify", "avx2", "seconds", False, Target(0.02, True), [0.03])
RESULTS = Results(
    "A processor",
    2,
    3.0,
    0,
    "abc",
    3,
    "wall",
    True,
    ["fast 1.0"],
    [FIGURE, LATENCY],
    ["kem/keygen", "verify"],
)
SIZES = [replace(FIGURE, name=f"kem/encaps@{size}", batch=size) for size in (1, 1024)]


def test_ratios_are_taken_within_rounds_against_the_peer_with_the_lowest_median():
    assert FIGURE.fastest_peer() == "fast (a)"
    assert FIGURE.score() == Spread(2, 1, pytest.approx(3))


@pytest.mark.parametrize(
    ("figure", "verdict"),
    [
        (FIGURE, "met"),
        (replace(FIGURE, target=Target(2.01)), "missed"),
        (replace(FIGURE, target=None), None),
        (replace(FIGURE, missing=["another was skipped"]), "not judged"),
        (replace(FIGURE, peers={}), "not judged"),
        (LATENCY, "missed"),
        (replace(LATENCY, ours=[0.01]), "met"),
        (replace(LATENCY, ours=[]), "not judged"),
    ],
)
def test_verdicts(figure, verdict):
    assert figure.verdict() == verdict


def test_sides_take_turns_in_alternating_order_and_units_share_a_peer():
    turns = []

    def probe(name):
        return lambda: turns.append(name) or len(turns)

    def absent(_):
        raise Unavailable("install it")

    peers = (lambda _: {"peer": probe("peer")}, absent)
    row = Row("r", "s", "t", "seconds", probe, peers, {"avx512": Target(0)}, most_rounds=2)
    wide, narrow = measure([row], ["avx512", "avx2"], rounds=5)
    assert turns == ["avx512", "avx2", "peer", "peer", "avx2", "avx512"]
    assert (wide.ours, narrow.ours) == ([1, 6], [2, 5])
    assert wide.peers == narrow.peers == {"peer": [3, 4]}
    assert (wide.missing, wide.verdict(), narrow.target) == (["install it"], "not judged", None)


def test_the_batch_sizes_of_a_row_share_each_turn_of_a_peer():
    turns = iter(range(1, 100))
    peers = (lambda _: {"peer": lambda: next(turns)},)
    rows = [Row(f"r@{n}", "s", "t", "seconds", lambda _: lambda: 1, peers, batch=n) for n in (1, 8)]
    figures = measure(rows, ["avx2"], rounds=2)
    assert [(f.batch, f.peers) for f in figures] == [(n, {"peer": [1, 2]}) for n in (1, 8)]


def test_json_keeps_every_round_and_gives_the_verdicts():
    text = RESULTS.to_json()
    assert Results.from_json(text) == RESULTS
    assert [figure["verdict"] for figure in json.loads(text)["figures"]] == ["met", "missed"]


@pytest.mark.parametrize(
    "text", ["", "[]", "{}", RESULTS.to_json().replace('"version": 2', '"version": 1')]
)
def test_other_json_is_refused(text):
    with pytest.raises(BenchError, match="pqaccel-bench version 2"):
        Results.from_json(text)


@pytest.mark.parametrize(
    ("quantity", "values", "text"),
    [
        ("seconds", [1.234e-6], "1.23 µs"),
        ("seconds", [9e-7, 1.5e-6, 2e-6], "1.5 µs (0.9–2)"),
        ("seconds", [7e-10], "0.7 ns"),
        ("seconds_per_byte", [2.5e-10, 5e-10, 1e-9], "2 GB/s (1–4)"),
        ("per_second", [12345], "12,300/s"),
        ("share", [0.114], "11.4%"),
    ],
)
def test_amounts(quantity, values, text):
    spread = Spread.of(values)
    assert tables.amount(quantity, spread.median, spread) == text


def test_the_report_shows_each_library_at_its_best_and_what_was_missed_or_never_ran():
    report = tables.report([RESULTS], padded=False)
    assert "| KEM keygen | 2 µs | fast 4 µs, slow 9 µs | 2× (1–3) | ≥ 1.5×: met |" in report
    assert "| Verify | 30 ms | ≤ 20 ms: **missed** |" in report
    assert "Not run: AVX-512. Targets met: 1 of 2." in " ".join(report.split())
    assert "busy" not in report
    assert "1.5" in tables.summary(replace(RESULTS, busy_cores=1.5))


def test_batch_sizes_follow_one_another_in_the_table_and_have_a_plot(tmp_path):
    runs = [replace(RESULTS, figures=SIZES)]
    assert tables.report(runs, padded=False).splitlines()[-2:] == [
        "| KEM keygen | 1 | 2 µs | fast 4 µs, slow 9 µs | 2× (1–3) | ≥ 1.5×: met |",
        "|  | 1,024 | 2 µs |  | 2× (1–3) | ≥ 1.5×: met |",
    ]
    assert plot.draw_batches(runs, tmp_path / "plot.svg")
    assert ">1,024<" in (tmp_path / "plot.svg").read_text()


def test_the_headlines_are_the_chosen_rows_won_or_lost_with_their_batches_and_no_targets():
    lost = replace(FIGURE, name="file/encrypt/1", peers={"fast": [1e-6] * 3})
    skipped = replace(FIGURE, name="batch-sign", peers={})
    report = headlines.report([replace(RESULTS, figures=[FIGURE, LATENCY, lost, skipped])])
    assert report.splitlines()[2:] == [
        f"| {headlines.HEADLINES['batch-sign'][0]} | 20,000 |  | skipped |",
        f"| {headlines.HEADLINES['file/encrypt/1'][0]} | 256 MB | fast | 2 µs, 0.5× |",
        "",
        "Measured on A processor at 3.0 GHz.",
    ]


def test_a_run_of_some_rows_replaces_those_and_the_rest_keep_their_machine(tmp_path):
    retired = replace(LATENCY, name="retired", title="Retired")
    old = record.updated([], replace(RESULTS, figures=[FIGURE, LATENCY, retired]))
    new = replace(RESULTS, processor="Another", figures=[replace(LATENCY, ours=[0.01])])
    path = tmp_path / "recorded.json"
    path.write_text(record.to_json(record.updated(old, new)))
    report = tables.report(record.load(path), padded=False)
    assert "**Run A.** Another" in report
    assert "**Run B.** A processor" in report
    assert report.index("| 2× (1–3) | ≥ 1.5×: met | B |") < report.index("≤ 20 ms: met | A |")
    assert "Retired" not in report
    assert len(record.updated(record.load(path), RESULTS)) == 1


def test_a_row_that_lacked_a_peer_does_not_replace_its_record():
    old = record.updated([], RESULTS)
    lacking = replace(RESULTS, figures=[replace(FIGURE, ours=[1], missing=["install it"])])
    assert [run.figures for run in record.updated(old, lacking)] == [old[0].figures]


def test_the_docs_show_the_record():
    runs = record.load(ROOT / "bench/recorded.json")
    assert headlines.report(runs) in (ROOT / "README.md").read_text()
    assert tables.report(runs, padded=False) in (ROOT / "docs/performance.md").read_text()


def test_the_pages_are_rewritten_between_their_markers_alone_and_both_or_neither(tmp_path):
    source = tmp_path / "results.json"
    source.write_text(RESULTS.to_json())
    blocks = {
        "README.md": headlines.report([RESULTS]),
        "docs/performance.md": tables.report([RESULTS], padded=False),
    }
    (tmp_path / "docs").mkdir()
    (tmp_path / "bench").mkdir()
    shutil.copy(ROOT / "README.md", tmp_path)
    (tmp_path / "docs/performance.md").write_text("no markers")
    with pytest.raises(BenchError, match="lacks"):
        write_docs(source, tmp_path)
    assert (tmp_path / "README.md").read_text() == (ROOT / "README.md").read_text()

    shutil.copy(ROOT / "docs/performance.md", tmp_path / "docs")
    write_docs(source, tmp_path)
    for name, block in blocks.items():
        before = (ROOT / name).read_text()
        head, tail = before.split(tables.BEGIN)[0], before.split(tables.END)[1]
        expected = f"{head}{tables.BEGIN}\n\n{block}\n{tables.END}{tail}"
        assert (tmp_path / name).read_text() == expected
    assert "against fast" in (tmp_path / "docs/performance.svg").read_text()


def test_there_is_no_plot_without_a_ratio(tmp_path):
    for draw in (plot.draw_ratios, plot.draw_batches):
        assert not draw([replace(RESULTS, figures=[LATENCY])], tmp_path / "plot.png")
    assert list(tmp_path.iterdir()) == []


def test_the_share_of_json_counts_its_four_stages_and_needs_them_all():
    times = {"command": 100, "read": 1, "parse": 2, "format": 3, "write": 4, "launch": 80}
    events = [{"ph": "X", "name": name, "tdur": time} for name, time in times.items()]
    assert json_share_of(json.dumps({"traceEvents": [{"ph": "M"}, *events]})) == 0.1
    with pytest.raises(BenchError, match="write"):
        json_share_of(json.dumps({"traceEvents": events[:4]}))


def test_samples_of_another_count_or_width_are_caught(tmp_path, monkeypatch):
    monkeypatch.setattr(np.random, "default_rng", lambda: np.random.Generator(np.random.PCG64(1)))
    path = tmp_path / "samples.npy"
    write_rounded_normals(path, 50_001, 3.33, 0)
    for count, sigma in ((50_000, 3.33), (50_001, 3.6)):
        with pytest.raises(BenchError):
            check_and_remove_samples(path, count, sigma)
    check_and_remove_samples(path, 50_001, 3.33)
    assert not path.exists()


def test_openssl_has_ml_kem_from_3_5():
    releases = ["3.0.19", "3.4.9", "3.5.0", "3.10.1", "4.0.1"]
    assert [has_ml_kem(f"OpenSSL {r}") for r in releases] == [False, False, True, True, True]


@pytest.fixture
def bench(tmp_path, monkeypatch):
    """The driver, on a machine with AVX2 and no tool to build a peer, where ours gives `reply`."""
    monkeypatch.setenv("PATH", str(tmp_path))
    worker = tmp_path / "bench/bin/ours"
    worker.parent.mkdir(parents=True)

    def run(reply, *words):
        worker.write_text(f"#!/bin/sh\necho avx2\nwhile read -r _; do echo {reply}; done\n")
        worker.chmod(0o755)
        return main(["--build", str(tmp_path), "--quick", *words])

    return run


def test_every_headline_is_a_row(bench, capsys):
    assert bench("1 1 1", "--list") == 0
    assert set(headlines.HEADLINES) <= set(capsys.readouterr().out.split())


def test_a_peer_that_cannot_be_had_is_named_and_no_target_is_claimed(bench, tmp_path, capsys):
    assert bench("1000 0.001 0.002", "--only", "kem-768/keygen@8|flint", "--clock", "cpu") == 0
    said = " ".join(capsys.readouterr().out.split())
    for words in ("install cargo", "install libflint-dev", "install libntl-dev", "met: 0 of 2"):
        assert words in said
    results = Results.from_json((tmp_path / "bench/partial.json").read_text())
    assert [(f.ours, f.verdict()) for f in results.figures] == [([2e-6] * 3, "not judged")] * 2
    assert not (tmp_path / "bench/results.json").exists()


@pytest.mark.parametrize(
    ("reply", "words", "message"),
    [
        ("error a result is wrong", ["--only", "lwe-256/keygen"], "keygen: a result is wrong"),
        ("1 1 1", ["--only", "nothing"], "no row's name matches"),
        ("1 1 1", ["--unit", "avx512"], "has no AVX-512"),
        ("1 1 1", ["--docs"], "unless it is QUICK"),
    ],
)
def test_a_run_that_cannot_go_on_says_why(bench, tmp_path, capsys, reply, words, message):
    assert bench(reply, *words) == 2
    assert message in capsys.readouterr().err
    assert not list((tmp_path / "bench").glob("*.json"))
