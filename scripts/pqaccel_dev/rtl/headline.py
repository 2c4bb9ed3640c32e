"""The README's table: what a card is projected to do, beside what a CPU core was measured to do."""

import json
from collections.abc import Mapping
from statistics import median

from pqaccel_dev.cycles.designs import designs
from pqaccel_dev.cycles.figures import recorded
from pqaccel_dev.cycles.report import cycles_text, rate_text
from pqaccel_dev.cycles.results import area_of, projection_of
from pqaccel_dev.platforms import ROOT
from pqaccel_dev.platforms.card import load_card
from pqaccel_dev.rtl.records import Record

BENCHMARK = ROOT / "bench/recorded.json"

# Each design, and the benchmark's row for the same work in its largest batch.
CPU_ROWS = {
    "ml-kem-768-keygen": "ml-kem-768/keygen@1024",
    "ml-kem-768-encaps-1": "ml-kem-768/encaps/one-key@1024",
    "ml-kem-768-encaps-k": "ml-kem-768/encaps/own-keys@1024",
    "ml-kem-768-decaps-1": "ml-kem-768/decaps/one-key@1024",
    "ml-kem-768-decaps-k": "ml-kem-768/decaps/own-keys@1024",
    "ml-dsa-65-keygen": "ml-dsa-65/keygen@1024",
    "ml-dsa-65-sign-1": "ml-dsa-65/sign/one-key@1024",
    "ml-dsa-65-sign-k": "ml-dsa-65/sign/own-keys@1024",
    "ml-dsa-65-verify-1": "ml-dsa-65/verify/one-key@1024",
    "ml-dsa-65-verify-k": "ml-dsa-65/verify/own-keys@1024",
    "ring-tesla-ii-sign-1": "ring-tesla-ii/sign/one-key",
    "ring-tesla-ii-verify-1": "ring-tesla-ii/verify/one-key",
}


def core_rates() -> dict[str, float]:
    """Items a second on one core with AVX-512, by design."""
    seconds = {
        figure["name"]: figure["ours"]
        for run in json.loads(BENCHMARK.read_text(encoding="utf-8"))
        for figure in run["figures"]
        if figure["unit"] == "avx512"
    }
    return {design: 1 / median(seconds[row]) for design, row in CPU_ROWS.items()}


def headline_table(measured: Mapping[str, Record]) -> str:
    lines = [
        "| Design | Cycles | RTL cycles | LUT a unit | Area from | Card, projected | Bound by |"
        " CPU core, measured | Cores |",
        "|---|--:|--:|--:|---|--:|---|--:|--:|",
    ]
    card, figures = load_card(), recorded()
    for name, core in core_rates().items():
        figure, record = figures[name], measured.get(name)
        area, origin = area_of(designs()[name], record)
        projection = projection_of(
            card, area, origin, figure.cycles_per_item, figure.bytes_in, figure.bytes_out
        )
        cells = (
            f"`{name}`",
            cycles_text(figure.cycles_per_item),
            cycles_text(record.cycles_per_item if record else None),
            f"{area['lut']:,.0f}",
            origin,
            rate_text(projection.per_second),
            projection.bound,
            rate_text(core),
            f"{projection.per_second / core:.0f}",
        )
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"
