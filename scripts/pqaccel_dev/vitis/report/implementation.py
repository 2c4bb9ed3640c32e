"""Vivado's timing and utilization after routing, and what v++ says of the linked image."""

import re

from pqaccel_dev.vitis.report.row import Row, count, find, table_after

KIND = "routed"
NUMBER = r"-?\d+\.\d+"


def _design(text: str) -> str:
    return find(r"^\| Design +: (\S+)", text, "design name")[1]


def _is_in_state(text: str, states: str) -> bool:
    return bool(re.search(rf"^\| Design State *: ({states})", text, re.MULTILINE))


def _section(title: str, text: str) -> str:
    return find(rf"^\| {title}\n\| -+\n-+\n((?:(?!-{{20}}).*\n)*)", text, title)[1]


def _clock_reached(text: str) -> float | None:
    """Of the clock that fails worst, else the kernels', else the one with the least slack."""
    periods = dict(re.findall(rf"(\S+) +\{{.*\}} +({NUMBER})", _section("Clock Summary", text)))
    pattern = rf"^ *(\S+) +({NUMBER}) +{NUMBER} +\d+ +\d+ +{NUMBER}"
    slacks = re.findall(pattern, _section("Intra Clock Table", text), re.MULTILINE)
    ranked = [
        (min(float(slack), 0), "kernel_00" not in name, float(slack), name)
        for name, slack in slacks
    ]
    if not ranked:
        return None
    shortfall, _, _, name = min(ranked)
    return 1000 / (float(periods[name]) - shortfall)


def read_timing(text: str) -> list[Row]:
    if _is_in_state(text, "Synthesized|Optimized|.*Placed|Physopt postPlace"):
        return []
    summary = _section("Design Timing Summary", text)
    figures = find(rf"^ *{NUMBER} .*", summary, "worst slack")[0].split()
    row = Row(_design(text), KIND, slack_ns=figures[0], clock_mhz=_clock_reached(text))
    for check, slack in (("setup", figures[0]), ("hold", figures[4]), ("pulse width", figures[8])):
        if slack.startswith("-"):
            row.faults.append(f"missed timing: the worst {check} slack is {slack} ns")
    if not row.faults and "constraints are not met" in summary:
        row.faults.append("missed timing: Vivado says that the constraints are not met")
    return [row]


def read_utilization(text: str) -> list[Row]:
    """The whole device, or each SLR where the report has only that."""
    if _is_in_state(text, "Synthesized|Optimized|.*Placed"):
        return []
    sites = ("(?:CLB|Slice) LUTs", "(?:CLB|Slice) Registers", "DSPs", "Block RAM Tile")
    lines = [find(rf"^\| {site}\*? +\|(.*)\|$", text, site)[1].split("|") for site in sites]
    columns = find(r"^\| +Site Type +\|(.*)\|$", text, "table")[1].split("|")
    slrs = [name.strip() for name in columns if re.fullmatch(r" *SLR\d+ *", name)]
    rows = []
    for index, name in enumerate(slrs or [_design(text)]):
        lut, ff, dsp, bram = (count(cells[index].strip()) for cells in lines)
        rows.append(Row(name, KIND, lut=lut, ff=ff, dsp=dsp, bram=bram))
    return rows


def read_kernel_utilization(text: str) -> list[Row]:
    """One row for the platform and one per compute unit."""
    if _is_in_state(text, "Synthesized|Optimized"):
        return []
    names, *lines = table_after(r"^1\. System Utilization\n-", text, "utilization table")
    units = set(re.findall(r"^\| {4}(\w+) +\|", text, re.MULTILINE))
    rows = []
    for line in (dict(zip(names, cells, strict=True)) for cells in lines):
        if line["Name"] in units | {"Platform"}:
            lut, ff, dsp, bram = (count(line[name]) for name in ("LUT", "REG", "DSP", "BRAM"))
            rows.append(Row(line["Name"], KIND, lut=lut, ff=ff, dsp=dsp, bram=bram))
    return rows


def read_xclbin_info(text: str) -> list[Row]:
    """The clock that the card will run at: v++ lowers it when timing is missed."""
    row = Row(find(r"^ +Kernels: +(.*\S)", text, "kernel list")[1], "xclbin")
    if "," in row.design:
        row.design = f"{row.design.count(',') + 1} kernels"
    find(r"^(Scalable )?Clocks$", text, "clock list")
    if scaled := re.search(r"Type: +DATA\n +Frequency: +([\d.]+) MHz", text):
        row.clock_mhz = float(scaled[1])
    pattern = r"Requested Freq: +([\d.]+) MHz\n +Achieved Freq: +([\d.]+) MHz"
    for requested, achieved in re.findall(pattern, text):
        if 0 < float(achieved) < float(requested) - 1:
            row.faults.append(f"missed timing: a clock of {requested} MHz runs at {achieved} MHz")
    return [row]


def read_link_summary(text: str) -> list[Row]:
    states = dict(re.findall(r'"cmdId": "([^"]*)",\s*"state": "CS_(\w+)"', text))
    row = Row(find(r'"thisFile": "(?:.*/)?(.*)\.link_summary"', text, "file name")[1], "link")
    if set(states.values()) != {"PASSED"}:
        row.faults.append(
            "the link failed" if "FAILED" in states.values() else "the link never ended"
        )
    return [row]
