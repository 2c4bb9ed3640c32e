"""What a card given to one kernel would deliver. Nobody has closed timing at its clock."""

from collections.abc import Mapping
from dataclasses import dataclass

from pqaccel_dev.platforms.card import Card
from pqaccel_dev.platforms.catalog import MAX_UNITS, RESOURCES
from pqaccel_dev.platforms.placement import USABLE_SHARE

HASH_KERNEL = "sha3"  # every image holds one


@dataclass(frozen=True)
class Projection:
    units: int
    per_second: float
    bound: str  # a resource, "ports", "PCIe in" or "PCIe out"


def units_that_fit(card: Card, area: Mapping[str, float]) -> tuple[int, str]:
    """A unit lies in one SLR. Also gives what runs out first."""

    def in_slr(slr: Mapping[str, float], holds_hash: bool) -> tuple[int, str]:
        taken = card.kernels[HASH_KERNEL].area
        return min(
            (int((USABLE_SHARE * slr[name] - holds_hash * taken(name)) // area[name]), name.upper())
            for name in RESOURCES
            if area[name]
        )

    layouts = (
        [in_slr(slr, index == home) for index, slr in enumerate(card.slrs)]
        for home in range(len(card.slrs))
    )
    logic = max((sum(max(n, 0) for n, _ in layout), min(layout)[1]) for layout in layouts)
    return min(logic, (min(card.memory.ports - 1, MAX_UNITS), "ports"))


def pcie_limit(card: Card, bytes_in: float, bytes_out: float) -> tuple[float, str]:
    """Items a second. PCIe is taken to carry both directions at once."""
    return min(
        (card.to_card_bytes_per_second / max(bytes_in, 1e-9), "PCIe in"),
        (card.from_card_bytes_per_second / max(bytes_out, 1e-9), "PCIe out"),
    )


def project(
    card: Card, area: Mapping[str, float], cycles: float, bytes_in: float, bytes_out: float
) -> Projection:
    """The last three are for one item."""
    units, scarcest = units_that_fit(card, area)
    per_second, bound = min(
        (units * card.clock_mhz * 1e6 / cycles, scarcest), pcie_limit(card, bytes_in, bytes_out)
    )
    return Projection(units, per_second, bound)
