"""Writes the recorded figures for `pqaccel bench` and `cores`, into the build that it is given."""

import sys
from collections.abc import Iterator
from pathlib import Path

from pqaccel.files import write_if_changed
from pqaccel_dev.cycles import figures
from pqaccel_dev.cycles.designs import designs
from pqaccel_dev.cycles.results import area_of, projection_of
from pqaccel_dev.platforms.card import card_names, load_card
from pqaccel_dev.platforms.catalog import RESOURCES
from pqaccel_dev.platforms.projection import pcie_limit
from pqaccel_dev.rtl import records


def rows(build: Path) -> Iterator[str]:
    """An initialiser of host/cli/bench/designs.hpp's Design for each one that has figures."""
    cards = [load_card(name) for name in dict.fromkeys((load_card().name, *card_names()))]
    recorded = figures.recorded()
    in_batches = [design.kernel for design in designs().values() if design.count > 1]
    for name, design in designs().items():
        is_timing_trial = design.count == 1 and design.kernel in in_batches
        if is_timing_trial or not (figure := recorded.get(name)):
            continue
        area, origin = area_of(design, records.valid(build, design))
        cycles, moved = figure.cycles_per_item, (figure.bytes_in, figure.bytes_out)
        projections = []
        for card in cards:
            units = projection_of(card, area, origin, cycles, *moved).units
            rates = f"{units * card.clock_mhz * 1e6 / cycles}, {pcie_limit(card, *moved)[0]}"
            projections.append(f'{{"{card.name}", {card.clock_mhz}, {units}, {rates}}}')
        yield (
            f'{{"{name}", "{design.kernel.name}", {design.kernel.lanes}, {cycles}, '
            + "".join(f"{float(area[resource])}, " for resource in RESOURCES)
            + f'"{origin}", {{{", ".join(projections)}}}}},\n'
        )


if __name__ == "__main__":
    try:
        folder = Path(sys.argv[1])
        write_if_changed(folder / "generated/designs.inc", "".join(rows(folder)))
    except ValueError as error:
        sys.exit(f"error: {error}")
