"""Runs Bambu, Verilator and Yosys on a stage, and caches what each of them makes."""

import hashlib
import json
import shutil
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

from pqaccel_dev.platforms import ROOT
from pqaccel_dev.platforms.process import capture
from pqaccel_dev.rtl.designs import FlowError, Stage

CLOCK_NS = 4
TOOL_SECONDS = 3600
LARGE_VERILOG_BYTES = 3_000_000
CLANG = "clang++-16"  # Bambu's front end
PROVIDERS = {
    "bambu": "PandA Bambu 2024.04",
    "verilator": "Debian's verilator",
    "yosys": "Debian's yosys",
    CLANG: "Debian's clang-16",
}
BAMBU_OPTIONS = (
    "--top-fname=stage",
    "--compiler=I386_CLANG16",
    "--std=c++14",
    "-O2",
    "-fno-unroll-loops",
    "--generate-interface=INFER",
    "--channels-type=MEM_ACC_11",
    "--channels-number=1",
    "--device-name=xcu280-2Lfsvh2892-VVD",
    f"--clock-period={CLOCK_NS}",
    "--panda-parameter=predicate-LDST=1",  # a conditional store is no branch
    # LLVM would otherwise merge stores to different RAMs, and give up telling 100 RAMs apart.
    "--extra-gcc-options=-mllvm -sink-common-insts=false -mllvm -memssa-check-limit=100000",
    "-v3",
)
HARNESS_FILES = ("rtl/harness.hpp", "rtl/stream_files.hpp")
VERILATOR_OPTIONS = (
    *("--cc", "--exe", "--build", "--no-timing", "--top-module", "stage", "-o", "simulate"),
    *("-Wno-fatal", "-Wno-lint", "-Wno-style", "--output-split", "0", "-MAKEFLAGS", "OPT_FAST=-O1"),
)
YOSYS_SCRIPT = (
    "read_verilog -sv -defer stage.v; synth_xilinx -family xcup -flatten -noiopad -top stage; "
    "tee -q -o cells.json stat -json"
)

# The LUTs that a cell fills when it is a memory or a shift register.
MEMORY_LUTS = {
    **dict.fromkeys(("SRL16E", "SRLC32E", "RAM32X1S", "RAM64X1S"), 1),
    **dict.fromkeys(("RAM32X1D", "RAM64X1D", "RAM128X1S"), 2),
    **dict.fromkeys(("RAM32M", "RAM64M", "RAM128X1D", "RAM256X1S"), 4),
    **dict.fromkeys(("RAM32M16", "RAM64M8", "RAM256X1D", "RAM512X1S"), 8),
    **dict.fromkeys(("RAM32X16DR8", "RAM64X8SW"), 8),
}
CELL_COSTS: dict[str, Mapping[str, float]] = {
    "lut": {**{f"LUT{inputs}": 1 for inputs in range(1, 7)}, **MEMORY_LUTS},
    "ff": dict.fromkeys(("FDRE", "FDSE", "FDCE", "FDPE"), 1),
    "dsp": {"DSP48E2": 1},
    "bram": {"RAMB36E2": 1, "RAMB18E2": 0.5},
}
FREE_CELLS = {"BUFG", "CARRY4", "CARRY8", "INV", "MUXF7", "MUXF8", "MUXF9", "GND", "VCC"}


def area_of(cells: Mapping[str, int]) -> dict[str, float]:
    """Refuses a cell that it does not know, which would otherwise count as nothing."""
    unknown = set(cells) - FREE_CELLS - {cell for costs in CELL_COSTS.values() for cell in costs}
    if unknown:
        raise FlowError(f"Yosys used cells of unknown area: {', '.join(sorted(unknown))}")
    return {
        resource: sum(cost * cells.get(cell, 0) for cell, cost in costs.items())
        for resource, costs in CELL_COSTS.items()
    }


def run(command: Sequence[str | Path], folder: Path, seconds: float = TOOL_SECONDS) -> str:
    """Returns the output of a tool that succeeds."""
    try:
        status, output = capture(command, folder, seconds)
    except TimeoutError as error:
        raise FlowError(str(error)) from None
    if status != 0:
        raise FlowError(f"{Path(command[0]).name} failed:\n" + "\n".join(output.splitlines()[-20:]))
    return output


