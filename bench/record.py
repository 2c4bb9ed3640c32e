"""The figures that the docs show: for each row, those of the last run that measured it."""

import json
from dataclasses import replace
from pathlib import Path
from string import ascii_uppercase

from bench.results import Figure, Results


def load(path: Path) -> list[Results]:
    if not path.exists():
        return []
    return [Results.from_document(run) for run in json.loads(path.read_text(encoding="utf-8"))]


def to_json(runs: list[Results]) -> str:
    """A figure to a line, so that a change shows which rows were measured again."""
    texts = []
    for run in runs:
        head = json.dumps({**run.to_document(), "figures": None}, ensure_ascii=False)
        lines = (json.dumps(figure.stored(), ensure_ascii=False) for figure in run.figures)
        figures = ",\n".join(lines)
        texts.append(head.replace('"figures": null', f'"figures": [\n{figures}\n]'))
    return "[\n" + ",\n".join(texts) + "\n]\n"


def updated(runs: list[Results], new: Results) -> list[Results]:
    """The newest run is first. A row that `new` skipped keeps its figures; a retired one goes."""
    recorded = {figure.name for run in runs for figure in run.figures}
    skipped = {figure.name for figure in new.figures if figure.missing} & recorded
    figures = [figure.condensed() for figure in new.figures if figure.name not in skipped]
    kept = set(new.rows) - {figure.name for figure in figures}
    older = [replace(run, figures=[f for f in run.figures if f.name in kept]) for run in runs]
    left = [run for run in (replace(new, figures=figures), *older) if run.figures]
    return [replace(run, rows=[] if place else new.rows) for place, run in enumerate(left)]


def letters(runs: list[Results]) -> list[str]:
    """A lone run needs none."""
    return [""] if len(runs) == 1 else list(ascii_uppercase[: len(runs)])


def figures_of(runs: list[Results]) -> list[Figure]:
    """In the order of the rows, each with its run's letter."""
    order = {name: place for place, name in enumerate(runs[0].rows)}
    figures = [
        replace(figure, run=letter)
        for run, letter in zip(runs, letters(runs), strict=True)
        for figure in run.figures
    ]
    return sorted(figures, key=lambda figure: order.get(figure.name, len(order)))
