"""Tables 5.4 and 5.5 of Howe 2018, with our figures beside each row."""

import csv
import io
from pathlib import Path

from pqaccel.files import write_atomically
from pqaccel_dev.cycles.designs import designs
from pqaccel_dev.cycles.figures import recorded
from pqaccel_dev.cycles.results import area_of
from pqaccel_dev.platforms import ROOT
from pqaccel_dev.rtl import records

THESIS = ROOT / "rtl/thesis.csv"
THESIS_COLUMNS = ("row", "cycles", "lut", "ff", "slices", "dsp", "bram", "mhz")
AREA_COLUMNS = ("lut", "ff", "dsp", "bram")
OUR_COLUMNS = ("lanes", "cycles_per_item", "cycles_origin", *AREA_COLUMNS, "area_origin", "note")


def thesis_rows() -> dict[str, dict[str, str]]:
    with THESIS.open(newline="", encoding="utf-8-sig") as file:
        return {row["design"]: row for row in csv.DictReader(file)}


def _ours(build: Path, name: str) -> dict[str, object]:
    design, figure = designs().get(name), recorded().get(name)
    if not design or not figure:
        return {"cycles_origin": "not measured", "area_origin": "not measured"}
    record = records.valid(build, design)
    in_rtl = record.cycles_per_item if record and not record.left_out else None
    area, origin = area_of(design, record)
    return {
        "lanes": design.kernel.lanes,
        "cycles_per_item": f"{in_rtl or figure.cycles_per_item:.10g}",
        "cycles_origin": "RTL simulation" if in_rtl else "timed C simulation",
        **{column: f"{area[column]:.10g}" for column in AREA_COLUMNS},
        "area_origin": origin,
        "note": record.note() if record and in_rtl else "",
    }


def write_tables(build: Path) -> list[Path]:
    tables: dict[Path, list[dict[str, object]]] = {}
    for name, thesis in thesis_rows().items():
        tables.setdefault(build / f"tables/table-{thesis['table']}.csv", []).append(
            {
                "design": name,
                **dict.fromkeys(OUR_COLUMNS, ""),
                **_ours(build, name),
                **{f"thesis_{column}": thesis[column] for column in THESIS_COLUMNS},
                "thesis_origin": "routed on Spartan-6",
            }
        )
    for path, rows in tables.items():
        text = io.StringIO()
        writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
        write_atomically(path, text.getvalue())
    return list(tables)
