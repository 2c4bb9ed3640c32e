"""How small a fault in the distribution a pass rules out."""

import math

import numpy as np
from scipy.special import gammainccinv, ndtri

from pqaccel.glitch.counts import chance_all_within, chance_any_from
from pqaccel.glitch.expectation import Expectation
from pqaccel.glitch.report import POWER, Limit


def distribution_limits(
    expectation: Expectation, threshold: float, peak_chance: float, unit: float | None
) -> list[Limit]:
    """`unit` is sigma, or None where each sample has its own."""
    n, target = expectation.samples, expectation.target
    critical = -float(ndtri(threshold / 2))

    def smallest_change(power: int) -> float:
        """A small change of centre tilts the masses by z, and one of sigma by z^2."""
        slopes = expectation.polynomials @ expectation.pool(target.mass * target.z**power)
        return (critical + float(ndtri(POWER))) / (math.sqrt(n) * float(np.abs(slopes).max()))

    center, sigma = smallest_change(1) * (unit or 1), smallest_change(2)

    # The least count that fails, by Cornish-Fisher; then the Poisson mean that mostly reaches it.
    hits = n * peak_chance
    failing = math.ceil(hits + critical * math.sqrt(hits) + (critical**2 + 2) / 6)
    peak = float(gammainccinv(failing, 1 - POWER)) / hits - 1

    distances = expectation.distances
    cut = float(distances[chance_all_within(expectation, distances) < threshold / 2].max())
    stray = float(distances[chance_any_from(expectation, distances) < threshold / 2].min())
    rate = -math.log(1 - POWER) / n
    return [
        Limit("center", center, f"a centre off by {center:.2g}{'' if unit else ' sigmas'}"),
        Limit("sigma", sigma, f"a sigma off by {_percent(sigma)}"),
        Limit("peak", peak, f"a peak too high by {_percent(peak)} (a doubled zero is 100%)"),
        Limit("tail_cut", cut, f"a tail cut at {cut:.2f} sigmas"),
        Limit("stray_rate", rate, f"one sample in {1 / rate:,.0f} astray, {stray:.2f} sigmas out"),
    ]


def _percent(share: float) -> str:
    return np.format_float_positional(100 * share, 2, fractional=False, trim="-") + "%"
