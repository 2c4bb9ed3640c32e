"""Measures pqaccel beside its peers. `make bench` builds what this needs, and calls it."""

import argparse
import re
import sys
import tempfile
import time
from pathlib import Path

from bench import headlines, machine, plot, record, tables
from bench.commands import Commands
from bench.programs import Programs
from bench.results import BenchError, Results
from bench.rounds import measure
from bench.rows import all_rows
from bench.sides import Sides
from pqaccel.files import write_atomically

FULL_ROUNDS, QUICK_ROUNDS = 9, 3


def parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    add = parser.add_argument
    add("--build", type=Path, default=Path("build"), help="the build folder")
    add("--only", default="", metavar="PATTERN", help="rows whose name has this regular expression")
    add("--list", action="store_true", help="name the rows, and measure nothing")
    add("--quick", action="store_true", help=f"{QUICK_ROUNDS} short rounds")
    add("--rounds", type=int, help=f"{FULL_ROUNDS} by default")
    add("--unit", choices=tables.UNIT_NAMES, help="this vector unit alone")
    add("--clock", choices=("wall", "cpu"), default="wall", help="cpu suits a busy machine")
    add("--peers-from", type=Path, metavar="BUILD", help="use the peers built in another folder")
    add("--docs", action="store_true", help="record the last run in the README and the docs")
    arguments = parser.parse_args(words)
    if arguments.rounds is not None and arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    try:
        re.compile(arguments.only)
    except re.error as error:
        parser.error(f"--only is no regular expression: {error}")
    return arguments


def run(arguments: argparse.Namespace, folder: Path) -> None:
    build = folder.parent
    peers_build = (arguments.peers_from or build).resolve()
    settings = machine.Settings(build, peers_build, arguments.quick, arguments.clock)
    rounds = arguments.rounds or (QUICK_ROUNDS if arguments.quick else FULL_ROUNDS)
    start, others = time.monotonic(), machine.others_seconds()
    with tempfile.TemporaryDirectory(dir=folder) as scratch, Programs(settings) as programs:
        sides = Sides(programs, Commands(settings, Path(scratch)))
        every_row = all_rows(sides)
        rows = [row for row in every_row if re.search(arguments.only, row.name)]
        if not rows:
            raise BenchError(f"no row's name matches {arguments.only}; --list names them")
        if arguments.list:
            print("\n".join(row.name for row in rows))
            return
        if arguments.unit and programs.ours(arguments.unit).version != arguments.unit:
            raise BenchError(f"this machine has no {tables.UNIT_NAMES[arguments.unit]}")
        units = [arguments.unit] if arguments.unit else programs.units()
        figures = measure(rows, units, rounds)
        hertz = sides.hertz(units[0])
    results = Results(
        processor=machine.processor(),
        cores=len(machine.CORES),
        gigahertz=hertz / 1e9,
        busy_cores=max(0, machine.others_seconds() - others) / (time.monotonic() - start),
        commit=machine.commit(),
        rounds=rounds,
        clock=arguments.clock,
        complete=not (arguments.quick or arguments.unit),
        versions=sorted(programs.versions, key=str.lower),
        figures=figures,
        rows=[row.name for row in every_row],
    )
    print(tables.report([results], padded=True))
    # A run that is not fit to record leaves the last one that is alone.
    path = folder / ("results.json" if results.complete else "partial.json")
    write_atomically(path, results.to_json())
    written = [path]
    for kind, draw in (("ratios", plot.draw_ratios), ("batches", plot.draw_batches)):
        picture = path.with_name(f"{path.stem}-{kind}.png")
        picture.unlink(missing_ok=True)
        written += [picture] if draw([results], picture) else []
    print("Wrote", ", ".join(map(str, written)))


def write_docs(source: Path, root: Path) -> None:
    if not source.exists():
        raise BenchError(f"there is no {source}; `make bench` writes it, unless it is QUICK")
    recorded = root / "bench/recorded.json"
    results = Results.from_json(source.read_text(encoding="utf-8"))
    runs = record.updated(record.load(recorded), results)
    blocks = {
        root / "README.md": headlines.report(runs),
        root / "docs/performance.md": tables.report(runs, padded=False),
    }
    pages = {
        path: tables.with_block(path.read_text(encoding="utf-8"), block)
        for path, block in blocks.items()
    }
    for path, text in {recorded: record.to_json(runs), **pages}.items():
        write_atomically(path, text)
    plot.draw_ratios(runs, root / "docs/performance.svg")
    plot.draw_batches(runs, root / "docs/performance-batches.svg")


def main(words: list[str]) -> int:
    arguments = parse(words)
    folder = arguments.build.resolve() / "bench"
    try:
        if arguments.docs:
            write_docs(folder / "results.json", machine.ROOT)
        else:
            folder.mkdir(parents=True, exist_ok=True)
            run(arguments, folder)
    except (BenchError, OSError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
