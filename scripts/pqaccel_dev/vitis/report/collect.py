"""Finds the reports in a folder, and tells them apart by content."""

import codecs
import hashlib
import re
from collections.abc import Callable
from pathlib import Path

from pqaccel_dev.vitis.report import hls, implementation
from pqaccel_dev.vitis.report.row import Row

SUFFIXES = (".rpt", ".xml", ".info", ".link_summary")
MAX_REPORT_BYTES = 256 << 20
HEAD_BYTES = 16 << 10

Reader = Callable[[str], list[Row]]
Table = list[tuple[Path, Row]]

READERS: dict[str, Reader] = {
    r"== Synthesis Summary Report of": hls.read_summary,
    r"== Vitis HLS Report for": hls.read_module_text,
    r"<profile>\s*<ReportVersion>": hls.read_module_xml,
    r"Simulation tool +:": hls.read_cosimulation,
    r"\| Command +: report_timing_summary": implementation.read_timing,
    r"\| Command +: report_utilization(?!.*-hierarchical)": implementation.read_utilization,
    r"\| Command +: report_accelerator_utilization": implementation.read_kernel_utilization,
    r"xclbin Information\n": implementation.read_xclbin_info,
    r'"thisFile": ".*\.link_summary"': implementation.read_link_summary,
}

# Names that promise a report, so that an empty or garbled one is not passed over.
REPORT_NAME = r"csynth\.(rpt|xml)$|_cosim\.rpt$|timing_summary.*\.rpt$|util_routed\.rpt$"
# Vivado's utilization reports do not always give their stage inside.
BEFORE_ROUTING = r"(util|timing_summary).*_(init|synth|synthed|opted|placed)\.rpt$"


def _decode(data: bytes) -> str:
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if wide else "utf-8-sig", errors="replace")
    return "\n".join(line.rstrip() for line in text.splitlines()) + "\n"


def read_report(path: Path) -> list[Row]:
    """No rows for a file that is no report, or that comes from before routing."""
    if re.search(BEFORE_ROUTING, path.name):
        return []
    with path.open("rb") as file:
        head = _decode(file.read(HEAD_BYTES))
    reader = next((read for mark, read in READERS.items() if re.search(mark, head)), None)
    try:
        if reader is None:
            if re.search(REPORT_NAME, path.name, re.IGNORECASE):
                raise ValueError("it does not start as one does")
            return []
        if path.stat().st_size > MAX_REPORT_BYTES:
            raise ValueError(f"it is larger than {MAX_REPORT_BYTES >> 20} MiB")
        return reader(_decode(path.read_bytes()))
    except ValueError as error:
        raise ValueError(f"cannot read the report {path}: {error}") from error
    except (LookupError, TypeError, ZeroDivisionError) as error:
        raise ValueError(f"cannot read the report {path}: a figure is missing ({error})") from error


def collect(place: Path) -> tuple[Table, list[str]]:
    """The rows, and a message for each report that could not be read.

    Copies of a report count once, and a module inside another is listed only if it has a fault.
    """
    if not place.exists():
        raise ValueError(f"{place} does not exist: build with Vitis first, or give REPORTS=DIR")
    table: Table = []
    errors: list[str] = []
    seen = set()
    for path in sorted(place.rglob("*")) if place.is_dir() else [place]:
        hidden = any(part.startswith(".") for part in path.relative_to(place).parts)
        if hidden or path.suffix.lower() not in SUFFIXES or not path.is_file():
            continue
        try:
            rows = read_report(path)
        except (ValueError, OSError) as error:
            errors.append(str(error))
            continue
        if rows and (digest := hashlib.sha256(path.read_bytes()).digest()) not in seen:
            seen.add(digest)
            table += [
                (path.relative_to(place if place.is_dir() else place.parent), r) for r in rows
            ]
    if not table and not errors:
        raise ValueError(f"{place} holds no Vitis HLS, Vivado or v++ report")
    inner = {(path.parent, part) for path, row in table for part in row.parts}
    return [
        (p, row) for p, row in table if row.faults or (p.parent, row.design) not in inner
    ], errors
