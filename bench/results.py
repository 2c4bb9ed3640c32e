"""What a run measured, its statistics, and its JSON form."""

import json
import statistics
from collections.abc import Iterable
from dataclasses import asdict, astuple, dataclass, field, replace
from typing import Any, Literal

FORMAT, VERSION = "pqaccel-bench", 2

Quantity = Literal["seconds", "seconds_per_byte", "cycles", "per_second", "times", "share", "bytes"]
Verdict = Literal["met", "missed", "not judged"]


class BenchError(Exception):
    """The run cannot go on, and the message says why."""


@dataclass(frozen=True)
class Spread:
    median: float
    least: float
    most: float

    @staticmethod
    def of(values: list[float]) -> "Spread":
        return Spread(statistics.median(values), min(values), max(values))


@dataclass(frozen=True)
class Target:
    bound: float
    at_most: bool = False

    def holds(self, value: float) -> bool:
        return value <= self.bound if self.at_most else value >= self.bound


@dataclass
class Figure:
    """One row on one vector unit, with a value for each round. Beside peers, values are costs."""

    name: str
    section: str
    title: str
    unit: str
    quantity: Quantity
    compared: bool  # whether it has peers, even if none could run
    target: Target | None = None
    ours: list[float] = field(default_factory=list)
    peers: dict[str, list[float]] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)  # why a side could not run
    batch: int | None = None  # items in a call, where rows differ only in that
    kept_score: Spread | None = None  # once the rounds are condensed
    run: str = ""  # its letter, in a report of several runs

    def median(self) -> float:
        return statistics.median(self.ours)

    def fastest_peer(self) -> str | None:
        return min(self.peers, key=lambda peer: statistics.median(self.peers[peer]), default=None)

    def score(self) -> Spread | None:
        """What a target bounds: the fastest peer's cost over ours in each round, or else ours."""
        if self.kept_score:
            return self.kept_score
        peer = self.fastest_peer()
        if not self.ours or (peer is None and self.compared):
            return None
        if peer is None:
            return Spread.of(self.ours)
        return Spread.of([it / us for it, us in zip(self.peers[peer], self.ours, strict=True)])

    def verdict(self) -> Verdict | None:
        if self.target is None:
            return None
        score = self.score()
        if score is None or self.missing:
            return "not judged"
        return "met" if self.target.holds(score.median) else "missed"

    def condensed(self) -> "Figure":
        """Only what the tables show: our median and range, each peer's median, and the score."""

        def short(values: Iterable[float]) -> list[float]:
            return [float(f"{value:.4g}") for value in values]

        score = self.score()
        return replace(
            self,
            ours=short(sorted(astuple(Spread.of(self.ours)))) if self.ours else [],
            peers={label: short([statistics.median(v)]) for label, v in self.peers.items()},
            kept_score=Spread(*short(astuple(score))) if score else None,
        )

    def stored(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if key != "run"}


@dataclass
class Results:
    processor: str
    cores: int
    gigahertz: float
    busy_cores: float  # with other work, on average
    commit: str
    rounds: int
    clock: str
    complete: bool  # on every vector unit, at full length
    versions: list[str]
    figures: list[Figure]
    rows: list[str]  # the names of all, whether or not this run measured them

    def was_busy(self) -> bool:
        return self.busy_cores >= 0.2

    def units(self) -> list[str]:
        return list(dict.fromkeys(figure.unit for figure in self.figures))

    def to_document(self) -> dict[str, Any]:
        figures = [
            {
                **figure.stored(),
                "fastest_peer": figure.fastest_peer(),
                "score": asdict(score) if (score := figure.score()) else None,
                "verdict": figure.verdict(),
            }
            for figure in self.figures
        ]
        return {"format": FORMAT, "version": VERSION, **asdict(self), "figures": figures}

    def to_json(self) -> str:
        return json.dumps(self.to_document(), indent=1) + "\n"

    @staticmethod
    def from_document(document: Any) -> "Results":
        try:
            if (document.pop("format"), document.pop("version")) != (FORMAT, VERSION):
                raise ValueError("it has another format or version")
            figures = []
            for stored in document.pop("figures"):
                for derived in ("fastest_peer", "score", "verdict"):
                    stored.pop(derived, None)
                for key, kind in (("target", Target), ("kept_score", Spread)):
                    stored[key] = stored[key] and kind(**stored[key])
                figures.append(Figure(**stored))
            return Results(**document, figures=figures)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise BenchError(f"this is not {FORMAT} version {VERSION}: {error}") from error

    @staticmethod
    def from_json(text: str) -> "Results":
        try:
            return Results.from_document(json.loads(text))
        except ValueError as error:
            raise BenchError(f"this is not {FORMAT} version {VERSION}: {error}") from error
