"""What an image holds, where its units go, and what it is projected to deliver."""

from collections.abc import Iterator, Sequence

from pqaccel_dev.cycles.report import cycles_text, rate_text
from pqaccel_dev.platforms.card import Card
from pqaccel_dev.platforms.catalog import RESOURCES, Kernel
from pqaccel_dev.platforms.placement import Unit, share
from pqaccel_dev.platforms.projection import HASH_KERNEL, pcie_limit, units_that_fit
from pqaccel_dev.platforms.rates import area_of, workloads


def _rates(card: Card, kernel: Kernel) -> Iterator[str]:
    fitting, scarcest = units_that_fit(card, area_of(kernel))
    units_bound = (
        f"its units (no more fit, for {scarcest})" if kernel.units >= fitting else "its units"
    )
    for name, (cycles, bytes_in, bytes_out) in workloads(kernel).items():
        rate, bound = min(
            (kernel.units * card.clock_mhz * 1e6 / cycles, units_bound),
            pcie_limit(card, bytes_in, bytes_out),
        )
        yield f"{name}: {cycles_text(cycles)} cycles, {rate_text(rate)} a second, bound by {bound}"


def describe(card: Card, image: str, units: Sequence[Unit]) -> Iterator[str]:
    yield f"{image} on {card.name}: {len(units)} of {card.memory.ports} memory ports"
    for slr in range(len(card.slrs)):
        held = [unit.kernel for unit in units if unit.slr == slr]
        shares = (f"{share(card, slr, held, name):.0%} {name.upper()}" for name in RESOURCES)
        yield f"  SLR{slr}: {len(held)} units, an estimated {', '.join(shares)}"
    for kernel in {unit.kernel.name: unit.kernel for unit in units}.values():
        places = [f"SLR{x.slr}/{card.memory.tag(x.bank)}" for x in units if x.kernel is kernel]
        yield (
            f"  {kernel.name}: {kernel.units} at {kernel.lanes} lanes, each an estimated "
            f"{kernel.area('lut'):,.0f} LUT, in {' '.join(places)}"
        )
        if kernel.name != HASH_KERNEL:
            lines = list(_rates(card, kernel)) or ["no cycles are recorded for this width and set"]
            yield from (f"    {line}" for line in lines)
    yield (
        f"  Rates are projections from timed C simulation at {card.clock_mhz} MHz, for one kernel"
        " working at a time."
    )
