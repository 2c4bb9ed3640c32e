"""`make cycles`. docs/kernels.md describes it."""

import argparse
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

from pqaccel.files import write_atomically
from pqaccel_dev.cycles import figures, report
from pqaccel_dev.cycles.designs import Design, select
from pqaccel_dev.cycles.launch import Launch, build_programs, launch, parse_depths
from pqaccel_dev.cycles.results import Result, problems_with, result_of
from pqaccel_dev.platforms.card import load_card

TIMELINE_COUNT = 12


def count(options: argparse.Namespace) -> int:
    chosen, depths, card = select(options.designs), parse_depths(options.depths), load_card()
    if depths and options.record:
        raise ValueError("RECORD takes the depths of the source, so leave out DEPTHS")
    build, folder = options.build, options.build / "cycles"
    if not options.built:
        build_programs(build, chosen, options.jobs)

    def measure(design: Design) -> tuple[Launch, Result, list[str]]:
        run = launch(build, design, design.count, depths=depths)
        result = result_of(build, design, run, card, as_written=not depths)
        return run, result, problems_with(build, design, run)

    with ThreadPoolExecutor(options.jobs) as pool:
        runs, results, problems = zip(*pool.map(measure, chosen), strict=True)
    if unknown := depths.keys() - {fifo["name"] for run in runs for fifo in run.fifos}:
        raise ValueError(f"these designs have no FIFO named {min(unknown)!r}")
    folder.mkdir(exist_ok=True)
    write_atomically(folder / "results.json", json.dumps(list(map(asdict, results)), indent=1))
    if options.stages:
        for design, run in zip(chosen, runs, strict=True):
            print(report.stage_table(design.name, run))
    print(report.summary(results, card))
    if options.timeline:
        from pqaccel_dev.cycles.timeline import draw_timeline  # matplotlib is slow to load

        for design in chosen:
            items = min(design.count, TIMELINE_COUNT)
            run = launch(build, design, items, keep_work=True, depths=depths)
            draw_timeline(design.name, run, folder / f"{design.name}.png")
            print(f"Drew {folder / design.name}.png")
    for design, found in zip(chosen, problems, strict=True):
        for problem in found:
            print(f"error: {design.name}: {problem}", file=sys.stderr)
    if options.record and not any(problems):
        figures.record((result.design, figures.Figure.of(result)) for result in results)
    return 1 if any(problems) else 0


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m pqaccel_dev.cycles", description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--designs", default="")
    parser.add_argument("--depths", default="")
    for flag in ("built", "stages", "timeline", "record"):
        parser.add_argument(f"--{flag}", action="store_true")
    try:
        return count(parser.parse_args(words))
    except ValueError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
