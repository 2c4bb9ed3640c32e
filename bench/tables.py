"""The results as Markdown tables, which also read well in a terminal."""

import re
import statistics
import textwrap
from collections.abc import Callable, Iterable

from bench import record
from bench.results import BenchError, Figure, Quantity, Results, Spread

UNIT_NAMES = {"avx512": "AVX-512", "avx2": "AVX2", "portable": "portable"}
BEGIN, END = "<!-- `make bench-docs` writes from here -->", "<!-- to here -->"

# The scale of each suffix, largest first.
SCALES: dict[Quantity, list[tuple[float, str]]] = {
    "seconds": [(1, " s"), (1e-3, " ms"), (1e-6, " µs"), (1e-9, " ns")],
    "seconds_per_byte": [(1e9, " GB/s")],
    "cycles": [(1, " cycles")],
    "per_second": [(1e6, " million/s"), (1, "/s")],
    "times": [(1, "×")],
    "share": [(0.01, "%")],
    "bytes": [(1e6, " MB")],
}


def digits(value: float) -> str:
    """Three significant ones."""
    return f"{float(f'{value:.3g}'):,.10g}"


def amount(quantity: Quantity, value: float, spread: Spread | None = None) -> str:
    ends = [] if spread is None or spread.least == spread.most else [spread.least, spread.most]
    if quantity == "seconds_per_byte":
        value, ends = 1 / value, [1 / end for end in reversed(ends)]
    scales = SCALES[quantity]
    scale, suffix = next((pair for pair in scales if abs(value) >= pair[0]), scales[-1])
    between = "–".join(digits(end / scale) for end in ends)
    return f"{digits(value / scale)}{suffix}" + (f" ({between})" if ends else "")


def ours_cell(figure: Figure, with_spread: bool) -> str:
    if not figure.ours:
        return "skipped"
    spread = Spread.of(figure.ours)
    return amount(figure.quantity, spread.median, spread if with_spread else None)


def library_of(label: str) -> str:
    return label.partition(" (")[0]


def peers_cell(figure: Figure) -> str:
    """Each library at its best, the fastest first."""
    best: dict[str, float] = {}
    for cost, label in sorted((statistics.median(v), k) for k, v in figure.peers.items()):
        best.setdefault(library_of(label), cost)
    return ", ".join(f"{name} {amount(figure.quantity, cost)}" for name, cost in best.items())


def ratio_cell(figure: Figure) -> str:
    score = figure.score()
    return amount("times", score.median, score) if score and figure.peers else ""


def bound_of(figure: Figure) -> str:
    assert figure.target is not None
    bound = amount("times" if figure.compared else figure.quantity, figure.target.bound)
    return f"{'≤' if figure.target.at_most else '≥'} {bound}"


def target_cell(figure: Figure) -> str:
    if figure.target is None:
        return ""
    verdict = "**missed**" if figure.verdict() == "missed" else figure.verdict()
    return f"{bound_of(figure)}: {verdict}"


def grouped(figures: Iterable[Figure], key: Callable[[Figure], str]) -> dict[str, list[Figure]]:
    groups: dict[str, list[Figure]] = {}
    for figure in figures:
        groups.setdefault(key(figure), []).append(figure)
    return groups


def without_empty_columns(cells: list[list[str]]) -> list[list[str]]:
    columns = [column for column in zip(*cells, strict=True) if any(column[1:])]
    return [list(line) for line in zip(*columns, strict=True)] or cells


def section_cells(figures: list[Figure]) -> list[list[str]]:
    """The header and the rows. A row's batch sizes follow one another, and share their peers."""
    units = list(grouped(figures, lambda figure: figure.unit))
    if not any(figure.peers or figure.target for figure in figures):
        cells = [["Work", *(UNIT_NAMES[unit] for unit in units), "Run"]]
        for row in grouped(figures, lambda figure: figure.name).values():
            by_unit = {figure.unit: ours_cell(figure, with_spread=True) for figure in row}
            cells.append([row[0].title, *(by_unit.get(unit, "") for unit in units), row[0].run])
        return without_empty_columns(cells)
    cells = [["Work", "Unit", "Batch", "Ours", "Peers", "Ratio", "Target", "Run"]]
    for row in grouped(figures, lambda figure: figure.name.partition("@")[0]).values():
        for sizes in grouped(row, lambda figure: figure.unit).values():
            for figure in sizes:
                is_first = figure is sizes[0]
                cells.append(
                    [
                        figure.title if figure is row[0] else "",
                        UNIT_NAMES[figure.unit] if len(units) > 1 and is_first else "",
                        f"{figure.batch:,}" if figure.batch else "",
                        ours_cell(figure, with_spread=not figure.peers),
                        peers_cell(figure) if is_first or figure.run != sizes[0].run else "",
                        ratio_cell(figure),
                        target_cell(figure),
                        figure.run,
                    ]
                )
    return without_empty_columns(cells)


def table(cells: list[list[str]], padded: bool) -> str:
    widths = [max(len(line[i]) for line in cells if i < len(line)) for i in range(len(cells[0]))]
    if not padded:
        widths = [0] * len(widths)
    lines = [cells[0], ["-" * max(3, width) for width in widths], *cells[1:]]
    return "\n".join(
        f"| {' | '.join(cell.ljust(width) for cell, width in zip(line, widths, strict=False))} |"
        for line in lines
    )


def tally(results: Results) -> str:
    verdicts = [figure.verdict() for figure in results.figures if figure.target]
    text = f"Targets met: {verdicts.count('met')} of {len(verdicts)}"
    if unjudged := verdicts.count("not judged"):
        text += f", with {unjudged} not judged"
    return text + "."


def summary(results: Results, letter: str = "") -> str:
    text = f"**Run {letter}.** " if letter else ""
    text += f"{results.processor}, {results.cores} cores at {results.gigahertz:.1f} GHz. "
    text += f"Commit {results.commit}, {results.rounds} rounds, {results.clock} time. "
    if results.was_busy():
        text += f"**Other work kept {results.busy_cores:.1f} cores busy**, so the times are "
        text += "long and unsteady, most of all in rows that need every core. "
    if results.versions:
        text += f"Peers: {', '.join(results.versions)}. "
    if absent := [UNIT_NAMES[u] for u in ("avx512", "avx2") if u not in results.units()]:
        text += f"Not run: {' and '.join(absent)}. "
    return textwrap.fill(text + tally(results), 100, break_on_hyphens=False)


def report(runs: list[Results], padded: bool) -> str:
    parts, figures = list(map(summary, runs, record.letters(runs))), record.figures_of(runs)
    for section, members in grouped(figures, lambda figure: figure.section).items():
        parts += [f"### {section}", table(section_cells(members), padded)]
    if reasons := dict.fromkeys(reason for f in figures for reason in f.missing):
        parts += ["### Skipped", "\n".join(f"- {' '.join(reason.split())}" for reason in reasons)]
    return "\n\n".join(parts) + "\n"


def with_block(page: str, text: str) -> str:
    """The page, with what stands between its two markers replaced."""
    block = re.search(f"{re.escape(BEGIN)}(.*){re.escape(END)}", page, re.DOTALL)
    if block is None:
        raise BenchError(f"the page lacks the lines {BEGIN} and {END}")
    return f"{page[: block.start(1)]}\n\n{text}\n{page[block.end(1) :]}"
