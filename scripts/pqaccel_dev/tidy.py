"""Runs clang-tidy on every C++ source: python -m pqaccel_dev.tidy BUILD.

A source that the build compiles several times (per vector width, per parameter set) is checked
once, with its last command. One that no command covers is an error.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CLANG_TIDY = ["clang-tidy-16", "--quiet", "--config-file=.clang-tidy", "--extra-arg=-w"]


def sources_of(unit: Path) -> set[Path]:
    """The unit itself and, if it is a unity file or a wrapper, the sources that it includes."""
    included = re.findall(r'^#include "(/.*\.cpp)"', unit.read_text(), re.MULTILINE)
    return {unit}.union(*(sources_of(Path(name)) for name in included))


def project_sources() -> set[Path]:
    listing = subprocess.check_output(["git", "ls-files", "-z", "*.cpp"], text=True)
    return {Path(name).resolve() for name in listing.split("\0") if name}


def check(entry: dict[str, str], database: str) -> bool:
    command = [*CLANG_TIDY, "-p", database, entry["file"]]
    if "-DPQ_VITIS" in entry["command"]:
        # AMD's integers have copy constructors, but they are wires, and are passed as integers.
        command.append("--checks=-performance-unnecessary-value-param")
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout, result.stderr, flush=True)
    return result.returncode == 0


def main(build: Path) -> int:
    unchecked = project_sources()
    chosen = []
    for entry in reversed(json.loads((build / "compile_commands.json").read_text())):
        covered = {source.resolve() for source in sources_of(Path(entry["file"]))}
        if covered & unchecked:
            chosen.append(entry)
            unchecked -= covered
    for source in sorted(unchecked):
        print(f"{source} is in no CMake target, so clang-tidy cannot check it")
    with tempfile.TemporaryDirectory() as database, ThreadPoolExecutor(os.cpu_count()) as pool:
        Path(database, "compile_commands.json").write_text(json.dumps(chosen))
        clean = list(pool.map(lambda entry: check(entry, database), chosen))
    print(f"clang-tidy: {sum(clean)} of {len(clean)} units are clean")
    return 0 if all(clean) and not unchecked else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
