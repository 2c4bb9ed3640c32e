"""The files of figures: the latest run's, the recorded ones, and the thesis's."""

import csv
import io
import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from pqaccel.platforms import ROOT
from pqaccel.rtl.designs import FlowError, designs
from pqaccel.rtl.measure import Result

MEASURED = ROOT / "rtl/measured.csv"
THESIS = ROOT / "rtl/thesis.csv"
FIGURES = ("cycles_per_item", "lut", "ff", "dsp", "bram")

Row = dict[str, str]


def write_whole(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(path.name + ".partial")
    partial.write_text(text)
    partial.replace(path)


def results_path(build: Path) -> Path:
    return build / "rtl/results.json"


def write_results(build: Path, results: list[Result]) -> None:
    write_whole(results_path(build), json.dumps(results, indent=1) + "\n")


def read_rows(path: Path) -> dict[str, Row]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        return {row["design"]: row for row in csv.DictReader(file)}


def write_rows(path: Path, rows: Iterable[Mapping[str, object]]) -> None:
    listed = list(rows)
    text = io.StringIO()
    writer = csv.DictWriter(text, list(listed[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(listed)
    write_whole(path, text.getvalue())


def latest_rows(build: Path) -> dict[str, Row]:
    """What the last `make rtl` measured, in the form of measured.csv. A mismatch is refused."""
    path = results_path(build)
    try:
        results = json.loads(path.read_text()) if path.exists() else []
    except ValueError as error:
        raise FlowError(f"{path} is damaged ({error}); run `make rtl` again") from None
    known = designs()
    rows = {}
    for result in results:
        name = result["design"]
        if name not in known:
            continue
        if not result["matches_model"]:
            raise FlowError(f"{name} did not match the model in {path}, so it has no figures")
        stages = result["stage_cycles"].items() if result["composed"] else ()
        rows[name] = {
            "design": name,
            "set": known[name].set,
            "lanes": str(known[name].lanes),
            **{key: "" if result[key] is None else f"{result[key]:.10g}" for key in FIGURES},
            "stage_cycles": " ".join(f"{stage}={cycles:.10g}" for stage, cycles in stages),
        }
    return rows
