"""Two pictures: each ratio with its spread and its target, and time against batch size."""

import statistics
from pathlib import Path

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Picture
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from bench import record
from bench.results import Figure, Results
from bench.tables import UNIT_NAMES, digits, grouped, library_of

COLOURS = {"avx512": "#1f5fa8", "avx2": "#2a9d8f", "portable": "#777777"}
INK, MISSED = "#222222", "#c8321e"
STYLE = {"font.size": 9, "svg.hashsalt": "pqaccel", "svg.fonttype": "none"}


def draw_row(axes: Axes, place: int, row: list[Figure]) -> None:
    for index, figure in enumerate(row):
        y = place + 0.4 * (index - (len(row) - 1) / 2)
        if (score := figure.score()) is None:
            continue
        colour, verdict = COLOURS[figure.unit], figure.verdict()
        axes.plot([score.least, score.most], [y, y], color=colour, linewidth=1.5)
        axes.plot(score.median, y, "o", color=colour, markersize=5)
        if figure.target:
            axes.plot(figure.target.bound, y, "|", color=INK, markersize=10, markeredgewidth=1.6)
        axes.annotate(
            f"{digits(score.median)}×" + ("" if verdict in ("met", None) else f" {verdict}"),
            (1.01, y),
            xycoords=("axes fraction", "data"),
            va="center",
            fontsize=8,
            color=MISSED if verdict == "missed" else colour,
        )


def label(row: list[Figure]) -> str:
    peers = dict.fromkeys(library_of(peer) for f in row if (peer := f.fastest_peer()))
    return f"{row[0].title.replace('`', '')}\nagainst {' or '.join(peers)}"


def title(runs: list[Results], shown: list[Figure]) -> str:
    letters = {figure.run for figure in shown}
    used = zip(runs, record.letters(runs), strict=True)
    processors = dict.fromkeys(run.processor for run, letter in used if letter in letters)
    return "pqaccel on one core of " + "\nor of ".join(processors)


def save(picture: Picture, path: Path) -> None:
    picture.savefig(path, dpi=130, metadata={"Date": None, "Creator": None})


def draw_ratios(runs: list[Results], path: Path) -> bool:
    """False if no row has both a peer and a target. Those with batch sizes are left out."""
    shown = [f for f in record.figures_of(runs) if f.peers and f.target and not f.batch]
    sections = {
        section: list(grouped(figures, lambda figure: figure.name).values())
        for section, figures in grouped(shown, lambda figure: figure.section).items()
    }
    if not sections:
        return False
    heights = [len(rows) for rows in sections.values()]
    with style.context(STYLE):
        picture = Picture(figsize=(9, 1.9 + 0.42 * sum(heights)), layout="constrained")
        panels = picture.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)
        for axes, (section, rows) in zip(panels[:, 0], sections.items(), strict=True):
            for place, row in enumerate(rows):
                if place % 2 == 0:
                    axes.axhspan(place - 0.5, place + 0.5, color="#f3f3f3", linewidth=0, zorder=0)
                draw_row(axes, place, row)
            axes.axvline(1, color="#999999", linewidth=1, zorder=1)
            axes.set(xscale="log", ylim=(len(rows) - 0.5, -0.5))
            axes.set_title(section, loc="left", fontweight="bold", fontsize=10)
            axes.set_yticks(range(len(rows)), map(label, rows), parse_math=False)
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}×"))
            axes.xaxis.set_minor_formatter(NullFormatter())
            axes.tick_params(labelbottom=True, left=False)
            axes.grid(axis="x", color="#e2e2e2")
            axes.spines[["top", "right", "left"]].set_visible(False)
        axes.set_xlabel("The peer's time over ours: the median and range of the rounds")
        keys = [
            Line2D([], [], color=COLOURS[unit], marker="o", label=UNIT_NAMES[unit])
            for unit in grouped(shown, lambda figure: figure.unit)
        ]
        keys.append(Line2D([], [], color=INK, marker="|", markersize=10, ls="", label="target"))
        picture.legend(handles=keys, loc="outside lower center", ncols=len(keys), frameon=False)
        picture.suptitle(title(runs, shown), parse_math=False)
        save(picture, path)
    return True


def draw_work(axes: Axes, figures: list[Figure]) -> None:
    highest = 0.0
    for unit, sizes in grouped(figures, lambda figure: figure.unit).items():
        batches, times = [f.batch or 0 for f in sizes], [f.median() * 1e6 for f in sizes]
        axes.plot(batches, times, "o-", color=COLOURS[unit], markersize=4)
        if peer := sizes[0].fastest_peer():
            times.append(statistics.median(sizes[0].peers[peer]) * 1e6)
            axes.axhline(times[-1], color=COLOURS[unit], linestyle="--", linewidth=1)
        highest = max(highest, *times)
    ticks = sorted({figure.batch or 0 for figure in figures})
    axes.set(xscale="log", ylim=(0, 1.1 * highest))
    axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    axes.minorticks_off()
    axes.set_title(label(figures).replace(", ", ",\n", 1), fontsize=8.5, parse_math=False)
    axes.grid(axis="y", color="#e2e2e2")
    axes.spines[["top", "right"]].set_visible(False)


def draw_batches(runs: list[Results], path: Path) -> bool:
    """A panel for each work, in a line for each scheme. False if no row has a batch size."""
    shown = [figure for figure in record.figures_of(runs) if figure.batch and figure.ours]
    schemes = [
        list(grouped(figures, lambda figure: figure.name.partition("@")[0]).values())
        for figures in grouped(shown, lambda figure: figure.name.partition("/")[0]).values()
    ]
    if not schemes:
        return False
    with style.context(STYLE):
        picture = Picture(figsize=(11, 1 + 2.7 * len(schemes)), layout="constrained")
        panels = picture.subplots(len(schemes), max(map(len, schemes)), squeeze=False)
        for line, works in zip(panels, schemes, strict=True):
            for axes, figures in zip(line, works, strict=False):
                draw_work(axes, figures)
            for axes in line[len(works) :]:
                axes.set_visible(False)
            line[0].set_ylabel("µs for one item")
        for axes in panels[-1]:
            axes.set_xlabel("Items in a call")
        keys = [
            Line2D([], [], color=COLOURS[unit], marker="o", label=UNIT_NAMES[unit])
            for unit in grouped(shown, lambda figure: figure.unit)
        ]
        keys.append(Line2D([], [], color=INK, ls="--", label="the fastest peer, an item a call"))
        picture.legend(handles=keys, loc="outside lower center", ncols=len(keys), frameon=False)
        picture.suptitle(title(runs, shown), parse_math=False)
        save(picture, path)
    return True
