"""Samples that each have their own centre and sigma."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtr, chdtrc, ndtri

from pqaccel.glitch import counts, gaussian
from pqaccel.glitch.gaussian import Gaussian, Integers, Reals, tail_weight, whole_weight
from pqaccel.glitch.limits import distribution_limits
from pqaccel.glitch.report import Check, Findings, Limit
from pqaccel.glitch.tally import OrderedTally

# A standard normal score, times this sigma and rounded, has this distribution to 1 part in 10^8.
SCORES = Gaussian(2048.0)
CENTER_GROUPS = 8  # by the centre's fraction
GROUPS_PER_OCTAVE = 8  # of sigma
SIGMA_GROUPS = GROUPS_PER_OCTAVE * gaussian.MAX_SIGMA.bit_length()
DITHER_SEED = int.from_bytes(b"glitch dither", "little")


def normal_scores(distance: Reals, sigma: Reals, whole: Reals, dither: Reals) -> Reals:
    """Spreads each sample evenly over its step of its own distribution function.

    For a correct sampler the results are independent and exactly standard normal.
    """
    size = np.abs(distance)
    tail = tail_weight(size + 1, sigma) + dither * np.exp(-0.5 * (size / sigma) ** 2)
    return np.asarray(
        np.where(distance < 0, 1, -1) * ndtri(np.clip(tail / whole, 1e-300, 1 - 1e-16))
    )


class TrapdoorTally(OrderedTally):
    shape = "trapdoor"

    def __init__(self) -> None:
        super().__init__(SCORES, Gaussian(gaussian.MIN_SIGMA).mode_mass)
        self._dither = np.random.default_rng(DITHER_SEED)
        self._nearest_hits = 0
        self._nearest_expected = 0.0
        self._by_center = np.zeros((2, CENTER_GROUPS))  # samples, and the sum of their scores
        self._by_sigma = np.zeros((2, SIGMA_GROUPS))  # samples, and that of the squares

    @property
    def scale(self) -> tuple[float, float]:
        return 0, 1

    def extend(self, values: Integers, centers: Reals, sigmas: Reals) -> None:
        in_range = (sigmas >= gaussian.MIN_SIGMA) & (sigmas <= gaussian.MAX_SIGMA)
        self._require(in_range, sigmas, f"sigma must be {gaussian.SIGMA_RANGE}")
        in_range = np.abs(centers) <= gaussian.MAX_CENTER
        self._require(in_range, centers, f"the centre must be {gaussian.CENTER_RANGE}")

        nearest = np.rint(centers)
        offsets, fraction = SCORES.offsets(values) - nearest.astype(np.int64), centers - nearest
        whole = whole_weight(fraction, sigmas)
        z = normal_scores(offsets - fraction, sigmas, whole, self._dither.random(len(values)))
        self._count_in_order(np.rint(z * SCORES.sigma).astype(np.int64))
        self._repeats.add(offsets)
        self._nearest_hits += int((offsets == 0).sum())
        self._nearest_expected += float((np.exp(-0.5 * (fraction / sigmas) ** 2) / whole).sum())
        for sums, place, terms in (
            (self._by_center, (fraction + 0.5) * CENTER_GROUPS % CENTER_GROUPS, z),
            (self._by_sigma, np.log2(sigmas) * GROUPS_PER_OCTAVE, z * z),
        ):
            for row, weights in zip(sums, (None, terms), strict=True):
                row += np.bincount(place.astype(np.int64), weights, len(row))

    def center_residuals(self) -> tuple[Reals, Reals]:
        """For each group with samples: its centres' fractional part, and its mean's residual."""
        (used,) = np.nonzero(self._by_center[0])
        sizes, sums = self._by_center[:, used]
        return ((used + 0.5) / CENTER_GROUPS + 0.5) % 1, sums / np.sqrt(sizes)

    def findings(self) -> Findings:
        return replace(super().findings(), sigma=None, center=None)

    def _require(self, holds: NDArray[np.bool_], column: Reals, rule: str) -> None:
        if not holds.all():
            at = int(np.argmin(holds))
            number = int(self.cells.sum()) + at + 1
            raise ValueError(f"sample {number}: {rule}, not {column[at]:.10g}")

    def _checks_of_values(self, samples: int) -> list[Check]:
        _, means = self.center_residuals()
        sizes, squares = self._by_sigma[:, self._by_sigma[0] > 0]
        widths = ndtri(
            np.maximum(np.minimum(chdtr(sizes, squares), chdtrc(sizes, squares)), 1e-300)
        )
        # Unequal chances spread the count less than a binomial with their mean (Hoeffding).
        chance = self._nearest_expected / samples
        return [
            counts.peak(samples, self._nearest_hits, chance, "the integer nearest their centre"),
            _of_groups("mean by centre", means, "chi-square over the centre's fraction"),
            _of_groups("width by sigma", widths, "chi-square over bands of sigma"),
        ]

    def _limits(self, threshold: float) -> list[Limit]:
        expectation = self.expectation()
        chance = self._nearest_expected / expectation.samples
        limits = distribution_limits(expectation, threshold, chance, None)
        return limits + self._order_limits(threshold)


def _of_groups(name: str, scores: Reals, detail: str) -> Check:
    statistic = float(scores @ scores)
    return Check(name, statistic, len(scores), float(chdtrc(len(scores), statistic)), detail)
