"""The files of figures: the latest run's, the recorded ones, and the thesis's."""

import csv
import io
import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from pqaccel.files import write_atomically
from pqaccel_dev.platforms import ROOT
from pqaccel_dev.rtl.designs import Design, FlowError, designs
from pqaccel_dev.rtl.measure import Result, problem_with

MEASURED = ROOT / "rtl/measured.csv"
THESIS = ROOT / "rtl/thesis.csv"
FIGURES = ("cycles_per_item", "lut", "ff", "dsp", "bram")

Row = dict[str, str]


def results_path(build: Path) -> Path:
    return build / "rtl/results.json"


def write_results(build: Path, results: list[Result]) -> None:
    write_atomically(results_path(build), json.dumps(results, indent=1) + "\n")


def read_rows(path: Path) -> dict[str, Row]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        return {row["design"]: row for row in csv.DictReader(file)}


def write_rows(path: Path, rows: Iterable[Mapping[str, object]]) -> None:
    listed = list(rows)
    text = io.StringIO()
    writer = csv.DictWriter(text, list(listed[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(listed)
    write_atomically(path, text.getvalue())


def _row(design: Design, result: Result) -> Row:
    stages = result["stage_cycles"].items() if result["composed"] else ()
    return {
        "design": design.name,
        "set": design.set,
        "lanes": str(design.lanes),
        **{key: "" if result[key] is None else f"{result[key]:.10g}" for key in FIGURES},
        "stage_cycles": " ".join(f"{stage}={cycles:.10g}" for stage, cycles in stages),
    }


def latest_rows(build: Path) -> dict[str, Row]:
    """What the last `make rtl` measured, in the form of measured.csv. A failure is refused."""
    path = results_path(build)
    known = designs()
    rows = {}
    try:
        for result in json.loads(path.read_text()) if path.exists() else []:
            if design := known.get(result["design"]):
                if problem := problem_with(design, result):
                    raise FlowError(f"{design.name} has no figures in {path}: {problem}")
                rows[design.name] = _row(design, result)
    except (ValueError, LookupError, TypeError) as error:
        raise FlowError(f"{path} is damaged ({error}); run `make rtl` again") from None
    return rows
