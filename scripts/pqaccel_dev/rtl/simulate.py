"""Verilates each stage once, and runs the stages of a core together through rtl/join.cpp."""

import json
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pqaccel_dev.cycles.launch import Launch
from pqaccel_dev.platforms import ROOT
from pqaccel_dev.rtl import rams
from pqaccel_dev.rtl.bambu import Verilog
from pqaccel_dev.rtl.graph import Leaf, group_of, rounds_of
from pqaccel_dev.rtl.tools import Cache, run, version

VERILATOR_OPTIONS = (
    *("--cc", "--no-timing", "--top-module", "stage", "--output-split", "0"),
    *("-Wno-fatal", "-Wno-lint", "-Wno-style"),
)
COMPILE = ("c++", "-std=c++17", "-w", f"-I{ROOT}")
LIBRARY = ("-shared", "-fPIC", "-Wl,-Bsymbolic")


@dataclass(frozen=True)
class Trial:
    cycles: int
    timing: int  # a digest of the cycle in which each word moved
    wrong: Sequence[str]  # the outputs that differ from C simulation's


def _text(*names: str) -> list[str]:
    return [(ROOT / "rtl" / name).read_text() for name in names]


@cache
def _verilator_include() -> Path:
    return Path(run(["verilator", "--getenv", "VERILATOR_ROOT"], ROOT).strip()) / "include"


def _wrapper(verilog: str) -> str:
    pins = set(re.findall(r"\w+", verilog.rpartition("module stage(")[2].partition(")")[0]))
    text = ""
    for pin in sorted(pins):
        if port := re.fullmatch(r"(a(\d+)_(\d+))_address0", pin):
            writes = f"{port[1]}_d0" in pins
            enable, data = ("we0", "d0") if writes else ("ce0", "q0")
            text += (
                f"  pins->ports.push_back({{{port[2]}, {port[3]}, {str(writes).lower()}, "
                f"&m->{pin}, &m->{port[1]}_{enable}, &m->{port[1]}_{data}}});\n"
            )
        elif re.fullmatch(r"a\d+", pin):
            text += f"  pins->scalars.push_back({{{pin[1:]}, &m->{pin}}});\n"
    return (
        '#include "rtl/pins.hpp"\nextern "C" void make_stage(pqaccel::rtl::Pins* pins) {\n'
        "  Vstage* m = new Vstage;\n"
        "  *pins = {&m->clock, &m->reset, &m->start_port, &m->done_port,\n"
        "           [](void* model) { static_cast<Vstage*>(model)->eval(); }, m};\n"
        f"{text}}}\n"
    )


def joiner(store: Cache) -> Path:
    def make(folder: Path) -> None:
        run([*COMPILE, "-O1", ROOT / "rtl/join.cpp", "-ldl", "-o", "join"], folder)

    return store.get("join", _text("join.cpp", "pins.hpp"), "", make) / "join"


def model_of(store: Cache, verilog: Verilog) -> Path:
    """A folder with stage.so and its memories' contents."""
    include = _verilator_include()
    compile_ = (*COMPILE, *LIBRARY, f"-I{include}", f"-I{include}/vltstd")

    def make_runtime(folder: Path) -> None:
        sources = (include / "verilated.cpp", include / "verilated_threads.cpp")
        run([*compile_, "-O1", *sources, "-pthread", "-o", "libverilated.so"], folder)

    runtime = store.get("runtime", version("verilator"), "", make_runtime)

    def make(folder: Path) -> None:
        source = verilog.folder / "stage.v"
        run(["verilator", *VERILATOR_OPTIONS, "-Mdir", "objects", source, rams.SOURCE], folder)
        parts = "".join(f'#include "{x.name}"\n' for x in sorted(folder.glob("objects/*.cpp")))
        (folder / "objects/all.cc").write_text(parts + _wrapper(source.read_text()))
        link = (f"-L{runtime}", "-lverilated", f"-Wl,-rpath,$ORIGIN/../{runtime.name}")
        run([*compile_, "-O1", "objects/all.cc", *link, "-o", "stage.so"], folder)
        shutil.rmtree(folder / "objects")
        for contents in verilog.folder.glob("*.mem"):
            shutil.copy(contents, folder)

    key = (verilog.folder.name, runtime.name, VERILATOR_OPTIONS, _text("pins.hpp", "ram.v"))
    return store.get("verilator", key, verilog.label, make)


def simulate(
    join: Path, stages: Sequence[tuple[Leaf, Path]], launch: Launch, traffic: Path
) -> Trial:
    """`traffic` has the launch's words. A FIFO that any other stage touches is an edge, where the
    words of C simulation are replayed or expected."""
    folder = Path(tempfile.mkdtemp(dir=traffic))
    files = [(*map(int, x.stem.split("-")), x.suffix) for x in traffic.glob("*-*.*")]
    joined = {leaf.index for leaf, _ in stages}
    users = Counter(fifo for _, fifo, _ in files)
    inner = {x for x in users if users[x] == 2} - {x for user, x, _ in files if user not in joined}
    numbers: dict[tuple[int, int], int] = {}
    expected: dict[int, tuple[str, Path]] = {}
    fifo_lines, stage_lines = [], []

    def number_of(stage: int, fifo: int, size: int) -> int:
        key = (0 if fifo in inner else stage, fifo)
        if key not in numbers:
            number = numbers[key] = len(numbers)
            row = launch.fifos[fifo]
            depth, size = (row["depth"], size) if fifo in inner else (0, row["bytes"])
            fifo_lines.append(f"fifo {row['name']} {depth} {size}")
            if fifo not in inner and (stage, fifo, ".in") in files:
                (folder / f"{number}.in").symlink_to(traffic / f"{stage}-{fifo}.in")
            elif fifo not in inner and (stage, fifo, ".out") in files:
                expected[number] = (row["name"], traffic / f"{stage}-{fifo}.out")
        return numbers[key]

    for leaf, model in stages:
        runs = leaf.runs(launch)
        words = [launch.stages[leaf.index]["name"], json.dumps(str(model), ensure_ascii=False)]
        words += [group_of(launch, leaf.index), len(runs[0]), len(runs)]
        words += [
            -1 if fifo < 0 else number_of(leaf.index, fifo, size)
            for (fifo, _), size in zip(runs[0], leaf.function.sizes, strict=True)
        ]
        for number, arguments in zip(rounds_of(launch, leaf.index), runs, strict=True):
            words += [number, *(value for _, value in arguments)]
        stage_lines.append(" ".join(map(str, ["stage", *words])))
    (folder / "plan").write_text("\n".join([*fifo_lines, *stage_lines]))
    cycles, timing = map(int, run([join], folder).split()[-2:])
    wrong = [
        name
        for number, (name, path) in expected.items()
        if (folder / f"{number}.out").read_bytes() != path.read_bytes()
    ]
    return Trial(cycles, timing, wrong if expected else ["every output"])
