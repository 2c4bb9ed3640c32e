"""What a card is projected to do, beside what a CPU core was measured to do."""

import json
from collections.abc import Mapping
from statistics import median
from typing import NamedTuple

from pqaccel_dev.cycles.figures import recorded
from pqaccel_dev.cycles.report import rate_text
from pqaccel_dev.platforms import ROOT
from pqaccel_dev.platforms.card import load_card
from pqaccel_dev.platforms.projection import pcie_limit
from pqaccel_dev.rtl.records import Record
from pqaccel_dev.rtl.rows import cells_of, markdown

BENCHMARK = ROOT / "bench/recorded.json"
COLUMNS = (
    *("Design", "Cycles", "RTL cycles", "LUT", "Area from"),
    *("Projected a second", "At RTL cycles", "Bound by"),
)

# Each design, and the benchmark's row for the same work in its largest batch. The README has these.
HEADLINE_ROWS = {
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

# On the CPU, the samplers have their fastest generator.
OTHER_ROWS = {
    "lwe-256-keygen": "lwe-256/keygen",
    "lwe-256-encrypt-1": "lwe-256/encrypt/one-key",
    "lwe-256-decrypt-1": "lwe-256/decrypt/one-key",
    "ring-lwe-256-encrypt-1": "ring-lwe-256/encrypt/one-key",
    "ring-lwe-256-decrypt-1": "ring-lwe-256/decrypt/one-key",
    "ring-lwe-512-keygen": "ring-lwe-512/keygen",
    "ring-lwe-512-encrypt-1": "ring-lwe-512-raw/encrypt/one-key",
    "ring-lwe-512-decrypt-1": "ring-lwe-512-raw/decrypt/one-key",
    "ring-lwe-512-encaps-1": "ring-lwe-512/encaps/one-key",
    "ring-lwe-512-decaps-1": "ring-lwe-512/decaps/one-key",
    "polymul-comba": "product/tfhe-ntt",
    "polymul-ntt": "product/tfhe-ntt",
    "cdt-3.33": "sampler/cdt/aes256-ctr/3.33",
    "knuth-yao-6.16": "sampler/knuth-yao/aes256-ctr/6.16",
    "bernoulli-215": "sampler/bernoulli/aes256-ctr/215.73",
    "ziggurat-215": "sampler/ziggurat/aes256-ctr/215",
    "generic-100": "sampler/generic/aes256-ctr/100",
    "generic-hidden-sigma-100": "sampler/generic-hidden-sigma/aes256-ctr/100",
    "cosac-100": "sampler/cosac/aes256-ctr/100",
    "falcon-1.7": "sampler/falcon/aes256-ctr/1.7",
    "generic-aimed": "sampler/generic/aes256-ctr/100/aimed",
    "generic-hidden-sigma-aimed": "sampler/generic-hidden-sigma/aes256-ctr/100/aimed",
    "cosac-aimed": "sampler/cosac/aes256-ctr/100/aimed",
    "falcon-aimed": "sampler/falcon/aes256-ctr/1.7/aimed",
    "g-lattice-12289": "sampler/g-lattice/aes256-ctr/100",
}
ITEMS_TIMED_TOGETHER = {"g-lattice-12289": 256}


class Comparison(NamedTuple):
    """Items a second."""

    card: float  # the lower of its two projections
    pcie: float
    core: float


def core_rates(rows: Mapping[str, str] = HEADLINE_ROWS) -> dict[str, float]:
    """Items a second on one core with AVX-512, by design."""
    rates = {
        figure["name"]: (run["gigahertz"] * 1e9 if figure["quantity"] == "cycles" else 1)
        / median(figure["ours"])
        for run in json.loads(BENCHMARK.read_text(encoding="utf-8"))
        for figure in run["figures"]
        if figure["unit"] == "avx512" and figure["name"] in rows.values()
    }
    return {name: rates[row] * ITEMS_TIMED_TOGETHER.get(name, 1) for name, row in rows.items()}


def comparisons(measured: Mapping[str, Record]) -> dict[str, Comparison]:
    card, figures = load_card(), recorded()
    return {
        name: Comparison(
            card=cells_of(card, name, figures[name], measured.get(name))[1],
            pcie=pcie_limit(card, figures[name].bytes_in, figures[name].bytes_out)[0],
            core=core,
        )
        for name, core in core_rates(OTHER_ROWS).items()
    }


def other_table(measured: Mapping[str, Record]) -> str:
    return markdown(
        [
            {
                "Design": f"`{name}`",
                "A card, projected": rate_text(rates.card),
                "Share of PCIe": f"{rates.card / rates.pcie:.0%}",
                "A CPU core, measured": rate_text(rates.core),
                "Cores": f"{rates.card / rates.core:.0f}",
            }
            for name, rates in comparisons(measured).items()
        ]
    )


def headline_table(measured: Mapping[str, Record]) -> str:
    card, figures, rows = load_card(), recorded(), []
    for name, core in core_rates().items():
        cells, rate = cells_of(card, name, figures[name], measured.get(name))
        cpu = {"A CPU core, measured": rate_text(core), "Cores": f"{rate / core:.0f}"}
        rows.append({heading: cells[heading] for heading in COLUMNS} | cpu)
    return markdown(rows)
