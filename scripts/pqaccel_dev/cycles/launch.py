"""One launch of a design in timed C simulation, and what it shows."""

import json
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pqaccel_dev.cycles.designs import Design


@dataclass(frozen=True)
class Launch:
    """hls_tests/support/audit.hpp describes the stages, the FIFOs and the RAMs."""

    cycles: int
    items: int
    bytes_in: int
    bytes_out: int
    input_digest: int
    matches_model: bool
    timing: int
    shallow_ram_bits: int
    deep_ram_bits: int
    faults: Sequence[str]
    stages: Sequence[Mapping[str, Any]]
    fifos: Sequence[Mapping[str, Any]]
    lent_rams: Sequence[Mapping[str, int]]

    @property
    def cycles_per_item(self) -> float:
        return self.cycles / self.items

    @property
    def busiest(self) -> int:
        """The stage that bounds the rate."""
        return max(range(len(self.stages)), key=lambda index: self.stages[index]["busy"])

    def waits(self, stage: int) -> list[tuple[int, str]]:
        """The cycles for which a stage waited on each of its FIFOs, the longest first."""
        sides = (("reader", "empty"), ("writer", "full"))
        found = [
            (fifo[f"{state}_cycles"], f"{fifo['name']} {state}")
            for fifo in self.fifos
            for side, state in sides
            if fifo[side] == stage and fifo[f"{state}_cycles"]
        ]
        return sorted(found, reverse=True)


def parse_depths(text: str) -> dict[str, int]:
    pairs = [word.partition("=") for word in text.replace(",", " ").split()]
    if not all(depth.isdecimal() and 0 < int(depth) <= 1 << 20 for _, _, depth in pairs):
        raise ValueError(f"DEPTHS must be like 'sums=64 terms=8', and is {text!r}")
    return {name: int(depth) for name, _, depth in pairs}


def build_programs(build: Path, chosen: Sequence[Design], jobs: int) -> None:
    programs = sorted({f"cycles_{design.scheme}" for design in chosen})
    command = ["cmake", "--build", str(build), "--parallel", str(jobs), "--target", *programs]
    if subprocess.run(command, check=False).returncode != 0:
        raise ValueError("the build failed")


def launch(
    build: Path,
    design: Design,
    count: int,
    *,
    secret: int = 0,
    keep_work: bool = False,
    traffic: Path | None = None,
    depths: Mapping[str, int] | None = None,
    loops: Mapping[str, tuple[int, int]] | None = None,
) -> Launch:
    """`depths` replaces FIFOs' depths by name, and `loops` the II and depth of "stage/loop".

    With `traffic`, the stages' arguments are kept, and their words are written to that folder.
    """
    words: list[object] = [build / f"tests/cycles_{design.scheme}", design.name, count, secret]
    words += ["work"] if keep_work else []
    words += ["traffic", traffic] if traffic else []
    for name, depth in (depths or {}).items():
        words += ["depth", name, depth]
    for name, pipelining in (loops or {}).items():
        words += ["loop", name, *pipelining]
    result = subprocess.run(list(map(str, words)), capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise ValueError(f"{design.name}: {result.stderr.strip() or 'the simulation crashed'}")
    return Launch(**json.loads(result.stdout))
