"""`make report`, on real reports from public projects and on small ones written here."""

import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pqaccel_dev.platforms import ROOT
from pqaccel_dev.vitis.report.__main__ import main
from pqaccel_dev.vitis.report.collect import read_report

REAL = ROOT.parent / "shared/vectors/vitis-reports"
needs_real = pytest.mark.skipif(not REAL.is_dir(), reason=f"{REAL} is absent")

# Each report's last row: II, latency, MHz, slack, LUT, FF, DSP, BRAM, and the start of its fault.
ENCODER_AREA = "8755 2905 0 68"
EXPECTED = {
    "u50-2020.1/myproject_kernel.xclbin.info": "- - 300 - - - - -",
    "u55c-2023.2/csynth.rpt": "1 10475 - 0.00 16256 23859 0 154",
    "u55c-2023.2/csynth.xml": "1 10475 301 - 16248 23859 0 154",
    "u55c-2023.2/kernel_nlp_slr0_csynth.rpt": "- 10475 301 - 16248 23859 0 154",
    "u55c-2023.2/dr_timing_summary.rpt": "- - 177 -1.091 - - - - missed timing",
    "u55c-2023.2/full_util_routed.rpt": "- - - - 291892 380952 1226 241",
    "u55c-2023.2/kernel_util_routed.rpt": "- - - - 91061 129123 845 0",
    "u55c-2023.2/slr_util_routed.rpt": "- - - - 117012 165075 849 50",
    "z7020-2024.1/SpMV_cosim.rpt": "- 616 - - - - - -",
    "z7020-2024.1/csynth.rpt": "1 ? - 0.00 13462 11269 3 8",
    "zu3eg-2020.2/csynth.rpt": f"87 ? - 0.00 {ENCODER_AREA} missed II",
    "zu3eg-2020.2/csynth.xml": f"87 ? 205 - {ENCODER_AREA} missed II",
    "zu3eg-2020.2/hardware_encoding_csynth.rpt": f"87 ? 205 - {ENCODER_AREA} missed II",
    "zu3eg-2020.2/hardware_encoding_csynth.xml": f"87 ? 205 - {ENCODER_AREA} missed II",
    "zu3eg-2020.2/impl_1_full_util_routed.rpt": "- - - - 18830 20021 0 38",
    "zu3eg-2020.2/impl_1_kernel_util_routed.rpt": "- - - - 4377 3762 0 34",
    "zu3eg-2020.2/impl_1_u96v2_sbc_base_wrapper_timing_summary_routed.rpt": "- - 150 1.502 - - - -",
    "zu3eg-2020.2/kernel.xclbin.info": "- - - - - - - -",
    "zu3eg-2020.2/kernel.xclbin.link_summary": "- - - - - - - -",
    "zu3eg-2020.2/lzw_stream_cosim.rpt": "- ? - - - - - - co-simulation failed",
}
PASSING_TIMING = next(name for name in EXPECTED if "wrapper_timing" in name)

LATER_SUMMARY = """== Synthesis Summary Report of 'top'
+ Performance & Resource Estimates:
+-------+------+---------+----------+---------+-----+------+-------+----+---+----+
|Modules| Issue|         |          |    Latency    |      |       |    |   |    |
|& Loops| Type | Interval| Pipelined| (cycles)| (ns)| Slack|  BRAM | DSP| FF| LUT|
+-------+------+---------+----------+---------+-----+------+-------+----+---+----+
|+ top  |Timing|      143|        no|      142|  473| -0.11| 2 (1%)|   -| 60|  70|
| o mac |    II|        2|       yes|      140|  466|  2.43|      -|   -|  -|   -|
+-------+------+---------+----------+---------+-----+------+-------+----+---+----+
"""


def module_xml(name, ii=1, issue="-", estimate=2.4, inner=""):
    return f"""<profile><ReportVersion></ReportVersion><TopModelName>{name}</TopModelName>
    <TargetClockPeriod>3.33</TargetClockPeriod><ClockUncertainty>0.90</ClockUncertainty>
    <EstimatedClockPeriod>{estimate}</EstimatedClockPeriod>
    <Worst-caseLatency>99</Worst-caseLatency><ModuleName>{inner}</ModuleName>
    <mac><PipelineII>{ii}</PipelineII></mac><mac><IssueType>{issue}</IssueType></mac>
    <AreaEstimates><Resources><LUT>11</LUT><FF>22</FF><DSP>3</DSP><BRAM_18K>4</BRAM_18K>
    </Resources></AreaEstimates></profile>"""


def summary(row):
    clock = row.clock_mhz and round(row.clock_mhz)
    figures = (row.ii, row.latency, clock, row.slack_ns, row.lut, row.ff, row.dsp, row.bram)
    faults = (fault.split(":")[0] for fault in row.faults)
    return " ".join([*("-" if x is None else str(x) for x in figures), *faults])


@needs_real
def test_every_real_report_is_in_the_table(capsys):
    present = {str(p.relative_to(REAL)) for p in REAL.glob("*/*") if p.name != "LICENSE.txt"}
    assert main([str(REAL)]) == 1
    table = capsys.readouterr().out.split("\n\n")[0]
    listed = re.findall(r"(\S+)/(.*)", table)
    named = {f"{folder}/{name}" for folder, names in listed for name in names.split(" + ")}
    assert named == present == set(EXPECTED)
    assert re.search(r"177\.4 +-1\.091 +291892 +380952 +1226 +241 \(36K\) +FAIL", table)


