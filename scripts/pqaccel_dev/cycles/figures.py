"""The counted figures as recorded in hls_tests/scheme/*/figures.csv, for tools that run no kernel.

A test holds every row to what the source takes today.
"""

import csv
import io
from collections.abc import Iterable
from dataclasses import asdict, astuple, dataclass, fields
from math import isclose

from pqaccel.files import write_if_changed
from pqaccel_dev.cycles.designs import FOLDER, designs

# Some workloads' tables come from the C library's exp and log.
TOLERANCE = 0.005


@dataclass(frozen=True)
class Figure:
    cycles_per_item: float
    latency: float
    bytes_in: float
    bytes_out: float

    @classmethod
    def of(cls, result: object) -> "Figure":
        return cls(*(getattr(result, field.name) for field in fields(cls)))

    def agrees_with(self, other: "Figure") -> bool:
        pairs = zip(astuple(self), astuple(other), strict=True)
        return all(isclose(a, b, rel_tol=TOLERANCE) for a, b in pairs)


def recorded() -> dict[str, Figure]:
    return {
        row["design"]: Figure(**{key: float(row[key]) for key in row if key != "design"})
        for path in FOLDER.glob("*/figures.csv")
        for row in csv.DictReader(path.read_text().splitlines())
    }


def record(counted: Iterable[tuple[str, Figure]]) -> None:
    figures = recorded() | dict(counted)
    for scheme in {design.scheme for design in designs().values()}:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(["design", *(field.name for field in fields(Figure))])
        writer.writerows(
            [name, *(f"{value:.10g}" for value in asdict(figures[name]).values())]
            for name, design in designs().items()
            if design.scheme == scheme and name in figures
        )
        write_if_changed(FOLDER / scheme / "figures.csv", text.getvalue())
