"""The designs of hls_tests/scheme/*/designs.toml: a kernel at some width, with a workload."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from pqaccel.toml import read_toml
from pqaccel_dev.platforms import ROOT
from pqaccel_dev.platforms.catalog import MAX_LANES, Kernel, read_area, read_catalog
from pqaccel_dev.platforms.table import Table

FOLDER = ROOT / "hls_tests/scheme"
# Whether the cycles follow a secret: no; yes, as a control; only by documented rejection decisions,
# which the workload cannot hold still; or there is no secret.
SECRET_TIMINGS = ("fixed", "leaks", "rejects", "public")


@dataclass(frozen=True)
class Design:
    name: str
    scheme: str
    kernel: Kernel
    batch: str  # C++ for a Batch of `count` records, whose secrets vary with `secret`
    items: str  # C++ for the items in the output, from `count` and `records`
    count: int  # records in a long batch
    budget: float  # cycles an item
    timing: str  # one of SECRET_TIMINGS


def _read(path: Path) -> Iterator[Design]:
    catalog = _catalog()
    rows = read_toml(path)
    for name, own in rows.items():
        like = Table(own, f"{path}, {name}").get("like", str) if "like" in own else None
        rows[name] = {**rows.get(like or "", {}), **own}
        row = Table(rows[name], f"{path}, {name}")
        row.allow(
            "like",
            "kernel",
            "lanes",
            "defines",
            "area",
            "batch",
            "items",
            "count",
            "budget",
            "timing",
        )
        kernel = catalog.get(row.get("kernel", str)) or row.fail("`kernel` is in no catalog")
        defines = row.table("defines", optional=True)
        kernel = replace(
            kernel,
            lanes=row.integer("lanes", most=MAX_LANES) if "lanes" in row else kernel.lanes,
            own_defines={**kernel.own_defines, **{key: defines.get(key, str) for key in defines}},
            area_terms=read_area(row.table("area")) if "area" in row else kernel.area_terms,
        )
        if type(rows[name].get("budget")) not in (int, float):
            row.fail("`budget` must be a number of cycles")
        yield Design(
            name=name,
            scheme=path.parent.name,
            kernel=kernel,
            batch=row.get("batch", str),
            items=row.get("items", str) if "items" in row else "count",
            count=row.integer("count", most=1 << 20),
            budget=rows[name]["budget"],
            timing=row.text("timing", "|".join(SECRET_TIMINGS), "fixed"),
        )


@cache
def _catalog() -> dict[str, Kernel]:
    return read_catalog()


@cache
def designs() -> dict[str, Design]:
    return {x.name: x for path in sorted(FOLDER.glob("*/designs.toml")) for x in _read(path)}


def select(patterns: str) -> list[Design]:
    """The designs that a list of names or patterns picks; all of them if it is empty."""
    chosen: dict[str, Design] = {}
    for pattern in patterns.lower().replace(",", " ").split() or ["*"]:
        matches = {name: x for name, x in designs().items() if fnmatchcase(name, pattern)}
        if not matches:
            raise ValueError(f"there is no design {pattern!r}; choose from {', '.join(designs())}")
        chosen |= matches
    return list(chosen.values())
