"""Writes the catalog for CMake, into the folder that it is given."""

import sys
from pathlib import Path

from pqaccel.files import write_if_changed
from pqaccel_dev.platforms.card import Card, load_card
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


def main(folder: Path) -> None:
    write_if_changed(folder / "catalog.cmake", f"# {BANNER}{cmake_calls(load_card())}")


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]))
    except ValueError as error:
        sys.exit(f"error: {error}")
