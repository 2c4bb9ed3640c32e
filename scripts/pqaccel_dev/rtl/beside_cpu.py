"""The README's table: what a card is projected to do, beside what a CPU core was measured to do."""

import json
from collections.abc import Mapping
from statistics import median

from pqaccel_dev.cycles.figures import recorded
from pqaccel_dev.cycles.report import rate_text
from pqaccel_dev.platforms import ROOT
from pqaccel_dev.platforms.card import load_card
from pqaccel_dev.rtl.records import Record
from pqaccel_dev.rtl.rows import cells_of, markdown

BENCHMARK = ROOT / "bench/recorded.json"
COLUMNS = (
    *("Design", "Cycles", "RTL cycles", "LUT", "Area from"),
    *("Projected a second", "At RTL cycles", "Bound by"),
)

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
    card, figures, rows = load_card(), recorded(), []
    for name, core in core_rates().items():
        cells, rate = cells_of(card, name, figures[name], measured.get(name))
        cpu = {"A CPU core, measured": rate_text(core), "Cores": f"{rate / core:.0f}"}
        rows.append({heading: cells[heading] for heading in COLUMNS} | cpu)
    return markdown(rows)
