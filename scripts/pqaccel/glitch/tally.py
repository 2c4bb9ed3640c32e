"""Takes samples a batch at a time, in bounded memory, and gives the findings."""

from functools import lru_cache

import numpy as np

from pqaccel.glitch import counts
from pqaccel.glitch.drift import Drift
from pqaccel.glitch.expectation import Expectation
from pqaccel.glitch.gaussian import RESIDUES, Gaussian, Integers, Reals
from pqaccel.glitch.limits import distribution_limits
from pqaccel.glitch.moments import PowerSums, moment_checks
from pqaccel.glitch.order import RepeatedBlocks, SerialCorrelation
from pqaccel.glitch.report import Check, Findings, Limit, threshold_for

MIN_SAMPLES = 1000
MAX_SAMPLES = 2**48

_expectation = lru_cache(maxsize=2)(Expectation)


class HistogramTally:
    shape = "histogram"

    def __init__(self, target: Gaussian) -> None:
        self.target = target
        self.cells = np.zeros(len(target.starts))
        self._residues = np.zeros(RESIDUES)
        self._sums = PowerSums()
        self._peak_hits = 0.0
        self._farthest = 0.0

    def add(self, values: Integers, weights: Integers) -> None:
        if (weights < 0).any():
            raise ValueError(f"the count of {values[weights < 0][0]} is negative")
        self._count(values[weights > 0], weights[weights > 0].astype(float))

    @property
    def scale(self) -> tuple[float, float]:
        """The centre and the sigma by which results are shown."""
        return self.target.center, self.target.sigma

    def expectation(self) -> Expectation:
        samples = int(self.cells.sum())
        if samples < MIN_SAMPLES:
            raise ValueError(
                f"too few samples to judge: {samples:,}, where {MIN_SAMPLES:,} are needed"
            )
        if samples > MAX_SAMPLES:
            raise ValueError("the counts add up to more than the limit of 2^48")
        return _expectation(self.target, samples)

    def checks(self) -> list[Check]:
        expectation, cells = self.expectation(), self.cells
        numbered = [
            *moment_checks(expectation, cells, self._sums.moments(), *self.scale),
            counts.tail_cut(expectation, cells, self._farthest),
            counts.chi_square(expectation, cells),
            counts.quantile_fit(self.target, cells),
        ]
        return [
            *sorted(numbered, key=lambda check: check.number or 0),
            counts.too_good(expectation, cells),
            counts.worst_bin(expectation, cells, *self.scale),
            counts.far_tail(expectation, cells),
            *self._checks_of_values(expectation.samples),
        ]

    def findings(self) -> Findings:
        checks, target = self.checks(), self.target
        limits = self._limits(threshold_for(checks))
        samples = self.expectation().samples
        return Findings(
            self.shape, samples, target.sigma, target.center, target.half, checks, limits
        )

    def _count(self, values: Integers, weights: Reals | None) -> Integers:
        """Returns each value's cell."""
        target = self.target
        offsets = target.offsets(values)
        cells, z = target.cell_of(offsets), (offsets + target.gap) / target.sigma
        self.cells += np.bincount(cells, weights, len(self.cells))
        self._residues += np.bincount(offsets & (RESIDUES - 1), weights, RESIDUES)
        self._sums.add(z, weights)
        at_peak = values == target.mode
        self._peak_hits += float(at_peak.sum() if weights is None else weights[at_peak].sum())
        self._farthest = float(np.abs(z).max(initial=self._farthest))
        return cells

    def _checks_of_values(self, samples: int) -> list[Check]:
        target = self.target
        checks = [counts.peak(samples, self._peak_hits, target.mode_mass, str(target.mode))]
        if target.sigma >= counts.MIN_SIGMA_FOR_RESIDUES:
            checks.append(counts.low_bits(target, self._residues))
        return checks

    def _limits(self, threshold: float) -> list[Limit]:
        target = self.target
        return distribution_limits(self.expectation(), threshold, target.mode_mass, target.sigma)


class OrderedTally(HistogramTally):
    """What lists and trapdoor rows share. Each batch has at most order.BATCH samples."""

    def __init__(self, target: Gaussian, likeliest: float) -> None:
        super().__init__(target)
        self._serial = SerialCorrelation(target)
        self._drift = Drift(target)
        self._repeats = RepeatedBlocks(likeliest, signed=not target.half)

    def checks(self) -> list[Check]:
        return [*super().checks(), self._serial.check(), self._drift.check(), self._repeats.check()]

    def _count_in_order(self, values: Integers) -> None:
        cells = self._count(values, None)
        self._serial.add(cells)
        self._drift.add(cells)

    def _order_limits(self, threshold: float) -> list[Limit]:
        return [self._serial.limit(threshold), self._repeats.limit()]


class ListTally(OrderedTally):
    shape = "list"

    def __init__(self, target: Gaussian) -> None:
        super().__init__(target, target.mode_mass)

    def extend(self, values: Integers) -> None:
        self._count_in_order(values)
        # Twice the distance from the nearest point about which the integers are symmetric.
        self._repeats.add(2 * self.target.offsets(values) + round(2 * self.target.gap))

    def _limits(self, threshold: float) -> list[Limit]:
        return super()._limits(threshold) + self._order_limits(threshold)