def require_tools() -> None:
    missing = [f"{tool} ({source})" for tool, source in PROVIDERS.items() if not shutil.which(tool)]
    if missing:
        raise FlowError(f"the open flow needs these on the PATH: {', '.join(missing)}")


@cache
def version(tool: str) -> str:
    lines = run([tool, "-V" if tool == "yosys" else "--version"], ROOT).splitlines()
    return next((line for line in lines if "Version:" in line), lines[0]).strip()


def _area_key(verilog: Path) -> object:
    return (verilog.name, YOSYS_SCRIPT, version("yosys"))


class Toolchain:
    def __init__(self, build: Path, cache_folder: Path) -> None:
        self._includes = (f"-I{ROOT}", f"-I{build}")
        self._cache = cache_folder

    def _folder(self, kind: str, key: object) -> Path:
        return self._cache / f"{kind}-{hashlib.sha256(repr(key).encode()).hexdigest()[:20]}"

    def cached(self, kind: str, key: object, label: str, make: Callable[[Path], None]) -> Path:
        """The folder that `make` filled for this key. An interrupted one is never kept."""
        folder = self._folder(kind, key)
        if not folder.is_dir():
            print(f"  {kind}: {label}", file=sys.stderr, flush=True)
            self._cache.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self._cache) as scratch:
                work = Path(scratch) / "work"
                work.mkdir()
                make(work)
                if not folder.is_dir():
                    work.rename(folder)
        return folder

    def verilog(self, stage: Stage) -> Path:
        """A folder with stage.v, its memories' contents, and Bambu's log."""

        def make(folder: Path) -> None:
            (folder / "stage.cpp").write_text(stage.top())
            log = run(["bambu", "stage.cpp", *BAMBU_OPTIONS, *self._includes], folder)
            (folder / "bambu.log").write_text(log)
            shutil.rmtree(folder / "HLS_output", ignore_errors=True)

        key = (self._compiled(stage), stage.ports, BAMBU_OPTIONS, version("bambu"))
        return self.cached("bambu", key, stage.function, make)

    def simulator(self, stage: Stage, verilog: Path) -> Path:
        def make(folder: Path) -> None:
            (folder / "main.cpp").write_text(stage.harness())
            shutil.copytree(ROOT / "rtl", folder / "objects/rtl")
            sources = (verilog / "stage.v", "main.cpp")
            # Optimising a very large model takes far longer than running it.
            large = (verilog / "stage.v").stat().st_size > LARGE_VERILOG_BYTES
            options = (*VERILATOR_OPTIONS, *(("-MAKEFLAGS", "OPT_FAST=-O0") if large else ()))
            run(["verilator", *options, "-Mdir", "objects", *sources], folder)
            (folder / "objects/simulate").rename(folder / "simulate")
            shutil.rmtree(folder / "objects")

        harness = [path.read_text() for path in map(ROOT.joinpath, HARNESS_FILES)]
        key = (verilog.name, stage.harness(), harness, VERILATOR_OPTIONS, version("verilator"))
        return self.cached("verilator", key, stage.function, make) / "simulate"

    def has_area(self, verilog: Path) -> bool:
        return self._folder("yosys", _area_key(verilog)).is_dir()

    def area(self, stage: Stage, verilog: Path) -> dict[str, float]:
        def make(folder: Path) -> None:
            shutil.copytree(verilog, folder / "source")
            run(["yosys", "-q", "-p", YOSYS_SCRIPT], folder / "source")
            (folder / "source/cells.json").rename(folder / "cells.json")
            shutil.rmtree(folder / "source")

        key = _area_key(verilog)
        report = (self.cached("yosys", key, stage.function, make) / "cells.json").read_text()
        return area_of(json.loads(report)["modules"]["\\stage"]["num_cells_by_type"])

    def _compiled(self, stage: Stage) -> str:
        """The source as unoptimised LLVM, which comments and unused templates do not change."""
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            (folder / "stage.cpp").write_text(stage.top())
            options = ("-std=c++14", "-D__BAMBU__", "-w", "-S", "-emit-llvm", "-o", "-")
            return run([CLANG, *options, *self._includes, "stage.cpp"], folder)
