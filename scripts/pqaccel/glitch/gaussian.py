"""The distribution that samples are held against, to double precision far into its tails."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr

Reals = NDArray[np.float64]
Integers = NDArray[np.int64]

MIN_SIGMA, MAX_SIGMA = 1, 2**30
SIGMA_RANGE = "from 1 to 2^30"
MAX_CENTER = 2**53
CENTER_RANGE = "from -2^53 to 2^53"
REACH = 14  # in sigmas; all that lies further out (1e-44 of the mass) shares the two end cells
MAX_CELLS = 2**16
RESIDUES = 16
ROOT_TWO_PI = math.sqrt(2 * math.pi)


def tail_weight(distance: ArrayLike, sigma: ArrayLike) -> Reals:
    """The sum of exp(-x^2 / 2 sigma^2) over x = distance, distance + 1, ..., for distance >= 0."""
    start, width = np.broadcast_arrays(np.asarray(distance, float), np.asarray(sigma, float))
    start = np.minimum(start, 30 * width)
    total = np.empty(start.shape)
    narrow = start > width * (width - 4)  # where the series below would converge too slowly

    x, scale = start[narrow], -0.5 / width[narrow] ** 2
    term, ratio, step = np.exp(scale * x * x), np.exp(scale * (2 * x + 1)), np.exp(2 * scale)
    terms = np.zeros(x.shape)
    for _ in range(40):
        terms += term
        term *= ratio
        ratio *= step
    total[narrow] = terms

    # Euler-Maclaurin about the midpoints. Its relative error is below 1e-6, and 1e-9 to 3 sigmas.
    s = width[~narrow]
    z = (start[~narrow] - 0.5) / s
    zz, ss = z * z, s * s
    series = 1 / 24 - (7 / 5760 * (zz - 3) - 31 / 967680 * ((zz - 10) * zz + 15) / ss) / ss
    total[~narrow] = ROOT_TWO_PI * s * ndtr(-z) - np.exp(-zz / 2) * z / s * series
    return total


def whole_weight(center: Reals, sigma: Reals) -> Reals:
    """The same sum over all integers less the centre, by Poisson summation; sigma >= 1."""
    ripple = 2 * np.exp(-2 * (np.pi * sigma) ** 2) * np.cos(2 * np.pi * (center % 1))
    return np.asarray(ROOT_TWO_PI * sigma * (1 + ripple))


@dataclass(frozen=True)
class Gaussian:
    """Mass proportional to exp(-(x - center)^2 / 2 sigma^2); if `half`, on x >= center alone.

    Values are counted in cells: one each up to sigma 2340, and `cell_width` neighbours beyond.
    """

    sigma: float
    center: float = 0.0
    half: bool = False

    def __post_init__(self) -> None:
        if not MIN_SIGMA <= self.sigma <= MAX_SIGMA:
            raise ValueError(f"sigma must be {SIGMA_RANGE}, not {self.sigma:.10g}")
        if not abs(self.center) <= MAX_CENTER:
            raise ValueError(f"the centre must be {CENTER_RANGE}, not {self.center:.10g}")

    @property
    def origin(self) -> int:
        """The first integer at or above the centre."""
        return math.ceil(self.center)

    @property
    def gap(self) -> float:
        return self.origin - self.center

    @property
    def mode(self) -> int:
        return self.origin - (self.gap > 0.5 and not self.half)

    @cached_property
    def mode_mass(self) -> float:
        distance = self.mode - self.origin + self.gap
        return math.exp(-0.5 * (distance / self.sigma) ** 2) / self._weight

    @cached_property
    def cell_width(self) -> int:
        return math.ceil(2 * REACH * self.sigma / MAX_CELLS)

    @cached_property
    def starts(self) -> Integers:
        """Each cell's first value, less the origin."""
        side = math.ceil(REACH * self.sigma / self.cell_width)
        return np.arange(-side, side) * self.cell_width

    @cached_property
    def z(self) -> Reals:
        """Each cell's middle, in sigmas from the centre."""
        return (self.starts + (self.cell_width - 1) / 2 + self.gap) / self.sigma

    @cached_property
    def mass(self) -> Reals:
        steps = self.starts[self.starts >= 0]

        def outwards(first: float) -> Reals:
            return -np.diff(tail_weight(first + steps, self.sigma), append=0)

        below = outwards(1 - self.gap)[::-1] * (not self.half)
        return np.concatenate([below, outwards(self.gap)]) / self._weight

    @cached_property
    def residue_mass(self) -> Reals:
        """The chance of each (x - origin) mod RESIDUES."""
        first = (self.gap + np.arange(RESIDUES)) / RESIDUES
        above, below = (tail_weight(x, self.sigma / RESIDUES) for x in (first, 1 - first))
        weights = above + below * (not self.half)
        return np.asarray(weights / weights.sum())

    def offsets(self, values: Integers) -> Integers:
        """The values less the origin, saturating."""
        return np.clip(values, -(2**62), 2**62) - self.origin

    def cell_of(self, offsets: Integers) -> Integers:
        cells = (offsets - self.starts[0]) // self.cell_width
        return np.asarray(np.clip(cells, 0, len(self.starts) - 1))

    @cached_property
    def _weight(self) -> float:
        above, below = tail_weight([self.gap, 1 - self.gap], self.sigma)
        return float(above if self.half else above + below)
