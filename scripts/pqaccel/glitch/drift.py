"""The test that the centre and the width stay the same from the start of a run to its end."""

import math

import numpy as np
from scipy.special import chdtrc

from pqaccel.glitch.gaussian import Gaussian, Integers
from pqaccel.glitch.report import Check

MAX_SEGMENTS = 4096
PARTS = (2, 8, 32, 128, 512)
MIN_PART = 250  # samples, so that a part's mean is near normal
CLIP = 4  # in sigmas; strays are for other tests


class Drift:
    """Looks for a trend, and compares the run's parts at several scales, in bounded memory."""

    SERIES = ("centre", "width")

    def __init__(self, target: Gaussian) -> None:
        z = target.z.clip(-CLIP, CLIP)
        self._scores = np.stack([z, np.abs(z)])
        self._segment = 16  # samples in each; it doubles when they run out
        self._samples = 0
        self._sums = np.zeros((2, MAX_SEGMENTS))
        self._squares = np.zeros(2)

    def add(self, cells: Integers) -> None:
        end = self._samples + len(cells)
        while end > self._segment * MAX_SEGMENTS:
            merged = self._sums[:, ::2] + self._sums[:, 1::2]
            self._sums = np.concatenate([merged, np.zeros_like(merged)], axis=1)
            self._segment *= 2
        first = self._samples // self._segment
        starts = np.arange(first * self._segment, end, self._segment) - self._samples
        scores = self._scores.take(cells, axis=1)
        self._sums[:, first : first + len(starts)] += np.add.reduceat(scores, starts.clip(0), 1)
        self._squares += (scores * scores).sum(axis=1)
        self._samples = end

    def check(self) -> Check:
        n = self._samples
        starts = np.arange(0, n, self._segment)
        sizes = np.diff(starts, append=n)
        times = (starts + sizes / 2) / n - 0.5
        found = []  # the statistic, its degrees of freedom, and what it compares
        for name, sums, squares in zip(self.SERIES, self._sums, self._squares, strict=True):
            mean = sums.sum() / n
            deviation = math.sqrt(max(squares / n - mean**2, 1e-4))  # constant samples have none
            excess = (sums[: len(sizes)] - mean * sizes) / deviation
            found.append((float((times @ excess) ** 2 / (times**2 @ sizes)), 1, f"{name}'s trend"))
            for parts in (count for count in PARTS if count * MIN_PART <= n):
                edges = np.arange(parts) * len(sizes) // parts
                terms = np.add.reduceat(excess, edges) ** 2 / np.add.reduceat(sizes, edges)
                found.append((float(terms.sum()), parts - 1, f"{name} over {parts} parts"))
        statistic, freedom, what = min(found, key=lambda row: chdtrc(row[1], row[0]))
        p = min(1, float(chdtrc(freedom, statistic)) * len(found))
        return Check("drift", statistic, freedom, p, f"strongest: the {what}")
