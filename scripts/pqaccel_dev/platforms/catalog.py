"""The kernels of each scheme's catalog.toml, with each group expanded over its parameter sets."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from pathlib import Path

from pqaccel.toml import read_toml
from pqaccel_dev.platforms import ROOT
from pqaccel_dev.platforms.table import Table

CATALOG = ROOT / "kernels/scheme"
RESOURCES = ("lut", "ff", "dsp", "bram", "uram")
EVERY_FAMILY = "*"
MAX_LANES = 4096
MAX_UNITS = 31  # of one kernel, in v++


@cache
def interface_version() -> int:
    header = ROOT / "kernels/interface/launch.hpp"
    found = re.search(r"kInterfaceVersion = (\d+);", header.read_text())
    if not found:
        raise ValueError(f"{header} does not define kInterfaceVersion")
    return int(found[1])


@dataclass(frozen=True)
class Kernel:
    name: str
    families: tuple[str, ...]
    source: Path
    own_defines: Mapping[str, str]
    lanes: int
    units: int
    area_terms: Mapping[str, tuple[float, float]]
    levels: tuple[int, ...]  # the parameter sets, if it serves several

    @property
    def top(self) -> str:
        """The name of the C function, and of the kernel in an xclbin."""
        return f"{self.name}_v{interface_version()}"

    @property
    def defines(self) -> list[str]:
        values = {"PQ_KERNEL": self.top, "PQ_LANES": self.lanes, **self.own_defines}
        return [f"{name}={value}" for name, value in values.items()]

    def inclusion(self, top: str) -> str:
        """C++ that defines this kernel under the name `top`, in a unit that may hold others."""
        defines = dict(define.split("=") for define in self.defines) | {"PQ_KERNEL": top}
        return (
            "".join(f"#define {name} {value}\n" for name, value in defines.items())
            + f'#include "{self.source}"  // NOLINT\n'
            + "".join(f"#undef {name}\n" for name in defines)
        )

    @property
    def bench(self) -> Path:
        """hls_tests/ has the folders of kernels/."""
        folder = ROOT / "hls_tests" / self.source.parent.relative_to(ROOT / "kernels")
        return folder / f"{self.source.stem}_bench.cpp"

    def area(self, resource: str) -> float:
        """The estimate for one compute unit."""
        base, per_lane = self.area_terms.get(resource, (0, 0))
        return base + per_lane * self.lanes

    def for_one_level(self) -> "Iterator[Kernel]":
        """ml_dsa_sign gives ml_dsa_65_sign and the others, which serve that set alone."""
        scheme = self.source.parent.name
        for level in self.levels:
            yield replace(
                self,
                name=self.name.replace(scheme, f"{scheme}_{level}", 1),
                own_defines={**self.own_defines, "PQ_LEVEL": str(level)},
                levels=(),
            )

    def for_any_modulus(self) -> "Kernel":
        """A design may be built for one q. An image may not, since a host can send any."""
        defines = {name: x for name, x in self.own_defines.items() if name != "PQ_MODULUS"}
        return replace(self, own_defines=defines)

    def runs(self, other: "Kernel", design: str) -> bool:
        """Whether this does that design, whose kernel is `other`, in the same cycles."""
        other = other.for_any_modulus()
        own = dict(self.own_defines)
        level = own.pop("PQ_LEVEL", None)
        is_same = (self.source, self.lanes, own) == (other.source, other.lanes, other.own_defines)
        return is_same and (level is None or level in design.split("-"))

    def belongs_to(self, family: str) -> bool:
        return family in self.families or EVERY_FAMILY in self.families

    def sized(self, row: Table) -> "Kernel":
        """With the `lanes` and `units` that the row gives."""
        return replace(
            self,
            lanes=row.integer("lanes", most=MAX_LANES) if "lanes" in row else self.lanes,
            units=row.integer("units", most=MAX_UNITS) if "units" in row else self.units,
        )


def read_area(area: Table) -> dict[str, tuple[float, float]]:
    area.allow(*RESOURCES)
    terms = {}
    for resource in area:
        pair = area.get(resource, list)
        if len(pair) != 2 or not all(type(x) in (int, float) and x >= 0 for x in pair):
            area.fail(f"`{resource}` must be [base, per lane], neither negative")
        terms[resource] = (pair[0], pair[1])
    return terms


def _substitutions(row: Table) -> list[dict[str, str]]:
    if "sets" not in row:
        return [{}]
    group = row.text("sets", r"\w+", "tesla")
    try:
        list_sets = getattr(import_module(f"pqaccel.parameters.{group}"), f"{group}_sets")
    except (ModuleNotFoundError, AttributeError):
        row.fail(f"scripts/pqaccel/parameters/{group}.py does not define {group}_sets()")
    return [
        {"set": name.replace("-", "_"), "type_name": parameters.type_name}
        for name, parameters in list_sets().items()
    ]


def _fill(row: Table, template: str, values: Mapping[str, str]) -> str:
    text = re.sub(r"\{(\w+)\}", lambda field: values.get(field[1], field[0]), template)
    if not re.fullmatch(r"\w+", text, re.ASCII):
        row.fail(f"{text!r} is not a C identifier or a number")
    return text


def _expand(name: str, row: Table) -> Iterator[Kernel]:
    row.allow("sets", "families", "source", "defines", "lanes", "levels", "units", "area")
    families = row.get("families", list)
    if not families or not all(re.fullmatch(r"[a-z][a-z0-9_]*|\*", str(x)) for x in families):
        row.fail('`families` must list lower-case names, or "*" for every family')
    defines = row.table("defines", optional=True)
    for values in _substitutions(row):
        yield Kernel(
            name=_fill(row, name, values),
            families=tuple(families),
            source=ROOT / row.text("source", r"[\w/]+\.cpp", "kernels/scheme/sha3/sha3.cpp"),
            own_defines={
                _fill(row, key, {}): _fill(row, defines.get(key, str), values) for key in defines
            },
            lanes=row.integer("lanes", most=MAX_LANES),
            units=row.integer("units", most=MAX_UNITS),
            area_terms=read_area(row.table("area")),
            levels=tuple(row.get("levels", list, [])),
        )


def read_catalog(folder: Path = CATALOG) -> dict[str, Kernel]:
    kernels: dict[str, Kernel] = {}
    for path in sorted(folder.rglob("catalog.toml")):
        for name, fields in read_toml(path).items():
            row = Table(fields, f"{path}, {name}")
            for kernel in _expand(name, row):
                if kernels.setdefault(kernel.name, kernel) is not kernel:
                    row.fail(f"a second kernel is named {kernel.name}")
    return kernels


def families(kernels: Mapping[str, Kernel]) -> list[str]:
    named = {family for kernel in kernels.values() for family in kernel.families}
    return sorted(named - {EVERY_FAMILY})
