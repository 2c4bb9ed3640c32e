"""Writes a design's stimulus.hex and expected.hex here: python -m ...vectors BUILD DESIGN."""

import struct
import sys
import tempfile
from pathlib import Path

from pqaccel.files import write_atomically
from pqaccel_dev.cycles.designs import Design, designs
from pqaccel_dev.cycles.launch import launch

RECORDS = 2


def _lines(beats: list[int], period: int) -> str:
    """As $readmemh takes them: TLAST, which ends each period, and then TDATA."""
    return "".join(f"{i % period == 0:d}{beat:016x}\n" for i, beat in enumerate(beats, 1))


def vectors(build: Path, design: Design) -> dict[str, str]:
    """The beats that the core moved in a simulation whose output was the model's."""
    with tempfile.TemporaryDirectory() as folder:
        run = launch(build, design, RECORDS, traffic=Path(folder))
        if not run.matches_model:
            raise ValueError(f"{design.name}: the output differs from the model's")

        def beats(name: str) -> list[int]:
            index, fifo = next(x for x in enumerate(run.fifos) if x[1]["name"] == name)
            words = Path(folder, f"{fifo['writer']}-{index}.out")
            return [beat for (beat,) in struct.iter_unpack("<Q", words.read_bytes())]

        given, expected = beats("beats_in"), beats("beats_out")
    record_beats = len(expected) // RECORDS
    packet = [RECORDS | record_beats << 32, *given]
    return {
        "stimulus.hex": _lines(packet, len(packet)),
        "expected.hex": _lines(expected, record_beats),
    }


if __name__ == "__main__":
    for file_name, text in vectors(Path(sys.argv[1]), designs()[sys.argv[2]]).items():
        write_atomically(Path(file_name), text)
