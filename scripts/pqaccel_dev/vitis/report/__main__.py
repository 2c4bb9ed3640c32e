"""Prints one table for the reports in a folder. Exits with 1 on a fault, 2 on bad input."""

import argparse
import sys
from pathlib import Path

from pqaccel_dev.vitis.report.collect import collect
from pqaccel_dev.vitis.report.render import printable, render


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m pqaccel_dev.vitis.report", description=__doc__)
    parser.add_argument("reports", type=Path, help="a folder, searched to any depth, or one file")
    try:
        table, errors = collect(parser.parse_args(argv).reports)
    except (ValueError, OSError) as error:
        table, errors = [], [str(error)]
    if table:
        print(render(table), flush=True)
    for message in errors:
        print(f"error: {printable(message)}", file=sys.stderr)
    return 2 if errors else int(any(row.faults for _, row in table))


if __name__ == "__main__":
    sys.exit(main())
