"""The stages and designs of rtl/designs/*.toml."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pqaccel.parameters.tesla import tesla_sets
from pqaccel.toml import read_toml
from pqaccel_dev.platforms import ROOT

FOLDER = ROOT / "rtl/designs"
PORT_WORDS = 1 << 16  # the most that one port carries in a run


class FlowError(Exception):
    """A problem to report in one message, without a traceback."""


@dataclass(frozen=True)
class Port:
    name: str
    direction: str  # in or out
    bits: int


@dataclass(frozen=True)
class Stage:
    name: str
    source: str
    function: str
    ports: tuple[Port, ...]

    def top(self) -> str:
        """The C++ that Bambu compiles."""
        pins = "".join(f"uint{p.bits}_t {p.name}[{PORT_WORDS}], " for p in self.ports)
        streams = "".join(f"  Stream<uint{p.bits}_t> {p.name}_({p.name});\n" for p in self.ports)
        names = "".join(f"{port.name}_, " for port in self.ports)
        return (
            f'#include "generated/tesla_types.hpp"\n#include "{self.source}"\n'
            "using namespace pqaccel;\nusing namespace pqaccel::kernel;\n"
            f'extern "C" void stage({pins}uint32_t count) {{\n{streams}'
            f"  [[clang::always_inline]] {self.function}({names}count);\n}}\n"
        )

    def harness(self) -> str:
        """Its simulation's main(), which takes the count and a cycle limit."""
        lines = [
            f'input("{p.name}", module.{p.name}_address0, module.{p.name}_ce0, module.{p.name}_q0)'
            if p.direction == "in"
            else f'output("{p.name}", module.{p.name}_address0, module.{p.name}_we0, '
            f"module.{p.name}_d0)"
            for p in self.ports
        ]
        return (
            '#include "Vstage.h"\n#include "rtl/harness.hpp"\n'
            "int main(int, char** argv) {\n  Vstage module;\n"
            "  module.count = std::stoul(argv[1]);\n"
            "  pqaccel::rtl::Harness<Vstage> harness(module);\n"
            + "".join(f"  harness.{line};\n" for line in lines)
            + "  return harness.run(std::stoull(argv[2]));\n}\n"
        )


@dataclass(frozen=True)
class Design:
    name: str
    vectors: str
    stages: tuple[Stage, ...]
    items: int
    set: str
    lanes: int
    leaks: bool


def _stage(name: str, row: dict[str, Any], set_name: str, lanes: int) -> Stage:
    type_name = tesla_sets()[set_name].type_name if "{set}" in row["function"] else ""
    ports = tuple(Port(port, way, int(bits)) for port, way, bits in map(str.split, row["ports"]))
    return Stage(name, row["source"], row["function"].format(set=type_name, lanes=lanes), ports)


def _tables() -> dict[str, dict[str, Any]]:
    """The stages and the designs of every file, which share their names."""
    merged: dict[str, dict[str, Any]] = {"stage": {}, "design": {}}
    # This order, which starts with tesla.toml, is also that of the recorded figures.
    for path in sorted(FOLDER.glob("*.toml"), reverse=True):
        try:
            tables = read_toml(path)
        except ValueError as error:
            raise FlowError(str(error)) from None
        for kind, rows in tables.items():
            if kind not in merged:
                raise FlowError(f"{path} has [{kind}], which is neither stage nor design")
            if repeated := rows.keys() & merged[kind].keys():
                raise FlowError(f"{path} has a second {kind} named {min(repeated)}")
            merged[kind] |= rows
    return merged


def _expand(pattern: str, row: dict[str, Any], stages: dict[str, Any]) -> Iterator[Design]:
    """A design for each of the row's numbers of lanes."""
    set_name = row.get("set", "")
    for lanes in row.get("lanes", [1]):
        yield Design(
            name=pattern.format(lanes=lanes),
            vectors=row["vectors"],
            stages=tuple(_stage(name, stages[name], set_name, lanes) for name in row["stages"]),
            items=row["items"],
            set=set_name,
            lanes=lanes,
            leaks=row.get("leaks", False),
        )


def designs() -> dict[str, Design]:
    tables = _tables()
    rows: dict[str, dict[str, Any]] = {}
    found: dict[str, Design] = {}
    for pattern, own in tables["design"].items():
        try:
            rows[pattern] = {**(rows[own["like"]] if "like" in own else {}), **own}
            found |= {each.name: each for each in _expand(pattern, rows[pattern], tables["stage"])}
        except KeyError as name:
            raise FlowError(
                f"design {pattern} in {FOLDER} needs {name}, which is not defined"
            ) from None
    return found


def select(names: str) -> list[Design]:
    """The designs in a list separated by commas or spaces; all of them if it is empty."""
    known = designs()
    wanted = list(dict.fromkeys(names.lower().replace(",", " ").split())) or list(known)
    for name in wanted:
        if name not in known:
            raise FlowError(f"there is no design {name!r}; choose from {', '.join(known)}")
    return [known[name] for name in wanted]
