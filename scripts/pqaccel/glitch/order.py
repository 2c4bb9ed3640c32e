"""Tests of the samples' order, in bounded memory. Duplicated lanes and reused seeds show here."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import fft
from scipy.special import ndtr, ndtri

from pqaccel.glitch.gaussian import Gaussian, Integers
from pqaccel.glitch.report import POWER, Check, Limit

MAX_LAG = 1024
TRANSFORM = 2**16
BATCH = TRANSFORM - MAX_LAG  # the most samples that either test takes at once
WINDOW_BITS = 107  # of min-entropy: 2^40 samples hold two equal windows once in 2^25 runs

Hashes = NDArray[np.uint64]


class SerialCorrelation:
    """Correlates the samples' ranks, and their magnitudes' ranks, at every lag up to MAX_LAG."""

    SERIES = ("values", "magnitudes")

    def __init__(self, target: Gaussian) -> None:
        rank = np.cumsum(target.mass) - target.mass / 2
        scores = np.stack([rank, np.abs(rank - 0.5)])
        self._scores = (scores - (scores @ target.mass)[:, None]).astype(np.float32)
        self._power = np.zeros((2, TRANSFORM // 2 + 1))
        self._sums = np.zeros(2)
        self._pairs = np.zeros(MAX_LAG + 1)  # by lag; a pair lies within one batch

    def add(self, cells: Integers) -> None:
        scores = self._scores.take(cells, axis=1)
        spectrum = fft.rfft(scores, TRANSFORM)
        self._power += spectrum.real**2 + spectrum.imag**2
        self._sums += scores.sum(axis=1)
        self._pairs += np.maximum(len(cells) - np.arange(MAX_LAG + 1), 0)

    def check(self) -> Check:
        pairs = self._pairs[self._pairs >= 0.75 * self._pairs[0]]
        products = fft.irfft(self._power)[:, : len(pairs)] / pairs
        covariance = products - (self._sums[:, None] / pairs[0]) ** 2
        correlation = covariance[:, 1:] / np.maximum(covariance[:, :1], 1e-4)  # 0 if constant
        z = np.abs(correlation) * np.sqrt(pairs[1:])
        series, lag = np.unravel_index(np.argmax(z), z.shape)
        p = min(1, 2 * float(ndtr(-z.max())) * z.size)
        detail = f"strongest: of {self.SERIES[series]}, at lag {lag + 1}"
        return Check("serial correlation", float(correlation[series, lag]), 0, p, detail)

    def limit(self, threshold: float) -> Limit:
        lags = int((self._pairs >= 0.75 * self._pairs[0]).sum()) - 1
        size = float(ndtri(POWER) - ndtri(threshold / 4 / lags)) / math.sqrt(self._pairs[lags])
        return Limit("correlation", size, f"a correlation of {size:.2g}, at a lag up to {lags}")


class RepeatedBlocks:
    """Finds a run of samples that comes twice, at any distance and alignment.

    The steps between samples show a copy that is reversed, negated or shifted too, and the
    magnitudes one that has other signs.
    """

    def __init__(self, likeliest: float, signed: bool) -> None:
        self._steps = _Windows(likeliest)
        self._magnitudes = _Windows(2 * likeliest) if signed else None
        self._last: Integers = np.zeros(0, np.int64)
        self._samples = 0

    def add(self, offsets: Integers) -> None:
        """`offsets` are from the centre, in any unit."""
        self._steps.add(np.diff(offsets, prepend=self._last))
        if self._magnitudes:
            self._magnitudes.add(np.abs(offsets))
        self._last = offsets[-1:]
        self._samples += len(offsets)

    def check(self) -> Check:
        for windows, what in ((self._steps, "samples"), (self._magnitudes, "magnitudes")):
            if windows and (repeat := windows.repeat()):
                p = 4 * self._samples**2 / 2**WINDOW_BITS  # each pair, in 4 forms of 2 series
                detail = "{} from number {:,} come again from {:,}".format(what, *repeat)
                return Check("repeated blocks", 1, 0, p, detail)
        return Check("repeated blocks", 0, 0, 1, f"runs of {self._steps.window + 1} samples")

    def limit(self) -> Limit:
        size = self._steps.shortest_visible() + 1
        return Limit("repeat", size, f"a run of {size:,} samples that comes twice")


class _Windows:
    """Finds two windows of a series that lie apart and are equal, up to direction and sign.

    Every window is hashed. Past CAPACITY windows only those with the smallest hashes are kept,
    which picks the same ones from both copies of a run.
    """

    CAPACITY = 2**19
    BASES = (0x9E3779B97F4A7C15, 0xD1342543DE82EF95)

    def __init__(self, likeliest: float) -> None:
        self.window = math.ceil(WINDOW_BITS / -math.log2(likeliest))
        self._powers = [[self._powers_of(x) for x in (b, pow(b, -1, 2**64))] for b in self.BASES]
        self._carried: Hashes = np.zeros(0, np.uint64)
        self._length = 0
        self._halvings = 0
        self._kept: list[Hashes] = []  # rows: two hashes, and the window's position
        self._repeat: tuple[int, int] | None = None

    def add(self, series: Integers) -> None:
        run = np.concatenate([self._carried, series.view(np.uint64)])
        start = self._length - len(self._carried)
        self._length += len(series)
        self._carried = run[1 - self.window :]
        if self._repeat or len(run) < self.window:
            return
        first = self._hashes(run, slice(len(run) - self.window + 1), *self._powers[0])
        (chosen,) = np.nonzero(first <= self._largest_kept())
        second = self._hashes(run, chosen, *self._powers[1])
        self._kept.append(np.stack([first[chosen], second, (chosen + start).astype(np.uint64)]))
        if sum(part.shape[1] for part in self._kept) > self.CAPACITY:
            self.repeat()
            self._halvings += 1
            self._kept = [part[:, part[0] <= self._largest_kept()] for part in self._kept]

    def repeat(self) -> tuple[int, int] | None:
        """Where the two windows start, counting from 1."""
        if self._repeat or not self._kept:
            return self._repeat
        self._kept = [np.concatenate(self._kept, axis=1)]
        if np.diff(np.sort(self._kept[0][1])).all():
            return None
        _, firsts, groups = np.unique(self._kept[0][1], return_index=True, return_inverse=True)
        (hashes, _, positions), earliest = self._kept[0], firsts[groups]
        # Windows that overlap mirror each other far more often, so they do not count.
        equal = (hashes == hashes[earliest]) & (positions - positions[earliest] > self.window)
        if equal.any():
            at = np.argmax(equal)
            self._repeat = int(positions[earliest[at]]) + 1, int(positions[at]) + 1
        return self._repeat

    def shortest_visible(self) -> int:
        spacing = -math.log(1 - POWER) * 2**self._halvings if self._halvings else 0
        return self.window + math.ceil(spacing)

    def _powers_of(self, base: int) -> Hashes:
        return np.cumprod(np.full(BATCH + self.window, base, np.uint64), dtype=np.uint64)

    def _largest_kept(self) -> np.uint64:
        return np.uint64((2**64 - 1) >> self._halvings)

    def _hashes(
        self, run: Hashes, starts: slice | NDArray[np.intp], powers: Hashes, inverses: Hashes
    ) -> Hashes:
        """Each window as a polynomial modulo 2^64: the least of its two directions and signs."""
        sums = np.zeros(len(run) + 1, np.uint64)
        least = []
        for weights, scales in ((powers, inverses), (inverses, powers[self.window - 1 :])):
            np.cumsum(run * weights[: len(run)], out=sums[1:])
            hashes = (sums[self.window :][starts] - sums[starts]) * scales[starts]
            least.append(np.minimum(hashes, -hashes))
        return np.asarray(np.minimum(*least) * powers[0])  # the product is uniform again
