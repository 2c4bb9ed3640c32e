"""The open flow's own logic. None of this needs Bambu."""

import csv
import sys

import pytest

from pqaccel.toml import read_toml
from pqaccel_dev.platforms import ROOT
from pqaccel_dev.rtl import figures, records, tables
from pqaccel_dev.rtl.__main__ import main
from pqaccel_dev.rtl.designs import FlowError, designs, select
from pqaccel_dev.rtl.measure import Trial, judge, problem_with
from pqaccel_dev.rtl.tools import Toolchain, area_of, run

VERIFY = designs()["tesla-verify-8"]


def steady(count, secret):
    return Trial(True, (900 + 10 * count, 50 + 300 * count, 20 * count), (1, 2, 3))


def test_cycles_are_the_slowest_stages_without_its_start():
    result = judge(VERIFY, steady)
    assert (result["cycles_per_item"], result["composed"]) == (300, True)
    assert problem_with(VERIFY, result) is None


@pytest.mark.parametrize("bad", [(1, 0), (2, 0), (1, 1), (1, 2)])
def test_a_mismatch_in_any_trial_leaves_no_figure(bad):
    result = judge(VERIFY, lambda *case: Trial(case != bad, steady(*case).cycles, (1, 2, 3)))
    assert result["cycles_per_item"] is None
    assert "differs" in problem_with(VERIFY, result)


def test_a_secret_that_moves_a_port_but_not_the_total_is_caught():
    result = judge(VERIFY, lambda *case: Trial(True, steady(*case).cycles, (1, case[1], 3)))
    assert "secret" in problem_with(VERIFY, result)


def test_a_control_that_is_not_caught_fails():
    control = designs()["leaky-cdt"]
    result = judge(control, lambda count, *_: Trial(True, (count,), (1,)))
    assert "missed" in problem_with(control, result)


def test_area_counts_memory_luts_and_half_blocks():
    cells = {"LUT2": 3, "RAM32M16": 2, "FDRE": 5, "RAMB18E2": 3, "DSP48E2": 1, "CARRY8": 9}
    assert area_of(cells) == {"lut": 19, "ff": 5, "dsp": 1, "bram": 1.5}
    with pytest.raises(FlowError, match="URAM288"):
        area_of({"URAM288": 1})


def test_designs_are_picked_by_name():
    assert [design.name for design in select("Comba-8, cdt  comba-8")] == ["comba-8", "cdt"]
    with pytest.raises(FlowError, match="no design 'comba-3'.*comba-4"):
        select("comba-3")


def test_the_wide_designs_have_the_catalogs_lanes():
    catalog = read_toml(ROOT / "kernels/scheme/tesla/catalog.toml")
    for operation in ("sign", "verify"):
        assert (
            designs()[f"tesla-{operation}-wide"].lanes == catalog[f"{{set}}_{operation}"]["lanes"]
        )


def test_a_missing_tool_is_named(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["measure", f"--build={tmp_path}"]) == 2
    assert "bambu" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_tool_that_fails_or_hangs_is_reported(tmp_path):
    with pytest.raises(FlowError, match="failed:\nthe cause"):
        run([sys.executable, "-c", "raise SystemExit('the cause')"], tmp_path)
    with pytest.raises(FlowError, match="did not end"):
        run(["sleep", "60"], tmp_path, seconds=0.05)


def test_the_cache_keeps_only_finished_work_by_key(tmp_path):
    tools = Toolchain(tmp_path, tmp_path / "cache")

    def fail(folder):
        (folder / "half").touch()
        raise FlowError("stopped")

    with pytest.raises(FlowError):
        tools.cached("step", 1, "", fail)
    assert not list((tmp_path / "cache").iterdir())
    first = tools.cached("step", 1, "", lambda folder: (folder / "whole").touch())
    assert tools.cached("step", 1, "", fail) == first
    assert [path.name for path in first.iterdir()] == ["whole"]
    assert tools.cached("step", 2, "", lambda folder: None) != first


def write_result(build, **changes):
    result = {"design": "comba-8", "matches_model": True, "constant_time": True, "composed": False}
    records.write_results(build, [result | dict.fromkeys(records.FIGURES, 7) | changes])


def test_tables_prefer_the_last_run_and_say_where_each_row_is_from(tmp_path):
    write_result(tmp_path)
    products, signatures = (
        {row["design"]: row for row in csv.DictReader(path.read_text().splitlines())}
        for path in tables.write_tables(tmp_path)
    )
    assert (len(products), len(signatures)) == (8, 16)
    assert products["comba-8"]["cycles_per_item"] == "7"
    assert products["comba-8"]["thesis_cycles"] == "114688"
    assert "last make rtl" in products["comba-8"]["origin"]
    assert "measured.csv" in signatures["tesla-sign-8"]["origin"]
    assert signatures["tesla-sign-8-hw"]["composed"] == "true"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"matches_model": False}, "comba-8 has no figures.*differs from the model"),
        ({"constant_time": False}, "comba-8 has no figures.*depends on a secret"),
        ({"composed": True}, "is damaged"),
    ],
)
def test_a_failed_or_damaged_run_gives_no_figures(tmp_path, changes, cause):
    write_result(tmp_path, **changes)
    with pytest.raises(FlowError, match=cause):
        tables.write_tables(tmp_path)


def test_figures_are_not_recorded_if_the_page_has_lost_its_table(tmp_path, monkeypatch):
    page, measured = tmp_path / "page.md", tmp_path / "measured.csv"
    page.write_text("# Figures\n")
    measured.write_text(recorded := records.MEASURED.read_text())
    monkeypatch.setattr(figures, "PAGE", page)
    monkeypatch.setattr(figures, "PLOT", tmp_path / "plot.svg")
    monkeypatch.setattr(records, "MEASURED", measured)
    write_result(tmp_path)
    with pytest.raises(FlowError, match="must have one table"):
        figures.update(tmp_path)
    assert measured.read_text() == recorded


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[design.x", "new.toml"),
        ("[desing.x]", "neither stage nor design"),
        ('[design.x]\nlike = "y"', "design x .* needs 'y'"),
        ('[design.x]\nvectors = "x"\nitems = 1\nstages = ["z"]', "design x .* needs 'z'"),
    ],
)
def test_a_slip_in_a_file_of_designs_is_named(tmp_path, monkeypatch, text, cause):
    (tmp_path / "new.toml").write_text(text)
    monkeypatch.setattr("pqaccel_dev.rtl.designs.FOLDER", tmp_path)
    with pytest.raises(FlowError, match=cause):
        designs()


def test_the_docs_show_the_recorded_figures():
    ours, thesis = records.read_rows(records.MEASURED), records.read_rows(records.THESIS)
    assert figures.markdown_table(ours, thesis) in figures.PAGE.read_text()
