"""One file of platforms/: a card, and the width and number of each kernel on it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from pqaccel.toml import read_toml
from pqaccel_dev.cycles.designs import designs
from pqaccel_dev.platforms import ROOT
from pqaccel_dev.platforms.catalog import RESOURCES, Kernel, families, read_catalog
from pqaccel_dev.platforms.table import Table

PLATFORMS = ROOT / "platforms"
DEFAULT_CARD = "u55c"  # also the card that software emulation imitates


@dataclass(frozen=True)
class Memory:
    """HBM banks are reached from every SLR through a switch; DDR bank i is wired to SLR i."""

    kind: str
    banks: int
    bank_kib: int
    ports: int

    def tag(self, bank: int) -> str:
        return f"{self.kind}[{bank}]"


@dataclass(frozen=True)
class Card:
    name: str
    platform: str
    part: str
    clock_mhz: int
    first_release: str
    last_release: str | None
    to_card_bytes_per_second: int
    from_card_bytes_per_second: int
    memory: Memory
    slrs: tuple[Mapping[str, int], ...]
    kernels: Mapping[str, Kernel]

    def image(self, family: str) -> list[Kernel]:
        known = families(self.kernels)
        if family not in known:
            raise ValueError(f"there is no image {family!r}; the images are {', '.join(known)}")
        return [kernel for kernel in self.kernels.values() if kernel.belongs_to(family)]

    def kernel(self, name: str) -> Kernel:
        for general in self.kernels.values():
            for kernel in (general, *general.for_one_level()):
                if name.lower().replace("-", "_") in (kernel.name, kernel.top):
                    return kernel
        raise ValueError(f"there is no kernel {name!r}; the kernels are {', '.join(self.kernels)}")


def _memory(row: Table) -> Memory:
    row.allow("kind", "banks", "bank_mib", "ports")
    return Memory(
        kind=row.text("kind", "(?i:HBM|DDR)", "HBM").upper(),
        banks=row.integer("banks", most=64),
        bank_kib=row.integer("bank_mib", most=2**20) * 1024,
        ports=row.integer("ports"),
    )


def _slrs(card: Table) -> tuple[dict[str, int], ...]:
    rows = [Table(row, f"{card.where}, SLR{i}") for i, row in enumerate(card.get("slr", list))]
    if not rows:
        card.fail("there must be at least one [[slr]]")
    for row in rows:
        row.allow(*RESOURCES)
    return tuple({name: row.integer(name, least=0) for name in RESOURCES} for row in rows)


def _sized(catalog: Mapping[str, Kernel], overrides: Table) -> dict[str, Kernel]:
    """Applies the overrides in the file's order, so that a later one wins."""
    kernels = dict(catalog)
    for pattern in overrides:
        row = overrides.table(pattern)
        row.allow("design", "lanes", "units")
        names = [name for name in kernels if fnmatchcase(name, pattern)]
        if not names:
            row.fail("no kernel in the catalog has such a name")
        if "design" in row:
            design = designs().get(row.get("design", str))
            if design is None or names != [design.kernel.name]:
                row.fail("`design` must name a design of this one kernel")
            kernels[design.kernel.name] = design.kernel.for_any_modulus()
        kernels.update({name: kernels[name].sized(row) for name in names})
    return kernels


def read_card(path: Path, catalog: Mapping[str, Kernel]) -> Card:
    card = Table(read_toml(path), str(path))
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]*", path.stem):
        card.fail("a card's file is named with lower-case letters, digits, - and _")
    scalars = ("platform", "part", "clock_mhz", "first_release", "last_release")
    card.allow(*scalars, "pcie", "memory", "slr", "kernels")
    pcie = card.table("pcie")
    pcie.allow("to_card_bytes_per_second", "from_card_bytes_per_second")

    def release(key: str) -> str:
        return card.text(key, r"20\d\d\.\d", "2023.2")

    return Card(
        name=path.stem,
        platform=card.text("platform", r"\w[\w.-]*", "xilinx_u55c_gen3x16_xdma_3_202210_1"),
        part=card.text("part", r"\w[\w-]*", "xcu55c-fsvh2892-2L-e"),
        clock_mhz=card.integer("clock_mhz", most=1000),
        first_release=release("first_release"),
        last_release=release("last_release") if "last_release" in card else None,
        to_card_bytes_per_second=pcie.integer("to_card_bytes_per_second"),
        from_card_bytes_per_second=pcie.integer("from_card_bytes_per_second"),
        memory=_memory(card.table("memory")),
        slrs=_slrs(card),
        kernels=_sized(catalog, card.table("kernels", optional=True)),
    )


def card_names() -> list[str]:
    return sorted(path.stem for path in PLATFORMS.glob("[!.]*.toml"))


def load_card(name: str = DEFAULT_CARD) -> Card:
    """By the name of a file in platforms/ or of its platform, or by the path of such a file."""
    catalog = read_catalog()
    if name.lower().endswith(".toml"):
        return read_card(Path(name), catalog)
    if name.lower() in card_names():
        return read_card(PLATFORMS / f"{name.lower()}.toml", catalog)
    for card in map(load_card, card_names()):
        if card.platform == name:
            return card
    raise ValueError(f"there is no platform {name!r}; platforms/ has {', '.join(card_names())}")
