"""Records the latest measurements, and redraws the docs' table and plot from the record."""

import re
from pathlib import Path

from pqaccel.files import write_atomically
from pqaccel_dev.platforms import ROOT
from pqaccel_dev.rtl import records
from pqaccel_dev.rtl.designs import FlowError, designs
from pqaccel_dev.rtl.records import Row

PAGE = ROOT / "docs/hardware-figures.md"
PLOT = ROOT / "docs/hardware-figures.svg"
TABLE = re.compile(r"^\| Design \| Cycles \|.*\n(?:\|.*\n)*", re.MULTILINE)
SERIES = {"comba": "Product", "tesla-sign": "Signing attempt", "tesla-verify": "Verification"}


def markdown_table(ours: dict[str, Row], thesis: dict[str, Row]) -> str:
    lines = [
        "| Design | Cycles | LUT | FF | DSP | BRAM36 | Thesis cycles | Thesis LUT | Thesis DSP |",
        "|---" + "|--:" * 8 + "|",
    ]
    for name, row in ours.items():
        values = [row[figure] for figure in records.FIGURES]
        values += [thesis.get(name, {}).get(column, "") for column in ("cycles", "lut", "dsp")]
        label = f"`{name}`" + (" (composed)" if row["stage_cycles"] else "")
        cells = [f"{round(float(value), 2):,.10g}" if value else "" for value in values]
        lines.append(f"| {' | '.join([label, *cells])} |")
    return "\n".join(lines) + "\n"


def draw(ours: dict[str, Row], thesis: dict[str, Row], path: Path) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 4.5), layout="constrained")
    axes = figure.subplots()
    for index, (prefix, title) in enumerate(SERIES.items()):
        pattern = re.compile(rf"{prefix}-(\d+|wide)")
        sized = [name for name in filter(pattern.fullmatch, ours) if ours[name]["lut"]]
        points = [(float(ours[n]["lut"]), float(ours[n]["cycles_per_item"])) for n in sized]
        if points:
            axes.plot(*zip(*points, strict=True), "o-", color=f"C{index}", label=title)
        for name, point in zip(sized, points, strict=True):
            axes.annotate(
                ours[name]["lanes"], point, (5, 3), textcoords="offset points", fontsize=8
            )
        theirs = [
            (int(thesis[n]["lut"]), int(thesis[n]["cycles"]))
            for n in filter(pattern.fullmatch, thesis)
        ]
        axes.plot(*zip(*theirs, strict=True), "x--", color=f"C{index}", label=f"{title}, thesis")
    axes.set(
        xscale="log",
        yscale="log",
        xlabel="LUTs (ours: Yosys estimate, UltraScale+; thesis: routed, Spartan-6)",
        ylabel="Cycles per item",
        title="ring-tesla-ii, by number of multipliers",
    )
    axes.grid(alpha=0.3)
    axes.legend(fontsize=8)
    with matplotlib.rc_context({"svg.hashsalt": "pqaccel", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None})


def update(build: Path) -> None:
    merged = {**records.read_rows(records.MEASURED), **records.latest_rows(build)}
    ours = {name: merged[name] for name in designs() if name in merged}
    thesis = records.read_rows(records.THESIS)
    page, tables = TABLE.subn(markdown_table(ours, thesis), PAGE.read_text(encoding="utf-8"))
    if tables != 1:
        raise FlowError(f"{PAGE} must have one table that starts with | Design | Cycles |")
    draw(ours, thesis, PLOT)
    records.write_rows(records.MEASURED, ours.values())
    write_atomically(PAGE, page)
