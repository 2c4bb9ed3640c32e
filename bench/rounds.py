"""Takes every row's sides in turn, round after round, so that a busy moment slows them alike."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from bench.results import Figure, Quantity, Target

Probe = Callable[[], float]


class Unavailable(Exception):
    """A side cannot run here, and the message says what to install."""


@dataclass(frozen=True)
class Row:
    """Each side is a function from a vector unit to what runs. It may build or start a program."""

    name: str
    section: str
    title: str
    quantity: Quantity
    ours: Callable[[str], Probe]
    # A peer gives a probe for each of its builds or methods, by a label such as "NTL (twisted)".
    peers: tuple[Callable[[str], Mapping[str, Probe]], ...] = ()
    target: Target | Mapping[str, Target] | None = None  # or one for each unit
    each_unit: bool = True  # or the widest alone
    most_rounds: int = sys.maxsize
    batch: int | None = None  # then the name ends in "@" and that


@dataclass
class Contest:
    """A row, or its batch sizes, ready to run. A peer that is shared runs once a round."""

    most_rounds: int
    ours: list[tuple[Figure, Probe]] = field(default_factory=list)
    peers: dict[str, Probe] = field(default_factory=dict)

    def run_round(self, backwards: bool) -> None:
        turns = [(probe, [figure.ours]) for figure, probe in self.ours]
        for label, probe in self.peers.items():
            turns.append((probe, [f.peers[label] for f, _ in self.ours if label in f.peers]))
        for probe, series in reversed(turns) if backwards else turns:
            value = probe()
            for values in series:
                values.append(value)


def prepare(row: Row, units: list[str], contest: Contest) -> list[Figure]:
    figures = []
    for unit in units if row.each_unit else units[:1]:
        target = row.target.get(unit) if isinstance(row.target, Mapping) else row.target
        figure = Figure(
            row.name,
            row.section,
            row.title,
            unit,
            row.quantity,
            bool(row.peers),
            target,
            batch=row.batch,
        )
        figures.append(figure)
        try:
            contest.ours.append((figure, row.ours(unit)))
        except Unavailable as reason:
            figure.missing.append(str(reason))
            continue
        for peer in row.peers:
            try:
                probes = peer(unit)
            except Unavailable as reason:
                figure.missing.append(str(reason))
                continue
            contest.peers.update(probes)
            figure.peers.update({label: [] for label in probes})
    return figures


def measure(rows: list[Row], units: list[str], rounds: int) -> list[Figure]:
    """`units` has the widest first."""
    contests: dict[str, Contest] = {}
    figures = []
    for row in rows:
        contest = contests.setdefault(row.name.partition("@")[0], Contest(row.most_rounds))
        figures += prepare(row, units, contest)
    for number in range(rounds):
        if sys.stderr.isatty():
            print(f"Round {number + 1} of {rounds}", end="\r", file=sys.stderr)
        for contest in contests.values():
            if number < contest.most_rounds:
                contest.run_round(backwards=number % 2 == 1)
    return figures
