"""Exports a core as Vivado IP with AXI4-Stream ports, with its data sheet and test vectors."""

import re
import sys
from dataclasses import replace
from pathlib import Path

from pqaccel_dev.platforms import ROOT
from pqaccel_dev.platforms.card import Card
from pqaccel_dev.platforms.catalog import Kernel
from pqaccel_dev.vitis.data_sheet import data_sheet, vector_design
from pqaccel_dev.vitis.hls import tcl_command, tcl_word
from pqaccel_dev.vitis.steps import Command, Make, Step
from pqaccel_dev.vitis.xclbin import kernel_headers, vitis_defines

MAX_CLOCK_MHZ = 1000


def for_part(card: Card, part: str, clock_mhz: str) -> Card:
    """What is left out is the card's."""
    if part and not re.fullmatch(r"\w[\w-]*", part, re.ASCII):
        raise ValueError(f"PART is {part!r}, and should look like xczu7ev-ffvc1156-2-e")
    if clock_mhz and not (clock_mhz.isdecimal() and 1 <= int(clock_mhz) <= MAX_CLOCK_MHZ):
        raise ValueError(f"CLOCK_MHZ is {clock_mhz!r}, and must be from 1 to {MAX_CLOCK_MHZ}")
    return replace(card, part=part.lower() or card.part, clock_mhz=int(clock_mhz or card.clock_mhz))


def ip_steps(card: Card, kernel: Kernel, build: Path, tool: str) -> list[Step]:
    folder = build / "ip" / kernel.name
    archive = folder / f"{kernel.name}.zip"
    defines = [f"-D{define}" for define in (*vitis_defines(kernel), "PQ_AXIS")]
    flags = tcl_word("-std=c++14", f"-I{ROOT}", f"-I{build}", *defines)
    script = [
        "open_project -reset project",
        f"set_top {kernel.top}",
        f"add_files {tcl_word(kernel.source)} -cflags {flags}",
        "open_solution -reset solution -flow_target vivado",
        f"set_part {card.part}",
        f"create_clock -period {1000 / card.clock_mhz:.3f}",
        "csynth_design",
        f"export_design -format ip_catalog -vendor pqaccel -output {tcl_word(archive)}",
    ]
    export = tcl_command(tool, folder, script)
    export = replace(export, files={**export.files, "README.md": data_sheet(card, kernel, build)})
    steps: list[Step] = []
    if design := vector_design(kernel):
        python: list[str | Path] = ["env", f"PYTHONPATH={ROOT / 'scripts'}", sys.executable]
        steps += [
            Command(build, ["cmake", "--build", ".", "--target", f"cycles_{design.scheme}"]),
            Command(folder, [*python, "-m", "pqaccel_dev.vitis.vectors", build, design.name]),
        ]
    return [*steps, Make(archive, [kernel.source, *kernel_headers(build)], export)]
