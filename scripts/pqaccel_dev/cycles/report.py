"""The tables that `make cycles` prints."""

from collections.abc import Sequence

from pqaccel_dev.cycles.inventory import least_area
from pqaccel_dev.cycles.launch import Launch
from pqaccel_dev.cycles.results import Result
from pqaccel_dev.platforms.card import Card
from pqaccel_dev.platforms.placement import USABLE_SHARE


def cycles_text(cycles: float | None) -> str:
    return "" if cycles is None else f"{cycles:,.0f}" if cycles >= 100 else f"{cycles:.2f}"


def rate_text(per_second: float) -> str:
    size, prefix = next(
        x for x in ((1e9, "G"), (1e6, "M"), (1e3, "k"), (0, "")) if per_second >= x[0]
    )
    return f"{per_second / max(size, 1):.3g} {prefix}".strip()


def _aligned(rows: Sequence[Sequence[str]], sides: str) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map("{:{}{}}".format, row, sides, widths)).rstrip() for row in rows)


def summary(results: Sequence[Result], card: Card) -> str:
    heads = ("Design", "Cycles", "RTL", "Latency", "Busiest stage", "It waits on", "LUT", "")
    rows = [
        (
            x.design,
            cycles_text(x.cycles_per_item),
            cycles_text(x.rtl_cycles_per_item),
            f"{x.latency:,}",
            f"{x.bounding_stage} {x.bounding_stage_busy:.0%}",
            x.stalling_fifo,
            f"{x.lut:,.0f}",
            x.area_origin,
            str(x.units),
            rate_text(x.projected_per_second),
            x.rate_bound,
        )
        for x in results
    ]
    return (
        _aligned([(*heads, "Units", "A second", "Bound by"), *rows], "<>>><<><>><")
        + "".join(f"\n{x.design} in RTL: {x.rtl_note}" for x in results if x.rtl_note)
        + "\n\nCycles are for an item of a long batch, and latency for a launch of one record, both"
        f" in timed C simulation.\nRates are projections for a {card.name.upper()} given to one"
        f" kernel, {USABLE_SHARE:.0%} full, at {card.clock_mhz} MHz. Nothing has run on a card."
    )


def stage_table(name: str, run: Launch) -> str:
    """Cycles an item."""
    rows = [
        (
            stage["name"],
            cycles_text(stage["busy"] / run.items),
            ", ".join(f"{fifo} {cycles_text(n / run.items)}" for n, fifo in run.waits(index)[:3]),
        )
        for index, stage in enumerate(run.stages)
        if stage["busy"]
    ]
    least = ", ".join(f"{amount:,.0f} {name}" for name, amount in least_area(run).items())
    return (
        _aligned([(name, "Works", "Waits"), *rows], "<><") + f"\nIts parts take at least {least}.\n"
    )
