"""Writes the parameter sets as C++: python -m pqaccel.parameters.generate FOLDER."""

import sys
import textwrap
from collections.abc import Iterable
from pathlib import Path

from pqaccel.parameters.tesla import TeslaSet, tesla_sets

BANNER = "// Generated from scripts/pqaccel/parameters. Do not edit.\n"


def braced(values: Iterable[int]) -> str:
    return "{" + textwrap.fill(", ".join(f"{value}u" for value in values), 100) + "}"


def tesla_scalars(tesla: TeslaSet) -> dict[str, int]:
    """In the order of the members of the host's TeslaSet."""
    return {
        "kQ": tesla.q,
        "kQBits": tesla.q_bits,
        "kSigma": tesla.sigma,
        "kOmega": tesla.omega,
        "kD": tesla.d,
        "kL": tesla.L,
        "kB": tesla.B,
        "kU": tesla.U,
        "kZBits": tesla.z_bits,
        "kCdtEntries": len(tesla.cdt),
    }


def tesla_types() -> str:
    """One type per set, for the kernels' templates."""
    types = "".join(
        f'struct {tesla.type_name} {{\n  static constexpr const char* kName = "{tesla.name}";\n'
        + "".join(
            f"  static constexpr uint32_t {name} = {value};\n"
            for name, value in tesla_scalars(tesla).items()
        )
        + "};\n\n"
        for tesla in tesla_sets().values()
    )
    return f"#pragma once\n\n#include <cstdint>\n\nnamespace pqaccel {{\n\n{types}}}\n"


def tesla_rows() -> str:
    """One initialiser of the host's TeslaSet per set."""
    rows = []
    for tesla in tesla_sets().values():
        scalars = [*tesla_scalars(tesla).values(), tesla.psi, tesla.claimed_bits, *tesla.core_svp]
        ring = ",\n".join(map(braced, tesla.ring))
        rows.append(
            f'{{"{tesla.name}", {", ".join(map(str, scalars))},\n'
            f"{{{ring}}},\n{braced(tesla.cdt)}}},\n"
        )
    return "".join(rows)


def write_if_changed(path: Path, text: str) -> None:
    """Keeps an unchanged file's date, so that nothing is rebuilt for it."""
    if not path.exists() or path.read_text() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def main(folder: Path) -> None:
    write_if_changed(folder / "tesla_types.hpp", BANNER + tesla_types())
    write_if_changed(folder / "tesla_rows.inc", BANNER + tesla_rows())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
