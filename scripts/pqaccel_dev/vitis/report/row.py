"""A line of the table, and the text tables that every AMD tool prints."""

import re
from dataclasses import dataclass, field

UNKNOWN = "?"  # the report says that the figure depends on the data


@dataclass
class Row:
    """Figures keep the report's own digits. None is a figure that this kind of report lacks."""

    design: str
    kind: str
    ii: int | None = None  # the largest of any pipelined loop
    latency: str | None = None
    clock_mhz: float | None = None
    slack_ns: str | None = None
    lut: str | None = None
    ff: str | None = None
    dsp: str | None = None
    bram: str | None = None
    bram_kbit: int = 36
    faults: list[str] = field(default_factory=list)
    parts: set[str] = field(default_factory=set)  # modules that this row's figures include


def find(pattern: str, text: str, what: str) -> re.Match[str]:
    found = re.search(pattern, text, re.MULTILINE)
    if not found:
        raise ValueError(f"it has no {what}")
    return found


def table_after(heading: str, text: str, what: str) -> list[list[str]]:
    """The cells of the first ruled table from the heading on; one that is cut short is refused."""
    start = find(heading, text, what).start()
    lines = find(r"^ *\+-[-+]+\+ *\n(?: *[|+][^\n]*\n?)+", text[start:], what)[0].splitlines()
    lines = [line.strip() for line in lines if not re.match(r" *\+ \w.*:", line)]
    if lines[-1] != lines[0] or len(lines) < 5:
        raise ValueError(f"its {what} is cut short")
    starts = [i for i, mark in enumerate(lines[0][:-1]) if mark == "+"]
    return [_cells(line, starts) for line in lines if line.startswith("|")]


def _cells(line: str, starts: list[int]) -> list[str]:
    """A heading that spans several columns is repeated in each."""
    cells = line[1:-1].split("|")
    if len(cells) < len(starts):
        cells = [cells[line.count("|", 0, start + 1) - 1] for start in starts]
    return [cell.strip() for cell in cells]


def count(cell: str) -> str:
    """The number in "154 (3%)" or "7924 [ 0.67%]"; a dash is none."""
    return "0" if cell == "-" else find(r"^[\d.]+", cell, f"number in {cell!r}")[0]
