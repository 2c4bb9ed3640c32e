"""Lays out the table, with one line for the reports that agree on a design."""

from dataclasses import dataclass
from pathlib import Path

from pqaccel_dev.vitis.report.collect import Table
from pqaccel_dev.vitis.report.row import Row

FIGURES = ("II", "latency", "clock MHz", "slack ns", "LUT", "FF", "DSP", "BRAM")
ABSENT = "-"


def printable(text: object) -> str:
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(text))


@dataclass
class _Line:
    design: str
    kind: str
    folder: Path
    figures: list[str]
    files: list[str]
    failed: bool

    def absorb(self, other: "_Line") -> bool:
        """Takes in another report on the same design, unless the two differ on a figure."""
        pairs = list(zip(self.figures, other.figures, strict=True))
        same = (self.design, self.kind, self.folder) == (other.design, other.kind, other.folder)
        if not same or any(a != b and ABSENT not in (a, b) for a, b in pairs):
            return False
        self.figures = [b if a == ABSENT else a for a, b in pairs]
        self.files += other.files
        self.failed |= other.failed
        return True

    def cells(self) -> list[str]:
        reports = self.folder / " + ".join(self.files)
        cells = (self.design, self.kind, *self.figures, "FAIL" if self.failed else "ok", reports)
        return [printable(cell) for cell in cells]


def _line(path: Path, row: Row) -> _Line:
    clock = row.clock_mhz and f"{row.clock_mhz:.1f}"
    bram = row.bram and f"{row.bram} ({row.bram_kbit}K)"
    figures = (row.ii, row.latency, clock, row.slack_ns, row.lut, row.ff, row.dsp, bram)
    cells = [ABSENT if figure is None else str(figure) for figure in figures]
    return _Line(row.design, row.kind, path.parent, cells, [path.name], bool(row.faults))


def render(table: Table) -> str:
    merged: list[_Line] = []
    for line in (_line(path, row) for path, row in table):
        if not any(earlier.absorb(line) for earlier in merged):
            merged.append(line)
    grid = [["design", "figures", *FIGURES, "verdict", "reports"], *(x.cells() for x in merged)]
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    text = [
        "  ".join(
            cell.rjust(widths[i]) if 2 <= i < 2 + len(FIGURES) else cell.ljust(widths[i])
            for i, cell in enumerate(cells)
        ).rstrip()
        for cells in grid
    ]
    faults = [printable(f"{path}: {fault}") for path, row in table for fault in row.faults]
    return "\n".join(text + (["", *faults] if faults else []))
