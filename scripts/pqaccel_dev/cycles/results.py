"""A design's figures, and each way in which they can be unfit to publish."""

from dataclasses import dataclass
from pathlib import Path

from pqaccel_dev.cycles.designs import Design
from pqaccel_dev.cycles.inventory import BRAM_BITS, MEMORY_PORT_LUT, URAM_BITS, least_area
from pqaccel_dev.cycles.launch import Launch, launch
from pqaccel_dev.platforms.card import Card
from pqaccel_dev.platforms.catalog import RESOURCES
from pqaccel_dev.platforms.projection import Projection, project
from pqaccel_dev.rtl import records

SECRET_TRIAL_COUNT = 3
LEFT_OUT_LUT = 1000  # for each stage that the open flow could not join; they only move words


@dataclass(frozen=True)
class Result:
    """A row of build/cycles/results.json. Cycles are from timed C simulation unless named RTL."""

    design: str
    kernel: str
    lanes: int
    cycles_per_item: float
    latency: int  # of a launch of one record
    bytes_in: float
    bytes_out: float
    bounding_stage: str
    bounding_stage_busy: float  # its share of the cycles
    stalling_fifo: str  # the one on which that stage waits longest
    rtl_cycles_per_item: float | None
    rtl_note: str  # the loops whose II Bambu missed, and the stages that were not joined
    lut: float
    ff: float
    dsp: float
    bram: float
    uram: float
    area_origin: str  # yosys, mostly yosys, or estimate
    units: int
    projected_per_second: float
    rate_bound: str


def area_of(design: Design, record: records.Record | None) -> tuple[dict[str, float], str]:
    if record and record.area:
        lut = record.area["lut"] + LEFT_OUT_LUT * len(record.left_out)
        return record.area | {"lut": lut}, "mostly yosys" if record.left_out else "yosys"
    return {resource: design.kernel.area(resource) for resource in RESOURCES}, "estimate"


def projection_of(card: Card, area: dict[str, float], origin: str, *per_item: float) -> Projection:
    """For an item's cycles, bytes in and bytes out. An estimate includes the memory port."""
    port = 0 if origin == "estimate" else MEMORY_PORT_LUT
    return project(card, area | {"lut": area["lut"] + port}, *per_item)


def result_of(
    build: Path, design: Design, run: Launch, card: Card, *, as_written: bool = True
) -> Result:
    """Unless the run had the source's own depths, no measurement in RTL applies to it."""
    record = records.valid(build, design) if as_written else None
    area, origin = area_of(design, record)
    bytes_in, bytes_out = run.bytes_in / run.items, run.bytes_out / run.items
    projection = projection_of(card, area, origin, run.cycles_per_item, bytes_in, bytes_out)
    waits = run.waits(run.busiest)
    return Result(
        design=design.name,
        kernel=design.kernel.name,
        lanes=design.kernel.lanes,
        cycles_per_item=round(run.cycles_per_item, 3),
        latency=launch(build, design, 1).cycles,
        bytes_in=round(bytes_in, 3),
        bytes_out=round(bytes_out, 3),
        bounding_stage=run.stages[run.busiest]["name"],
        bounding_stage_busy=round(run.stages[run.busiest]["busy"] / run.cycles, 3),
        stalling_fifo=waits[0][1] if waits else "",
        rtl_cycles_per_item=record.cycles_per_item if record else None,
        rtl_note=record.note() if record else "",
        **area,
        area_origin=origin,
        units=projection.units,
        projected_per_second=round(projection.per_second),
        rate_bound=projection.bound,
    )


def depends_on_secrets(build: Path, design: Design) -> bool:
    """Whether any stream moves in other cycles when only the secrets change."""
    count = min(design.count, SECRET_TRIAL_COUNT)
    runs = [launch(build, design, count, secret=secret) for secret in range(3)]
    if len({run.input_digest for run in runs}) == 1:
        raise ValueError(f"{design.name}: its batch does not vary with `secret`")
    return len({run.timing for run in runs}) > 1


def problems_with(build: Path, design: Design, run: Launch) -> list[str]:
    problems = list(run.faults)
    if not run.matches_model:
        problems.append("the output differs from the model's")
    if run.cycles_per_item > design.budget:
        problems.append(f"{run.cycles_per_item:,.2f} cycles is over the budget, {design.budget:,}")
    kernel = design.kernel
    estimate = {
        "lut": kernel.area("lut"),
        "dsp": kernel.area("dsp"),
        "memory": kernel.area("bram") + kernel.area("uram") * URAM_BITS / BRAM_BITS,
    }
    problems += [
        f"the catalog estimates {estimate[name]:,.0f} {name}, but its parts take {least:,.0f}"
        for name, least in least_area(run).items()
        if estimate[name] < least
    ]
    if design.timing in ("fixed", "leaks"):
        leaks = depends_on_secrets(build, design)
        if leaks != (design.timing == "leaks"):
            problems.append("its timing depends on a secret" if leaks else "its leak went unseen")
    return problems
