"""Packs a shared object that exports kernel tops into an xclbin."""

import argparse
import re
import sys
from dataclasses import replace
from pathlib import Path

from pqaccel.files import write_atomically
from pqaccel_dev.platforms.card import load_card
from pqaccel_dev.xclbin.container import MODES, pack
from pqaccel_dev.xclbin.image import sections

PLATFORM_NAME = "pqaccel_emulator"


def unit_counts(kernels: list[str]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for kernel in kernels:
        found = re.fullmatch(r"([A-Za-z_]\w*):([1-9]\d*)", kernel, re.ASCII)
        if not found:
            raise ValueError(f"{kernel!r} is not NAME:UNITS, such as sha3_v1:2")
        if found[1] in counts:
            raise ValueError(f"{found[1]} is listed twice")
        counts[found[1]] = int(found[2])
    return counts


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m pqaccel_dev.xclbin", description=__doc__)
    parser.add_argument("kernels", nargs="+", metavar="NAME:UNITS")
    parser.add_argument("--library", type=Path, required=True)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--target", choices=MODES, default="sw_emu", help="what the header says")
    parser.add_argument("--bank-kib", type=int, help="default: the U55C's bank size")
    options = parser.parse_args(argv)
    try:
        memory = load_card().memory
        if options.bank_kib is not None:
            if not 0 < options.bank_kib <= 2**30:
                raise ValueError("--bank-kib must be from 1 to 2^30")
            memory = replace(memory, bank_kib=options.bank_kib)
        content = sections(options.library.read_bytes(), unit_counts(options.kernels), memory)
        write_atomically(options.output, pack(content, options.target, PLATFORM_NAME))
    except (ValueError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
