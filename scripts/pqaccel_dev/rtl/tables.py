"""Tables 5.4 and 5.5 of Howe 2018, with our figures beside each row."""

from pathlib import Path

from pqaccel_dev.rtl import records
from pqaccel_dev.rtl.designs import designs

THESIS_COLUMNS = ("row", "cycles", "lut", "ff", "slices", "dsp", "bram", "mhz")


def write_tables(build: Path) -> list[Path]:
    """A design that the last `make rtl` left out gets its recorded figures, and says so."""
    latest = records.latest_rows(build)
    ours = {**records.read_rows(records.MEASURED), **latest}
    known = designs()
    tables: dict[Path, list[dict[str, object]]] = {}
    for name, thesis in records.read_rows(records.THESIS).items():
        source = "the last make rtl" if name in latest else "rtl/measured.csv"
        origin = f"RTL simulation and UltraScale+ synthesis estimate from {source}"
        tables.setdefault(build / f"tables/table-{thesis['table']}.csv", []).append(
            {
                "design": name,
                "set": known[name].set,
                "lanes": known[name].lanes,
                **{figure: ours.get(name, {}).get(figure, "") for figure in records.FIGURES},
                "composed": str(len(known[name].stages) > 1).lower(),
                "origin": origin if name in ours else "not measured",
                **{f"thesis_{column}": thesis[column] for column in THESIS_COLUMNS},
                "thesis_origin": "routed on Spartan-6",
            }
        )
    for path, rows in tables.items():
        records.write_rows(path, rows)
    return list(tables)