@needs_real
@pytest.mark.parametrize("name", EXPECTED)
def test_the_figures_of_a_real_report(name, tmp_path):
    rows = read_report(REAL / name)
    assert summary(rows[-1]) == EXPECTED[name]
    resaved = tmp_path / "renamed.rpt"
    for encoding in ("utf-8-sig", "utf-16"):
        resaved.write_text((REAL / name).read_text(), encoding=encoding, newline="\r\n")
        assert read_report(resaved) == rows


@needs_real
@pytest.mark.parametrize(
    ("name", "old", "new", "fault"),
    [
        (
            "u55c-2023.2/csynth.rpt",
            "-|  0.00|    10475",
            "Timing| -0.12|    10475",
            "missed timing",
        ),
        ("u55c-2023.2/kernel_nlp_slr0_csynth.rpt", "3.318 ns", "3.400 ns", "missed timing"),
        (PASSING_TIMING, "57802        0.010", "57802       -0.010", "worst hold slack is -0.010"),
        ("zu3eg-2020.2/kernel.xclbin.link_summary", "CS_PASSED", "CS_FAILED", "link failed"),
        (
            "u50-2020.1/myproject_kernel.xclbin.info",
            "Memory Configuration",
            "   Requested Freq: 300 MHz\n   Achieved Freq:  241.5 MHz\n",
            "runs at 241.5 MHz",
        ),
    ],
)
def test_a_passing_report_fails_once_altered(tmp_path, capsys, name, old, new, fault):
    assert main([str(REAL / name)]) == 0
    (tmp_path / "a.rpt").write_text((REAL / name).read_text().replace(old, new, 1))
    assert main([str(tmp_path)]) == 1
    assert fault in capsys.readouterr().out


@needs_real
def test_a_report_from_before_routing_is_left_out(tmp_path):
    early = tmp_path / "kernel_util_placed.rpt"
    early.write_bytes((REAL / "u55c-2023.2/kernel_util_routed.rpt").read_bytes())
    assert read_report(early) == []


@needs_real
def test_an_ii_that_was_asked_for_is_no_fault(tmp_path):
    text = (REAL / "zu3eg-2020.2/hardware_encoding_csynth.rpt").read_text()
    (tmp_path / "a.rpt").write_text(text.replace("87|          1|", "87|         87|"))
    assert main([str(tmp_path)]) == 0


@needs_real
@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.sampled_from([name for name in EXPECTED if EXPECTED[name][-1].isalpha()]), st.data())
def test_cutting_a_failing_report_never_makes_it_pass(tmp_path, name, data):
    whole = (REAL / name).read_bytes()
    path = tmp_path / name.split("/")[1]
    path.write_bytes(whole[: data.draw(st.integers(0, min(len(whole), 30_000)))])
    assert main([str(path)]) != 0


@pytest.mark.parametrize(
    ("changes", "status"),
    [({}, 0), ({"ii": 2}, 0), ({"ii": 2, "issue": "II Violation"}, 1), ({"estimate": 2.5}, 1)],
)
def test_the_exit_status(tmp_path, changes, status):
    (tmp_path / "top_csynth.xml").write_text(module_xml("top", **changes))
    assert main([str(tmp_path)]) == status


def test_a_summary_in_the_layout_of_later_releases(tmp_path):
    (tmp_path / "csynth.rpt").write_text(LATER_SUMMARY)
    (row,) = read_report(tmp_path / "csynth.rpt")
    assert summary(row) == "2 142 - -0.11 70 60 0 2 missed II missed timing"


def test_copies_and_sound_inner_modules_are_left_out(tmp_path, capsys):
    def designs():
        main([str(tmp_path)])
        table = capsys.readouterr().out.split("\n\n")[0]
        return sorted(line.split()[0] for line in table.splitlines()[1:])

    for name in ("csynth.xml", "top_csynth.xml"):
        (tmp_path / name).write_text(module_xml("top", inner="stage"))
    (tmp_path / "stage_csynth.xml").write_text(module_xml("stage"))
    assert designs() == ["top"]
    (tmp_path / "stage_csynth.xml").write_text(module_xml("stage", ii=3, issue="II Violation"))
    assert designs() == ["stage", "top"]


@pytest.mark.parametrize("text", ["", "<html>Not found</html>", module_xml("top")[:200]])
def test_a_damaged_report_is_named_and_the_rest_are_shown(tmp_path, capsys, text):
    (tmp_path / "good_csynth.xml").write_text(module_xml("good"))
    (tmp_path / "bad_csynth.xml").write_text(text)
    assert main([str(tmp_path)]) == 2
    printed = capsys.readouterr()
    assert "good_csynth.xml" in printed.out
    assert "bad_csynth.xml" in printed.err


def test_no_reports_is_no_pass(tmp_path, capsys):
    (tmp_path / "other.rpt").write_text("something else")
    assert main([str(tmp_path)]) == main([str(tmp_path / "absent")]) == 2
    assert "holds no" in capsys.readouterr().err


def test_a_file_name_cannot_steer_the_terminal(tmp_path, capsys):
    (tmp_path / "\x1b[2J\n.xml").write_text(module_xml("top"))
    assert main([str(tmp_path)]) == 0
    assert "\\x1b[2J\\n.xml" in capsys.readouterr().out
