"""Simulates a design's stages one after another, each on what the earlier ones wrote."""

import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pqaccel_dev.rtl.designs import Design
from pqaccel_dev.rtl.tools import CELL_COSTS, Toolchain, run

CYCLE_LIMIT = 20_000_000
SECRETS = (1, 2)  # beside secret 0, on which cycles are counted

Result = dict[str, Any]


@dataclass(frozen=True)
class Trial:
    matches: bool
    cycles: tuple[int, ...]  # of each stage
    timing: tuple[int, ...]  # each stage's digest of the cycles in which its ports moved


def judge(design: Design, trial: Callable[[int, int], Trial]) -> Result:
    """Runs trial(count, secret) as often as needed. A mismatch leaves no figure."""
    single = trial(design.items, 0)
    double = trial(2 * design.items, 0)
    others = [trial(design.items, secret) for secret in SECRETS]
    matches = all(each.matches for each in (single, double, *others))
    stages = {
        stage.name: (long - short) / design.items
        for stage, short, long in zip(design.stages, single.cycles, double.cycles, strict=True)
    }
    return {
        "design": design.name,
        "cycles_per_item": max(stages.values()) if matches else None,
        **dict.fromkeys(CELL_COSTS),
        "matches_model": matches,
        "composed": len(stages) > 1,
        "constant_time": all(
            (other.cycles, other.timing) == (single.cycles, single.timing) for other in others
        ),
        "stage_cycles": stages if matches else {},
    }


def problem_with(design: Design, result: Result) -> str | None:
    if not result["matches_model"]:
        return "the Verilog's output differs from the model's"
    if design.leaks and result["constant_time"]:
        return "the timing check missed this control's leak"
    if not design.leaks and not result["constant_time"]:
        return "the timing depends on a secret"
    return None


def measure(design: Design, tools: Toolchain, vectors: Path, with_area: bool = True) -> Result:
    verilogs = [tools.verilog(stage) for stage in design.stages]
    simulators = list(map(tools.simulator, design.stages, verilogs))

    def trial(count: int, secret: int) -> Trial:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            case = (str(count), str(secret), design.set)
            run([vectors / design.vectors, "write", *case], folder)
            options = (str(count), str(CYCLE_LIMIT))
            stages = [
                _simulate([simulator, *options], verilog, folder)
                for simulator, verilog in zip(simulators, verilogs, strict=True)
            ]
            cycles, timing = zip(*stages, strict=True)
            verdict = run([vectors / design.vectors, "check", *case], folder)
        return Trial(verdict.strip() == "match", cycles, timing)

    result = judge(design, trial)
    with_area = with_area or all(map(tools.has_area, verilogs))
    if with_area and result["matches_model"] and not design.leaks:
        areas = list(map(tools.area, design.stages, verilogs))
        result.update({name: sum(area[name] for area in areas) for name in CELL_COSTS})
    return result


def _simulate(command: Sequence[str | Path], verilog: Path, folder: Path) -> tuple[int, int]:
    for contents in verilog.glob("*.mem"):
        shutil.copy(contents, folder)
    cycles, timing = run(command, folder).split()[-2:]
    return int(cycles), int(timing)
