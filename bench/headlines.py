"""The README's table: a few rows, won or lost."""

import textwrap

from bench import record
from bench.results import Figure, Results
from bench.tables import UNIT_NAMES, amount, grouped, library_of, table, without_empty_columns

# Each row's title, and its batch. The standards have new keys, since no peer can prepare an ML-DSA
# key and we can.
HEADLINES = {
    "ml-kem-768/encaps/one-key@1": ("ML-KEM-768 encapsulation, a parsed key", "1"),
    "ml-kem-768/encaps/own-keys@1": ("ML-KEM-768 encapsulation, a new key each time", "1"),
    "ml-kem-768/encaps/own-keys@1024": ("", "1,024"),
    "ml-dsa-65/sign/own-keys@1": ("ML-DSA-65 signing, a new key each time", "1"),
    "ml-dsa-65/sign/own-keys@1024": ("", "1,024"),
    "ml-dsa-65/verify/own-keys@1": ("ML-DSA-65 verification, a new key each time", "1"),
    "ml-dsa-65/verify/own-keys@1024": ("", "1,024"),
    "batch-sign": ("`ring-tesla-ii` signing, against the much stronger Ed25519", "20,000"),
    "product/tfhe-ntt": ("Polynomial product, n 512", "256"),
    "sample/auto": ("Sampling at σ 3.33, against rounded normals", "20 million"),
    "file/encrypt/1": ("File encryption, against AES-256-GCM alone in the cache", "256 MB"),
}


def cell(figure: Figure | None) -> str:
    if figure is None:
        return ""
    score = figure.score()
    if score is None:
        return "skipped"
    return f"{amount(figure.quantity, figure.median())}, {amount('times', score.median)}"


def origin(run: Results, letter: str) -> str:
    start = f"Run {letter} was measured" if letter else "Measured"
    load = ", which other work kept busy" if run.was_busy() else ""
    return f"{start} on {run.processor} at {run.gigahertz:.1f} GHz{load}."


def report(runs: list[Results]) -> str:
    figures = [figure for figure in record.figures_of(runs) if figure.name in HEADLINES]
    rows = grouped(figures, lambda figure: figure.name)
    cells = [["Work", "Batch", "Fastest peer", *UNIT_NAMES.values(), "Run"]]
    for name in filter(rows.__contains__, HEADLINES):
        by_unit = {figure.unit: figure for figure in rows[name]}
        peers = dict.fromkeys(library_of(figure.fastest_peer() or "") for figure in rows[name])
        times = (cell(by_unit.get(unit)) for unit in UNIT_NAMES)
        cells.append([*HEADLINES[name], ", ".join(filter(None, peers)), *times, rows[name][0].run])
    caption = " ".join(
        origin(run, letter)
        for run, letter in zip(runs, record.letters(runs), strict=True)
        if any(figure.run == letter for figure in figures)
    )
    return f"{table(without_empty_columns(cells), padded=False)}\n\n{textwrap.fill(caption, 100)}\n"
