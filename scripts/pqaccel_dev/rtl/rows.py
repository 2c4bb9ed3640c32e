"""A design's recorded figures as the cells of a table."""

from collections.abc import Mapping, Sequence

from pqaccel_dev.cycles.designs import designs
from pqaccel_dev.cycles.figures import Figure
from pqaccel_dev.cycles.report import cycles_text, rate_text
from pqaccel_dev.cycles.results import area_of, projection_of
from pqaccel_dev.platforms.card import Card
from pqaccel_dev.rtl.records import Record

_TEXT_COLUMNS = ("Design", "Area from", "Bound by", "In RTL")


def cells_of(
    card: Card, name: str, figure: Figure, record: Record | None
) -> tuple[dict[str, str], float]:
    """By heading, and the lower of the card's two projected rates."""
    area, origin = area_of(designs()[name], record)
    moved = (figure.bytes_in, figure.bytes_out)
    projection = projection_of(card, area, origin, figure.cycles_per_item, *moved)
    rtl_cycles = record.cycles_per_item if record else None
    rtl_rate = rtl_cycles and projection_of(card, area, origin, rtl_cycles, *moved).per_second
    cells = {
        "Design": f"`{name}`",
        "Cycles": cycles_text(figure.cycles_per_item),
        "RTL cycles": cycles_text(rtl_cycles),
        "LUT": f"{area['lut']:,.10g}",
        "DSP": f"{area['dsp']:,.10g}",
        "BRAM36": f"{area['bram']:,.10g}",
        "Area from": origin,
        "Units": str(projection.units),
        "Projected a second": rate_text(projection.per_second),
        "At RTL cycles": rate_text(rtl_rate) if rtl_rate else "",
        "Bound by": projection.bound,
        "In RTL": record.note() if record else "",
    }
    return cells, min(projection.per_second, rtl_rate or projection.per_second)


def markdown(rows: Sequence[Mapping[str, str]]) -> str:
    rule = "|".join("---" if heading in _TEXT_COLUMNS else "--:" for heading in rows[0])
    lines = [f"| {' | '.join(rows[0])} |", f"|{rule}|"]
    return "".join(f"{x}\n" for x in [*lines, *(f"| {' | '.join(row.values())} |" for row in rows)])
