"""The one page that goes with an exported core."""

import re
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from pqaccel_dev.cycles import figures
from pqaccel_dev.cycles.designs import Design, designs
from pqaccel_dev.platforms import ROOT
from pqaccel_dev.platforms.card import Card
from pqaccel_dev.platforms.catalog import Kernel
from pqaccel_dev.platforms.rates import area_of, workloads
from pqaccel_dev.rtl import records

PORTS = """\
## Ports

| Port | Is |
|---|---|
| `ap_clk`, `ap_rst_n` | The clock, and a synchronous reset that is active low |
| `requests` | An AXI4-Stream input of 64 bits, with TLAST. Every beat is whole. |
| `results` | An AXI4-Stream output of 64 bits, with TLAST at the end of each record. |

There is no start signal. A batch is one packet on `requests`: a header beat, the shared block, and
the input records, with TLAST on the last beat. The header has the number of records in its low
half, and the beats of one output record in its high half. Bytes are little-endian within a beat.
Either side may stall at any time. A packet of the wrong length leaves the core out of step until
it is reset.
"""


def vector_design(kernel: Kernel) -> Design | None:
    """Every width gives the same bytes, so a design of any width will do."""
    found = (
        design
        for name, design in designs().items()
        if replace(kernel, lanes=design.kernel.lanes).runs(design.kernel, name)
    )
    return next(found, None)


def _layout(kernel: Kernel) -> str:
    scheme = kernel.source.parent.name.removesuffix("s")
    header = f"kernels/interface/{scheme}_layout.hpp"
    lines = takewhile(lambda line: line.startswith("//"), (ROOT / header).read_text().splitlines())
    summary = "\n".join(re.sub(r"^// ?", "", line) for line in lines)
    return (
        f"## Records\n\nEach is padded to a multiple of 64 bytes. `{header}` defines every field."
        f"\n\n```text\n{summary}\n```\n"
    )


def _area(kernel: Kernel, build: Path) -> str:
    measured = (records.valid(build, designs()[name]) for name in workloads(kernel))
    whole = next((x.area for x in measured if x and x.area and not x.left_out), None)
    origin = "Yosys, on the open compiler Bambu's Verilog, gives" if whole else "We estimate"
    area = (whole or area_of(kernel)).items()
    return f"## Area\n\n{origin} {', '.join(f'{x:,.0f} {name.upper()}' for name, x in area)}.\n"


def _cycles(kernel: Kernel) -> str:
    recorded = figures.recorded()
    rows = "".join(
        f"| `{name}` | {cost.cycles:,.6g} | {recorded[name].latency:,.0f} "
        f"| {cost.bytes_in:,.0f} | {cost.bytes_out:,.0f} |\n"
        for name, cost in workloads(kernel).items()
    )
    cycles = (
        "These are from timed C simulation of the card's top, whose memory port adds about 220"
        " cycles of latency. The bytes include an item's share of the shared block.\n\n"
        "| Workload | Cycles an item | Latency of one | Bytes in | Bytes out |\n"
        f"|---|--:|--:|--:|--:|\n{rows}"
        if rows
        else "No cycles are recorded for this width and set. Add a design and run `make cycles`.\n"
    )
    return f"## Cycles\n\n{cycles}"


def data_sheet(card: Card, kernel: Kernel, build: Path) -> str:
    design = vector_design(kernel)
    vectors = (
        f"`stimulus.hex` is a batch of `{design.name}`, and `expected.hex` is the software model's"
        " answer. Each line is TLAST and then TDATA, for `$readmemh` into words of 65 bits.\n"
        if design
        else "This parameter set has no design in `hls_tests/scheme/`, and so no vectors.\n"
    )
    return (
        f"# {kernel.top}\n\nThis is pqaccel's `{kernel.name}` at {kernel.lanes} lanes, for"
        f" {card.part} at {card.clock_mhz} MHz. None of the figures here is from Vitis, and nobody"
        " has closed timing on this core; `make report REPORTS=build/ip` reads Vitis's own.\n\n"
        f"{PORTS}\n{_layout(kernel)}\n{_cycles(kernel)}\n{_area(kernel, build)}\n"
        f"## Test vectors\n\n{vectors}"
    )
