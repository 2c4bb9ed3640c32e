"""The commands behind make/rtl.mk."""

import argparse
import signal
import sys
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from pqaccel_dev.cycles.designs import Design, select
from pqaccel_dev.cycles.launch import build_programs, parse_depths
from pqaccel_dev.cycles.report import cycles_text
from pqaccel_dev.rtl import area, figures, records, tables
from pqaccel_dev.rtl.bambu import Function, scripts_digest
from pqaccel_dev.rtl.measure import Flow
from pqaccel_dev.rtl.tools import Cache, FlowError, require_tools


def summary(record: records.Record) -> str:
    lines = [f"{record.design}: {cycles_text(record.cycles_per_item)} cycles in RTL"]
    if record.disagreement is not None:
        timed = cycles_text(record.timed_cycles_per_item)
        lines.append(f"{timed} in C simulation with Bambu's loops, {record.disagreement:+.1%}")
    lines += [area.text_of(record.area) if record.area else "", record.note(most_loops=20)]
    return "\n  ".join(filter(None, lines))


def measure_all(flow: Flow, chosen: Sequence[Design]) -> int:
    """Goes on past a design that fails, and keeps what was measured if it is interrupted."""
    path = records.latest_path(flow.build)
    status = 0
    for design in chosen:
        try:
            record = flow.measure(design)
            print(summary(record), flush=True)
            if abs(record.disagreement or 0) > records.AGREEMENT:
                raise FlowError(f"the two simulations differ by over {records.AGREEMENT:.0%}")
            if not flow.depths:
                records.write(path, (records.read(path) | {design.name: record}).values())
        except ValueError as error:
            status = 1
            print(f"error: {design.name}: {error}", file=sys.stderr)
    return status


def show_stages(flow: Flow, functions: Sequence[Function]) -> int:
    status = 0
    for function in functions:
        try:
            verilog = flow.compiler.verilog(function)
            print(f"{function.label}, in {verilog.folder}")
            for name, loop in verilog.loops.items():
                print(f"  {name}: II {loop.interval}, depth {loop.depth}", flush=True)
            if size := flow.area_of(verilog):
                print(f"  {area.text_of(size)}", flush=True)
        except FlowError as error:
            status = 1
            print(f"error: {error}", file=sys.stderr)
    return status


def stages_named(flow: Flow, chosen: Sequence[Design], pattern: str) -> list[Function]:
    stages = [
        (run.stages[leaf.index]["name"], leaf.function)
        for run, leaves in map(flow.graph, chosen)
        for leaf in leaves
    ]
    found = {function.name: function for name, function in stages if fnmatchcase(name, pattern)}
    if not found:
        names = ", ".join(dict(stages))
        raise FlowError(f"there is no stage {pattern!r}; choose from {names}")
    return list(found.values())


def measure(options: argparse.Namespace, build: Path) -> int:
    chosen = select(options.designs)
    require_tools()
    cache = Cache(options.cache.expanduser().resolve() / scripts_digest())
    flow = Flow(build, cache, options.jobs, options.area != "0", parse_depths(options.depths))
    if options.header:
        if not options.stage:
            raise FlowError("HEADER needs STAGE, a function that it declares")
        source = f'#include "{Path(options.header).resolve()}"\n'
        return show_stages(flow, flow.compiler.functions(source, [options.stage]))
    build_programs(build, chosen, options.jobs)
    if options.stage:
        return show_stages(flow, stages_named(flow, chosen, options.stage))
    return measure_all(flow, chosen)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="pqaccel_dev.rtl", description=__doc__)
    parser.add_argument("action", choices=("measure", "tables", "figures"))
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--cache", type=Path, default=Path("build/rtl/cache"))
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--area", choices=("0", "1"), default="1")
    for name in ("designs", "depths", "stage", "header"):
        parser.add_argument(f"--{name}", default="")
    options = parser.parse_args(arguments)
    build = options.build.resolve()
    try:
        if options.action == "measure":
            return measure(options, build)
        if options.action == "figures":
            figures.update(build)
        else:
            print("\n".join(f"Wrote {path}" for path in tables.write_tables(build)))
    except (ValueError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the running tool ends too
    sys.exit(main(sys.argv[1:]))
