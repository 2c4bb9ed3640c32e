"""An image of the kernels that a user chooses, with as many units as the card can use."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import ceil
from pathlib import Path

from pqaccel.toml import read_toml
from pqaccel_dev.cycles.designs import designs
from pqaccel_dev.platforms.card import PLATFORMS, Card
from pqaccel_dev.platforms.catalog import MAX_UNITS, Kernel, families
from pqaccel_dev.platforms.placement import place
from pqaccel_dev.platforms.projection import HASH_KERNEL, pcie_limit, project
from pqaccel_dev.platforms.rates import area_of, workloads
from pqaccel_dev.platforms.table import Table

IMAGES = PLATFORMS / "images"
MAX_NAME_LENGTH = 64


def named_kernel(card: Card, name: str) -> Kernel:
    """By its own name, or by that of a design, which gives that design's width and form."""
    design = designs().get(name.lower())
    return design.kernel.for_any_modulus() if design else card.kernel(name)


def _rows_of(text: str) -> Iterator[tuple[str, dict[str, int]]]:
    for word in text.replace(",", " ").split():
        name, *options = word.split(":")
        found = [re.fullmatch(r"(\w+)=(\d{1,9})", option, re.ASCII) for option in options]
        if not all(found) or "=" in name:
            raise ValueError(f"{word!r} in KERNELS should look like ml_dsa_sign:units=4:lanes=2")
        yield name, {option[1].lower(): int(option[2]) for option in found if option}


def _best_width(card: Card, kernel: Kernel) -> Kernel:
    """Of the widths that were counted, the one of which a card does most."""

    def rate(sized: Kernel) -> float:
        costs = workloads(sized).values()
        return max((project(card, area_of(sized), *cost).per_second for cost in costs), default=0)

    widths = dict.fromkeys((kernel.lanes, *(design.kernel.lanes for design in designs().values())))
    return max((replace(kernel, lanes=lanes) for lanes in widths), key=rate)


def _most_useful_units(card: Card, kernel: Kernel) -> int:
    """More would wait for PCIe, whatever the workload."""
    needs = (
        ceil(pcie_limit(card, bytes_in, bytes_out)[0] * cycles / (card.clock_mhz * 1e6))
        for cycles, bytes_in, bytes_out in workloads(kernel).values()
    )
    return min(max(needs, default=MAX_UNITS), MAX_UNITS)


def _filled(card: Card, name: str, rows: Mapping[str, Table]) -> list[Kernel]:
    """A kernel with no count gains a unit in turn with the others, for as long as one fits."""
    chosen = {HASH_KERNEL: card.kernel(HASH_KERNEL)}
    limits: dict[str, int] = {}
    named: set[str] = set()
    for given, row in rows.items():
        row.allow("lanes", "units")
        kernel = replace(named_kernel(card, given), units=1)
        if kernel.name in named:
            row.fail(f"{kernel.name} is named twice")
        named.add(kernel.name)
        has_width = "lanes" in row or given.lower() in designs()
        chosen[kernel.name] = (kernel if has_width else _best_width(card, kernel)).sized(row)
        if "units" not in row:
            limits[kernel.name] = _most_useful_units(card, chosen[kernel.name])
    while growing := [chosen[key] for key in limits if chosen[key].units < limits[key]]:
        kernel = min(growing, key=lambda each: each.units)
        larger = {**chosen, kernel.name: replace(kernel, units=kernel.units + 1)}
        try:
            place(card, name, list(larger.values()))
            chosen = larger
        except ValueError:
            del limits[kernel.name]
    return list(chosen.values())


def _from_file(card: Card, path: Path) -> tuple[str, list[Kernel]]:
    file = Table(read_toml(path), str(path))
    file.allow("kernels")
    rows = file.table("kernels")
    if not list(rows):
        rows.fail("it names no kernel")
    name = _checked(path.stem.lower())
    return name, _filled(card, name, {key: rows.table(key) for key in rows})


def _checked(name: str) -> str:
    if not re.fullmatch(rf"[a-z0-9][a-z0-9_-]{{0,{MAX_NAME_LENGTH - 1}}}", name):
        raise ValueError(
            f"an image's name has up to {MAX_NAME_LENGTH} letters, digits, - and _, so {name!r} "
            "will not do; give another with IMAGE="
        )
    return name


def choose_images(card: Card, image: str, kernels: str) -> dict[str, list[Kernel]]:
    """From IMAGE= and KERNELS=. With neither, every family."""
    known = families(card.kernels)
    if words := list(_rows_of(kernels)):
        name = image.lower() or "-".join(named_kernel(card, given).name for given, _ in words)
        if _checked(name) in known:
            raise ValueError(f"{name} is the name of a default image; give another with IMAGE=")
        rows = {given: Table(fields, f"KERNELS, {given}") for given, fields in words}
        if len(rows) != len(words):
            raise ValueError("KERNELS names a kernel twice")
        return {name: _filled(card, name, rows)}
    if not image or image.lower() in known:
        return {name: card.image(name) for name in ([image.lower()] if image else known)}
    files = {path.stem: path for path in IMAGES.glob("*.toml")}
    path = Path(image) if image.lower().endswith(".toml") else files.get(image.lower())
    if path is None:
        names = ", ".join([*known, *sorted(files)])
        raise ValueError(f"there is no image {image!r}; the images are {names}")
    return dict([_from_file(card, path)])
