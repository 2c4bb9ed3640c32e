"""Gives each compute unit of an image an SLR and a bank, or says why the image cannot fit."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from pqaccel_dev.platforms.card import Card
from pqaccel_dev.platforms.catalog import RESOURCES, Kernel

# Routing and timing rarely close in an SLR that is fuller than this.
USABLE_SHARE = 0.7
# That is nine units on three SLRs, or fourteen on two.
MOST_PLACEMENTS_TRIED = 20_000


@dataclass(frozen=True)
class Unit:
    kernel: Kernel
    name: str
    slr: int
    bank: int


def share(card: Card, slr: int, kernels: Sequence[Kernel], resource: str) -> float:
    needed = sum(kernel.area(resource) for kernel in kernels)
    return needed / max(card.slrs[slr][resource], 1e-9)


def _fullness(card: Card, slr: int, kernels: Sequence[Kernel]) -> float:
    return max(share(card, slr, kernels, resource) for resource in RESOURCES)


def _choose_slrs(card: Card, image: str, kernels: Sequence[Kernel], packs: bool) -> list[int]:
    """Takes the largest unit first, and puts it in the SLR that it leaves emptiest or, if it
    `packs`, in the first that has room."""
    memory = card.memory
    on_ddr = memory.kind == "DDR"
    slrs = range(min(len(card.slrs), memory.banks) if on_ddr else len(card.slrs))
    ports_per_slr = memory.ports // memory.banks if on_ddr else memory.ports
    ports = min(memory.ports, ports_per_slr * len(slrs))
    advice = f"lower `lanes` or `units`, in the choice or under [kernels] in {card.name}.toml"
    if len(kernels) > ports:
        raise ValueError(
            f"image {image} needs {len(kernels)} memory ports, one per compute unit, "
            f"and {card.name} has {ports}; {advice}"
        )
    held: list[list[Kernel]] = [[] for _ in slrs]
    chosen = [0] * len(kernels)
    for index, kernel in sorted(enumerate(kernels), key=lambda x: -_fullness(card, 0, [x[1]])):
        options = [
            (_fullness(card, slr, [*held[slr], kernel]), slr)
            for slr in slrs
            if len(held[slr]) < ports_per_slr
        ]
        fitting = (option for option in options if packs and option[0] <= USABLE_SHARE)
        fullness, slr = next(fitting, min(options))
        held[slr].append(kernel)
        chosen[index] = slr
        if fullness > USABLE_SHARE:
            _, resource = max((share(card, slr, held[slr], name), name) for name in RESOURCES)
            needed = sum(other.area(resource) for other in held[slr])
            raise ValueError(
                f"image {image} does not fit {card.name}: with {kernel.name} at {kernel.lanes} "
                f"lanes, the emptiest SLR (SLR{slr}) would need an estimated {needed:,.0f} "
                f"{resource.upper()}, over {USABLE_SHARE:.0%} of its "
                f"{card.slrs[slr][resource]:,}; {advice}"
            )
    return chosen


def _search_slrs(card: Card, kernels: Sequence[Kernel], chosen: list[int]) -> list[int] | None:
    """The first way to place the units after those `chosen`, on a card with HBM."""
    if len(chosen) == len(kernels):
        return chosen
    for slr in range(len(card.slrs)):
        tried = [*chosen, slr]
        held = [kernels[index] for index, at in enumerate(tried) if at == slr]
        if _fullness(card, slr, held) <= USABLE_SHARE and (
            found := _search_slrs(card, kernels, tried)
        ):
            return found
    return None


def _slrs_of(card: Card, image: str, kernels: Sequence[Kernel]) -> list[int]:
    with suppress(ValueError):
        return _choose_slrs(card, image, kernels, packs=False)
    try:
        return _choose_slrs(card, image, kernels, packs=True)
    except ValueError:
        few = len(card.slrs) ** len(kernels) <= MOST_PLACEMENTS_TRIED
        has_ports = card.memory.kind == "HBM" and len(kernels) <= card.memory.ports
        if few and has_ports and (found := _search_slrs(card, kernels, [])):
            return found
        raise


def place(card: Card, image: str, kernels: Sequence[Kernel]) -> list[Unit]:
    """On HBM the units take the banks in turn; on DDR each takes its SLR's bank."""
    named = [(k, f"{k.top}_{i + 1}") for k in kernels for i in range(k.units)]
    slrs = _slrs_of(card, image, [kernel for kernel, _ in named])
    return [
        Unit(kernel, name, slr, slr if card.memory.kind == "DDR" else index % card.memory.banks)
        for index, ((kernel, name), slr) in enumerate(zip(named, slrs, strict=True))
    ]
