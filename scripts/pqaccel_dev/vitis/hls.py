"""The Tcl script that simulates, synthesises or co-simulates one kernel in Vitis HLS."""

import re
from pathlib import Path

from pqaccel_dev.platforms import ROOT
from pqaccel_dev.platforms.card import Card
from pqaccel_dev.platforms.catalog import Kernel
from pqaccel_dev.vitis.steps import Command
from pqaccel_dev.vitis.xclbin import vitis_defines

ACTIONS = {
    "csim": ["csim_design -O -ldflags $libraries"],
    "csynth": ["csynth_design"],
    "cosim": ["csynth_design", "cosim_design -O -rtl verilog -ldflags $libraries"],
}
SCRIPT = "run.tcl"


def _word(*parts: str | Path) -> str:
    """One Tcl word, which Tcl does not expand."""
    return '"' + re.sub(r'[\\"$[\]{}]', r"\\\g<0>", " ".join(map(str, parts))) + '"'


def _script(action: str, card: Card, kernel: Kernel, build: Path) -> str:
    flags = [f"-I{ROOT}", f"-I{build}", *(f"-D{define}" for define in vitis_defines(kernel))]
    lines = [
        "open_project -reset project",
        f"set_top {kernel.top}",
        f"add_files {_word(kernel.source)} -cflags {_word('-std=c++14', *flags)}",
    ]
    if action != "csynth":
        bench_flags = _word("-std=c++17", *flags, f"-I{ROOT}/host/include")
        lines += [
            f"add_files -tb {_word(kernel.bench)} -cflags {bench_flags}",
            f"source {_word(build / 'generated/bench_libraries.tcl')}",
        ]
    lines += [
        "open_solution -reset solution -flow_target vitis",
        f"set_part {card.part}",
        f"create_clock -period {1000 / card.clock_mhz:.3f}",
        *ACTIONS[action],
    ]
    body = "".join(f"  {line}\n" for line in lines)
    return f"if {{[catch {{\n{body}}} problem]}} {{\n  puts stderr $problem\n  exit 1\n}}\nexit 0\n"


def hls_command(action: str, card: Card, kernel: Kernel, build: Path, tool: str) -> Command:
    arguments = ["-f"] if tool == "vitis_hls" else ["--mode", "hls", "--tcl"]
    folder = build / "vitis" / card.name / action / kernel.name
    return Command(
        folder, [tool, *arguments, SCRIPT], {SCRIPT: _script(action, card, kernel, build)}
    )
