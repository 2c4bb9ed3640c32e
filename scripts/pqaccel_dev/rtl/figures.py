"""Records the measurements that still hold, and redraws the docs' tables and plot."""

import re
from collections.abc import Mapping
from pathlib import Path

from pqaccel.files import write_atomically
from pqaccel_dev.cycles.designs import designs
from pqaccel_dev.cycles.figures import recorded
from pqaccel_dev.cycles.results import area_of
from pqaccel_dev.platforms import ROOT
from pqaccel_dev.platforms.card import load_card
from pqaccel_dev.rtl import records
from pqaccel_dev.rtl.beside_cpu import headline_table, other_table
from pqaccel_dev.rtl.records import Record
from pqaccel_dev.rtl.rows import cells_of, markdown
from pqaccel_dev.rtl.tables import thesis_rows
from pqaccel_dev.rtl.tools import FlowError

PAGE = ROOT / "docs/hardware-figures.md"
README = ROOT / "README.md"
PLOT = ROOT / "docs/hardware-figures.svg"


def valid_records(build: Path) -> dict[str, Record]:
    return {name: x for name, design in designs().items() if (x := records.valid(build, design))}


def markdown_table(measured: Mapping[str, Record]) -> str:
    card, figures = load_card(), recorded()
    names = filter(figures.__contains__, designs())
    return markdown([cells_of(card, x, figures[x], measured.get(x))[0] for x in names])


def draw(measured: Mapping[str, Record], path: Path) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 5.5), layout="constrained")
    axes = figure.subplots()
    colours: dict[str, str] = {}
    figures = recorded()
    for name in filter(figures.__contains__, designs()):
        design = designs()[name]
        if design.scheme not in colours:
            colours[design.scheme] = f"C{len(colours)}"
            axes.plot([], [], "s", color=colours[design.scheme], label=design.scheme)
        area, origin = area_of(design, measured.get(name))
        point = (area["lut"], figures[name].cycles_per_item)
        fill = "none" if origin == "estimate" else "full"
        axes.plot(*point, "o", color=colours[design.scheme], fillstyle=fill)
    theirs = [(int(row["lut"]), int(row["cycles"])) for row in thesis_rows().values()]
    axes.plot(*zip(*theirs, strict=True), "x", color="black", label="Howe 2018, Spartan-6")
    axes.set(
        xscale="log",
        yscale="log",
        xlabel="LUTs (filled: Yosys for UltraScale+; hollow: an estimate)",
        ylabel="Cycles an item, in timed C simulation",
    )
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right upper", fontsize=8)
    with matplotlib.rc_context({"svg.hashsalt": "pqaccel", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None})


def redrawn(path: Path, measured: Mapping[str, Record]) -> str:
    text = path.read_text(encoding="utf-8")
    tables = [headline_table] if path == README else [markdown_table, other_table]
    for table in (draw_table(measured) for draw_table in tables):
        start = "|".join(table.split("|")[:3]) + "|"
        found = re.findall(rf"^{re.escape(start)}.*\n(?:\|.*\n)*", text, re.MULTILINE)
        if len(found) != 1:
            raise FlowError(f"{path} must have one table that starts with {start}")
        text = text.replace(found[0], table)
    return text


def update(build: Path) -> None:
    measured = valid_records(build)
    pages = {path: redrawn(path, measured) for path in (PAGE, README)}
    draw(measured, PLOT)
    records.write(records.MEASURED, measured.values())
    for path, text in pages.items():
        write_atomically(path, text)
