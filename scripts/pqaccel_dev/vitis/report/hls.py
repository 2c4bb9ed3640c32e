"""Vitis HLS: the synthesis summary, a module's report as text or XML, and co-simulation."""

import re
from xml.etree import ElementTree

from pqaccel_dev.vitis.report.row import UNKNOWN, Row, count, find, table_after

KIND = "HLS estimate"
ROUNDING_NS = 0.01  # the target and the uncertainty are each printed to two places


def _cycles(text: str) -> str:
    return text if text.isdigit() else UNKNOWN


def _set_area(row: Row, area: dict[str, str]) -> None:
    row.lut, row.ff, row.dsp = count(area["LUT"]), count(area["FF"]), count(area["DSP"])
    row.bram, row.bram_kbit = count(area.get("BRAM_18K") or area["BRAM"]), 18


def _set_clock(row: Row, target: float, estimate: float, uncertainty: float) -> None:
    row.clock_mhz = 1000 / estimate if estimate else None
    if estimate > target - uncertainty + ROUNDING_NS:
        row.faults.append(
            f"missed timing: an estimated {estimate} ns, for a target of {target} ns "
            f"less {uncertainty} ns of uncertainty"
        )


def read_summary(text: str) -> list[Row]:
    """csynth.rpt. Its columns move between releases, so they are found by name."""
    upper, lower, *body = table_after("Performance & Resource Estimates", text, "estimates table")
    names = [f"{a} {b}".strip() for a, b in zip(upper, lower, strict=True)]
    lines = [dict(zip(names, cells, strict=True)) for cells in body]
    top = lines[0]
    row = Row(find(r"Summary Report of '(.*)'", text, "title")[1], KIND)
    row.latency, row.slack_ns = _cycles(top["Latency (cycles)"]), top["Slack"]
    _set_area(row, top)
    for line in lines:
        name = line[names[0]].lstrip("+o ").rstrip("*")
        if line["Pipelined"].startswith("yes") and line["Interval"].isdigit():
            row.ii = max(row.ii or 0, int(line["Interval"]))
        # 2020.2 also marks a module that merely sits beside a loop with a missed II.
        if "II" in line["Issue Type"] and line["Interval"] != "1":
            row.faults.append(f"missed II: {name} has II {line['Interval']}")
    # 2020.2 prints slack with the opposite sign, and marks a slack of exactly zero.
    marked = any("Timing" in line["Issue Type"] and line["Slack"] != "0.00" for line in lines)
    negative = re.match(r"-\d", top["Slack"]) and not re.search(r"Version: +2020", text)
    if marked or negative:
        row.faults.append(f"missed timing: an estimated slack of {top['Slack']} ns")
    return [row]


def read_module_text(text: str) -> list[Row]:
    """MODULE_csynth.rpt, the only report that gives each loop's target II."""
    row = Row(find(r"HLS Report for '(.*)'", text, "title")[1], KIND)
    _, clock, *_ = table_after(r"^\+ Timing", text, "timing table")
    _set_clock(row, *(float(count(cell)) for cell in clock[1:4]))
    row.latency = _cycles(table_after(r"^\+ Latency", text, "latency table")[-1][1])
    if re.search(r"\* Instance: *\n *\+-", text.partition("== Utilization")[0]):
        row.parts = {cells[1] for cells in table_after(r"\* Instance:", text, "instances")[2:]}
    if re.search(r"\* Loop: *\n *\+-", text):
        _, names, *loops = table_after(r"\* Loop:", text, "loop table")
        for loop in (dict(zip(names, cells, strict=True)) for cells in loops):
            achieved, target = loop["achieved"], loop["target"]
            if achieved.isdigit():
                row.ii = max(row.ii or 0, int(achieved))
                if target.isdigit() and int(achieved) > int(target):
                    name = loop["Loop Name"].lstrip("-+* ")
                    row.faults.append(f"missed II: {name} has II {achieved}, for {target}")
    names, *lines = table_after("== Utilization Estimates", text, "utilization table")
    totals = {cells[0]: cells for cells in lines}["Total"]
    _set_area(row, dict(zip(names, totals, strict=True)))
    return [row]


def read_module_xml(text: str) -> list[Row]:
    if "<!DOCTYPE" in text:
        raise ValueError("it has a DOCTYPE, which Vitis never writes")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise ValueError(str(error)) from error

    def value(tag: str) -> str:
        found = root.findtext(f".//{tag}")
        if found is None:
            raise ValueError(f"it has no {tag}")
        return found.strip()

    row = Row(value("TopModelName"), KIND, latency=_cycles(value("Worst-caseLatency")))
    clock = ("TargetClockPeriod", "EstimatedClockPeriod", "ClockUncertainty")
    _set_clock(row, *(float(value(tag)) for tag in clock))
    _set_area(
        row, {item.tag: item.text or "" for item in root.iterfind("AreaEstimates/Resources/*")}
    )
    row.parts = {item.text or "" for item in root.iter("ModuleName")} - {row.design}

    # The XML gives no target. Where it does not judge a loop either, Vitis's default of 1 holds.
    issues = {item.tag: item.findtext("IssueType", "") for item in root.iterfind(".//*[IssueType]")}
    loops = {
        (item.tag, item.findtext("PipelineII", "")) for item in root.iterfind(".//*[PipelineII]")
    }
    for name, ii in sorted(loops):
        if ii.isdigit():
            row.ii = max(row.ii or 0, int(ii))
            if int(ii) > 1 and "II" in issues.get(name, "II"):
                row.faults.append(f"missed II: {name} has II {ii}")
    return [row]


def read_cosimulation(text: str) -> list[Row]:
    rows = []
    for language, status, *cycles in table_after("Simulation tool", text, "result table"):
        if language in ("VHDL", "Verilog") and status != "NA":
            row = Row(language, "co-simulation", latency=_cycles(cycles[2]))
            if status != "Pass":
                row.faults.append(f"co-simulation failed: its status is {status}")
            rows.append(row)
    return rows or [Row("-", "co-simulation", faults=["co-simulation never ran"])]
