"""The Tcl script that simulates, synthesises or co-simulates one kernel in Vitis HLS."""

import re
from collections.abc import Sequence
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


def tcl_word(*parts: str | Path) -> str:
    """One Tcl word, which Tcl does not expand."""
    return '"' + re.sub(r'[\\"$[\]{}]', r"\\\g<0>", " ".join(map(str, parts))) + '"'


def _script(action: str, card: Card, kernel: Kernel, build: Path) -> list[str]:
    flags = [f"-I{ROOT}", f"-I{build}", *(f"-D{define}" for define in vitis_defines(kernel))]
    lines = [
        "open_project -reset project",
        f"set_top {kernel.top}",
        f"add_files {tcl_word(kernel.source)} -cflags {tcl_word('-std=c++14', *flags)}",
    ]
    if action != "csynth":
        bench_flags = tcl_word("-std=c++17", *flags, f"-I{ROOT}/host/include")
        lines += [
            f"add_files -tb {tcl_word(kernel.bench)} -cflags {bench_flags}",
            f"source {tcl_word(build / 'generated/bench_libraries.tcl')}",
        ]
    return [
        *lines,
        "open_solution -reset solution -flow_target vitis",
        f"set_part {card.part}",
        f"create_clock -period {1000 / card.clock_mhz:.3f}",
        *ACTIONS[action],
    ]


def tcl_command(tool: str, folder: Path, lines: Sequence[str]) -> Command:
    """An error in the script ends the tool with status 1."""
    body = "".join(f"  {line}\n" for line in lines)
    script = (
        f"if {{[catch {{\n{body}}} problem]}} {{\n  puts stderr $problem\n  exit 1\n}}\nexit 0\n"
    )
    arguments = ["-f"] if tool == "vitis_hls" else ["--mode", "hls", "--tcl"]
    return Command(folder, [tool, *arguments, SCRIPT], {SCRIPT: script})


def hls_command(action: str, card: Card, kernel: Kernel, build: Path, tool: str) -> Command:
    folder = build / "vitis" / card.name / action / kernel.name
    return tcl_command(tool, folder, _script(action, card, kernel, build))
