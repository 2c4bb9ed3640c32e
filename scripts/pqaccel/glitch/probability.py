"""Tail probabilities that stay right at a few counts and at 2^36."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc, betaincc, gammainc, gammaincc, ndtr

from pqaccel.glitch.gaussian import Reals


def binomial_p(count: ArrayLike, trials: float, chance: ArrayLike) -> Reals:
    """Twice the smaller exact tail."""
    k = np.asarray(count, float)
    at_least = np.where(k > 0, betainc(np.maximum(k, 1), trials - k + 1, chance), 1)
    at_most = np.where(k < trials, betaincc(k + 1, np.maximum(trials - k, 1), chance), 1)
    return np.asarray(np.minimum(1, 2 * np.minimum(at_least, at_most)))


def upper_tail(z: float, skewness: float) -> float:
    """P(Z > z) for mean 0, variance 1 and this skewness, taken as a shifted gamma variable."""
    if abs(skewness) < 1e-3:  # the first Cornish-Fisher term is as good, and better conditioned
        return float(ndtr(-z + skewness * (min(z * z, 1600) - 1) / 6))
    shape = 4 / skewness**2
    tail = gammaincc if skewness > 0 else gammainc
    return float(tail(shape, max(0, shape + 2 * z / skewness)))


def pearson(observed: Reals, expected: Reals) -> tuple[float, float]:
    """Pearson's statistic and its p-value, from its exact first three cumulants (Haldane's).

    The chi-square table alone raises too many alarms when bins expect only ten samples.
    """
    k, n = len(expected), float(expected.sum())
    r1, r2 = float((1 / expected).sum()), float((expected**-2).sum())
    variance = 2 * (k - 1) + r1 - (k * k + 2 * k - 2) / n
    third = 8 * (k - 1) + 22 * r1 - (18 * k * k + 36 * k - 32) / n
    third += r2 - (3 * k + 22) * r1 / n + 2 * (k**3 + 9 * k * k + 14 * k - 12) / n**2
    statistic = float(((observed - expected) ** 2 / expected).sum())
    return statistic, upper_tail((statistic - k + 1) / variance**0.5, third / variance**1.5)
