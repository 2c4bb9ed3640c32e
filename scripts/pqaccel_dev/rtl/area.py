"""Areas from Yosys: of a stage with its memories, of FIFOs, and of other RAMs."""

import json
import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from pqaccel_dev.platforms import ROOT
from pqaccel_dev.rtl import rams
from pqaccel_dev.rtl.bambu import Verilog
from pqaccel_dev.rtl.tools import Cache, FlowError, run, version

SYNTHESIS = "synth_xilinx -family xcup -uram -nowidelut -noiopad -top stage"
REPORT = "tee -q -o cells.json stat -json"
STAGE_SCRIPT = f"read_verilog -sv -defer stage.v ram.v; {SYNTHESIS} -flatten; {REPORT}"
SHAPES_SCRIPT = f"read_verilog -sv stage.v; {SYNTHESIS}; {REPORT}"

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
    "uram": {"URAM288": 1},
}
Area = dict[str, float]
FREE_CELLS = {"BUFG", "CARRY4", "CARRY8", "INV", "MUXF7", "MUXF8", "MUXF9", "GND", "VCC"}


def area_of(cells: Mapping[str, int]) -> Area:
    """Refuses a cell that it does not know, which would otherwise count as nothing."""
    unknown = set(cells) - FREE_CELLS - {cell for costs in CELL_COSTS.values() for cell in costs}
    if unknown:
        raise FlowError(f"Yosys used cells of unknown area: {', '.join(sorted(unknown))}")
    return {
        resource: sum(cost * cells.get(cell, 0) for cell, cost in costs.items())
        for resource, costs in CELL_COSTS.items()
    }


def total(areas: Iterable[Area]) -> Area:
    listed = list(areas)
    return {resource: sum(area[resource] for area in listed) for resource in CELL_COSTS}


def text_of(area: Area) -> str:
    text = "{lut:,.0f} LUT, {ff:,.0f} FF, {dsp:.0f} DSP, {bram:g} BRAM36, {uram:g} URAM"
    return text.format(**area)


def _cells(script: str, folder: Path) -> dict[str, dict[str, int]]:
    run(["yosys", "-q", "-p", script], folder)
    # Yosys 0.23 writes a table into the JSON after the modules, if there is a hierarchy.
    text = (folder / "cells.json").read_text().partition('"modules":')[2].lstrip()
    modules = json.JSONDecoder().raw_decode(text)[0]
    return {name.lstrip("\\"): module["num_cells_by_type"] for name, module in modules.items()}


def _keep(cells: Mapping[str, int], folder: Path) -> None:
    (folder / "cells.json").write_text(json.dumps(cells))


def _kept(folder: Path) -> Area:
    return area_of(json.loads((folder / "cells.json").read_text()))


def _stage_key(verilog: Verilog) -> object:
    return (verilog.folder.name, STAGE_SCRIPT, rams.SOURCE.read_text(), version("yosys"))


def is_known(cache: Cache, verilog: Verilog) -> bool:
    return cache.place("yosys", _stage_key(verilog)).is_dir()


def stage_area(cache: Cache, verilog: Verilog) -> Area:
    def make(folder: Path) -> None:
        shutil.copytree(verilog.folder, folder / "source")
        shutil.copy(rams.SOURCE, folder / "source")
        path = folder / "source/stage.v"
        # This input of `once_known` only steers Bambu's schedule, and is always zero.
        path.write_text(path.read_text().replace(".in_port_never(never)", ".in_port_never(32'd0)"))
        _keep(_cells(STAGE_SCRIPT, folder / "source")["stage"], folder)
        shutil.rmtree(folder / "source")

    return _kept(cache.get("yosys", _stage_key(verilog), verilog.label, make))


def modules_area(cache: Cache, module: str, shapes: Sequence[tuple[int, int]]) -> Area:
    """Of rtl/MODULE.v for each of these bits and depths. Yosys is slow to start, so the new shapes
    share one run."""
    source = (ROOT / f"rtl/{module}.v").read_text()
    keys = {shape: (shape, source, SHAPES_SCRIPT, version("yosys")) for shape in shapes}
    new = {f"shape_{x[0]}_{x[1]}": x for x in keys if not cache.place(module, keys[x]).is_dir()}
    if new:
        modules = "".join(
            source.replace(
                f"{module} #(BITS = 64, DEPTH = 2)", f"{name} #(BITS = {x[0]}, DEPTH = {x[1]})"
            )
            for name, x in new.items()
        )
        instances = "".join(f"(* keep *) {name} {name}_();\n" for name in new)
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "stage.v").write_text(f"{modules}module stage;\n{instances}endmodule\n")
            cells = _cells(SHAPES_SCRIPT, Path(scratch))
        for name, shape in new.items():
            cache.get(module, keys[shape], "", partial(_keep, cells[name]))
    return total(_kept(cache.place(module, keys[shape])) for shape in shapes)
