"""The commands behind make/rtl.mk."""

import argparse
import signal
import sys
from pathlib import Path

from pqaccel_dev.rtl import figures, records, tables
from pqaccel_dev.rtl.designs import Design, FlowError, select
from pqaccel_dev.rtl.measure import measure, problem_with
from pqaccel_dev.rtl.tools import Toolchain, require_tools


def measure_all(chosen: list[Design], build: Path, cache: Path, with_area: bool) -> int:
    """Goes on past a design that fails, and keeps what was measured if it is interrupted."""
    tools = Toolchain(build, cache)
    results = []
    failures = 0
    records.write_results(build, [])
    for design in chosen:
        try:
            result = measure(design, tools, build / "rtl/vectors", with_area)
            problem = problem_with(design, result)
            if not design.leaks:
                results.append(result)
                records.write_results(build, results)
        except FlowError as error:
            problem = str(error)
        if problem:
            failures += 1
            print(f"{design.name}: {problem}", file=sys.stderr)
        elif design.leaks:
            print(f"{design.name}: the timing check caught this control's leak")
        else:
            area = ", {lut} LUT, {ff} FF, {dsp} DSP, {bram:g} BRAM36" if result["lut"] else ""
            line = ("{design}: {cycles_per_item:.7g} cycles" + area).format(**result)
            print(line + (", composed" if result["composed"] else ""), flush=True)
    print(f"Wrote {records.results_path(build)}")
    return 1 if failures else 0


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="pqaccel_dev.rtl", description=__doc__)
    parser.add_argument("action", choices=("check", "measure", "tables", "figures"))
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--cache", type=Path, default=Path("build/rtl/cache"))
    parser.add_argument("--designs", default="")
    parser.add_argument("--area", choices=("0", "1"), default="1")
    options = parser.parse_args(arguments)
    build = options.build.resolve()
    try:
        if options.action == "tables":
            for path in tables.write_tables(build):
                print(f"Wrote {path}")
        elif options.action == "figures":
            figures.update(build)
        else:
            chosen = select(options.designs)
            require_tools()
            if options.action == "measure":
                return measure_all(
                    chosen, build, options.cache.expanduser().resolve(), options.area != "0"
                )
    except (FlowError, OSError) as error:
        print(f"pqaccel_dev.rtl: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the running tool ends too
    sys.exit(main(sys.argv[1:]))
