"""The thesis's tests of moments: numbers 1, 2 and 4 to 9."""

import math
from dataclasses import dataclass

import numpy as np

from pqaccel.glitch.expectation import MAX_DEGREE, Expectation
from pqaccel.glitch.gaussian import Reals
from pqaccel.glitch.probability import upper_tail
from pqaccel.glitch.report import Check

# By degree: the thesis's number, the name, and the normal distribution's value.
SHAPE_TESTS = {
    3: (4, "skewness", 0),
    4: (5, "excess kurtosis", 3),
    5: (6, "hyperskewness", 0),
    6: (7, "excess hyperkurtosis", 15),
}


class PowerSums:
    """Moments in one pass. The sums are taken about the first batch's mean, so little cancels."""

    def __init__(self) -> None:
        self._about: float | None = None
        self._sums = np.zeros(MAX_DEGREE + 1)

    def add(self, x: Reals, weights: Reals | None = None) -> None:
        term = np.ones(len(x)) if weights is None else weights.copy()
        if not term.any():
            return
        if self._about is None:
            self._about = float(np.average(x, weights=term))
        x = x - self._about
        for degree in range(MAX_DEGREE + 1):
            self._sums[degree] += term.sum()
            term *= x

    def moments(self) -> "Moments":
        raw = (self._sums / self._sums[0]).tolist()
        central = [
            sum(math.comb(k, j) * raw[j] * (-raw[1]) ** (k - j) for j in range(k + 1))
            for k in range(MAX_DEGREE + 1)
        ]
        deviation = math.sqrt(max(central[2], 0))
        standard = [m / deviation**k if deviation else math.nan for k, m in enumerate(central)]
        return Moments((self._about or 0) + raw[1], deviation, standard)


@dataclass(frozen=True)
class Moments:
    mean: float
    deviation: float
    standard: list[float]  # m_k / s^k


def moment_p_values(expectation: Expectation, cells: Reals) -> list[float | None]:
    """For degrees 1 to 6; None where there are too few bins for that degree."""
    n = expectation.samples
    scores = expectation.polynomials @ (expectation.pool(cells) - n * expectation.bin_mass) / n**0.5
    p_values: list[float | None] = [
        min(1, 2 * upper_tail(abs(z), skewness if z > 0 else -skewness))
        for z, skewness in zip(scores, expectation.polynomial_skewness, strict=True)
    ]
    return p_values + [None] * (MAX_DEGREE - len(p_values))


def jarque_bera(n: int, skewness: float, kurtosis: float) -> float:
    return n / 6 * (skewness**2 + (kurtosis - 3) ** 2 / 4)


def dagostino_pearson(n: int, skewness: float, kurtosis: float) -> float:
    """K^2: D'Agostino's transform of the skewness, and Anscombe and Glynn's of the kurtosis."""
    y = skewness * math.sqrt((n + 1) * (n + 3) / (6 * (n - 2)))
    # B - 3 and V - 1 vanish as n grows, so both are formed without a rounded subtraction.
    below = (n - 2) * (n + 5) * (n + 7) * (n + 9)
    b_excess = 3 * ((n * n + 27 * n - 70) * (n + 1) * (n + 3) - below) / below
    v_excess = 2 * b_excess / (math.sqrt(4 + 2 * b_excess) + 2)
    z1 = math.asinh(y * math.sqrt(v_excess / 2)) / math.sqrt(math.log1p(v_excess) / 2)

    variance = 24 * n * (n - 2) * (n - 3) / ((n + 1) ** 2 * (n + 3) * (n + 5))
    x = (kurtosis - 3 * (n - 1) / (n + 1)) / math.sqrt(variance)
    g = 6 * (n * n - 5 * n + 2) / ((n + 7) * (n + 9))
    g *= math.sqrt(6 * (n + 3) * (n + 5) / (n * (n - 2) * (n - 3)))
    a = 6 + 8 / g * (2 / g + math.sqrt(1 + 4 / g**2))
    root = float(np.cbrt((1 - 2 / a) / (1 + x * math.sqrt(2 / (a - 4)))))
    z2 = (1 - 2 / (9 * a) - root) / math.sqrt(2 / (9 * a))
    return z1**2 + z2**2


def _of_target(expectation: Expectation) -> Moments:
    target = expectation.target
    if not target.half:  # to within 2e-4 at sigma 1, and 1e-7 from sigma 1.2
        return Moments(0, 1, [1, 0, 1, 0, 3, 0, 15])
    sums = PowerSums()
    sums.add(target.z, target.mass)
    return sums.moments()


def moment_checks(
    expectation: Expectation, cells: Reals, seen: Moments, center: float, sigma: float
) -> list[Check]:
    """`seen` is in sigmas from the centre, and is shown on the scale of `center` and `sigma`."""
    n, ideal = expectation.samples, _of_target(expectation)
    error = sigma * seen.deviation / math.sqrt(n)
    means = (center + sigma * seen.mean, center + sigma * ideal.mean)
    deviations = (sigma * seen.deviation, sigma * ideal.deviation)
    rows = [
        (1, "mean", *means, f"standard error {error:.3g}"),
        (2, "standard deviation", *deviations, f"standard error {error / math.sqrt(2):.3g}"),
        *(
            (number, name, seen.standard[degree] - normal, ideal.standard[degree] - normal, "")
            for degree, (number, name, normal) in SHAPE_TESTS.items()
        ),
    ]
    checks = [
        Check(name, observed, expected, p, detail, number, votes=p is not None)
        for (number, name, observed, expected, detail), p in zip(
            rows, moment_p_values(expectation, cells), strict=True
        )
    ]
    if not expectation.target.half:
        # These repeat tests 4 and 5, with p-values that hold only as n grows; so they do not vote.
        for number, name, formula in (
            (8, "Jarque-Bera", jarque_bera),
            (9, "D'Agostino-Pearson", dagostino_pearson),
        ):
            value = formula(n, seen.standard[3], seen.standard[4])
            checks.append(Check(name, value, 2, math.exp(-value / 2), "", number, votes=False))
    return checks
