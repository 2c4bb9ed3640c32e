"""Writes the catalog and the cards for CMake and C++, into the folder that it is given."""

import sys
from pathlib import Path

from pqaccel.files import write_if_changed
from pqaccel_dev.platforms.card import Card, card_names, load_card
from pqaccel_dev.platforms.catalog import families

BANNER = "Generated from the catalogs and platforms/. Do not edit.\n"


def cmake_calls(card: Card) -> str:
    """Calls of the functions in cmake/xclbin.cmake."""
    tops = [
        f'pqaccel_add_top({kernel.top} "{kernel.source.as_posix()}" {" ".join(kernel.defines)})\n'
        for kernel in card.kernels.values()
    ]
    images = [
        f"pqaccel_add_family({family} "
        + " ".join(f"{kernel.top}:{kernel.units}" for kernel in card.image(family))
        + ")\n"
        for family in families(card.kernels)
    ]
    return "".join(tops + images)


def platform_rows(card: Card) -> str:
    """One initialiser of the host's projection table per kernel."""
    link = f"{card.to_card_bytes_per_second}, {card.from_card_bytes_per_second}"
    return "".join(
        f'{{"{card.name}", {card.clock_mhz}, {link}, '
        f'"{kernel.name}", {kernel.lanes}, {kernel.units}}},\n'
        for kernel in card.kernels.values()
    )


def main(folder: Path) -> None:
    rows = "".join(platform_rows(load_card(name)) for name in card_names())
    write_if_changed(folder / "platform_rows.inc", f"// {BANNER}{rows}")
    write_if_changed(folder / "catalog.cmake", f"# {BANNER}{cmake_calls(load_card())}")


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]))
    except ValueError as error:
        sys.exit(f"error: {error}")
