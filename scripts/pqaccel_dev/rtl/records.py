"""What the open flow has measured, and which of it still holds for today's source."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from pqaccel.files import write_atomically
from pqaccel_dev.cycles.designs import Design
from pqaccel_dev.platforms import ROOT
from pqaccel_dev.rtl.source import source_hash, workload_hash
from pqaccel_dev.rtl.tools import FlowError

MEASURED = ROOT / "rtl/measured.jsonl"
AGREEMENT = 0.05


@dataclass(frozen=True)
class Record:
    design: str
    source_hash: str
    workload_hash: str
    cycles_per_item: float | None
    timed_cycles_per_item: float | None  # of C simulation, given the IIs and depths of Bambu
    area: dict[str, float] | None  # of the core: its stages, their memories, and its FIFOs
    missed_loops: Sequence[str]
    left_out: Sequence[str]  # the stages that could not be joined

    @property
    def disagreement(self) -> float | None:
        if self.timed_cycles_per_item is None or self.cycles_per_item is None:
            return None
        return self.timed_cycles_per_item / self.cycles_per_item - 1

    def note(self, most_loops: int = 3) -> str:
        loops = [*self.missed_loops[:most_loops]]
        loops += [f"{more} more"] if (more := len(self.missed_loops) - len(loops)) else []
        notes = [f"without {', '.join(self.left_out)}"] if self.left_out else []
        return "; ".join(notes + ([f"Bambu missed {', '.join(loops)}"] if loops else []))


def latest_path(build: Path) -> Path:
    return build / "rtl/measured.jsonl"


def read(path: Path) -> dict[str, Record]:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines() if path.exists() else []
        return {x.design: x for x in (Record(**json.loads(line)) for line in lines if line.strip())}
    except (ValueError, TypeError) as error:
        raise FlowError(f"{path} is damaged ({error}); restore or remove it") from None


def write(path: Path, records: Iterable[Record]) -> None:
    lines = sorted(json.dumps(asdict(record)) + "\n" for record in records)
    write_atomically(path, "".join(lines))


def valid(build: Path, design: Design) -> Record | None:
    """From this build's runs or else the recorded ones. Another workload leaves only the area."""
    found = [read(path).get(design.name) for path in (latest_path(build), MEASURED)]
    same = [x for x in found if x and x.source_hash == source_hash(design, build)]
    if not same:
        return None
    area = next((record.area for record in same if record.area), None)
    untimed = replace(same[0], cycles_per_item=None, timed_cycles_per_item=None)
    timed = next((x for x in same if x.workload_hash == workload_hash(design)), untimed)
    return replace(timed, area=area)
