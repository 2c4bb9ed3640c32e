"""The rejection samplers' streams: which random words meet which trial."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import count

import numpy as np
from numpy.typing import NDArray

from pqaccel_dev.reference import rejection_trials as trials
from pqaccel_dev.reference.rejection_trials import ONE, Trial, Width
from pqaccel_dev.reference.sample_stream import BLOCK_TRIALS, Stream

AIMED_WORDS = 3
MAX_ROUNDS = 160
LATTICE_ROWS = 256
FACTOR_BITS = 51

Samples = NDArray[np.int64]


def split_center(center: float) -> tuple[int, int]:
    """Its floor, and its fraction in Q56."""
    return divmod(int(Fraction(center) * ONE), ONE)


def aimed(sampler: str, sigma: float, center: float, least: float) -> Trial:
    """The trial of a sampler that takes any centre. `least` is the public bound on sigma."""
    width, (floor, fraction) = Width.of(sigma), split_center(center)

    def trial(words: trials.Words) -> int | None:
        if sampler == "falcon":
            z = trials.falcon(words, width, fraction, least)
        elif sampler == "cosac":
            z = trials.cosac(words, width, fraction)
        elif sampler == "generic":
            z = trials.generic(words, width, fraction)
        else:
            z = trials.generic(words, width, fraction, trials.hiding_scale(width, least))
        return None if z is None else floor + z

    return trial


def _rows(stream: Stream, block: int, number: int, width: int, length: int) -> list[list[int]]:
    planes = [stream.plane(block, number * width + k, length) for k in range(width)]
    return list(np.stack(planes, 1).tolist())


def at_one_aim(stream: Stream, block: int, trial: Trial, width: int = AIMED_WORDS) -> Samples:
    outcomes = map(trial, _rows(stream, block, 0, width, BLOCK_TRIALS))
    return np.array([z for z in outcomes if z is not None])


def in_rounds(stream: Stream, block: int, each: Sequence[Trial], first_round: int = 0) -> Samples:
    """A sample from each trial, of which there may be fewer than a block holds."""
    samples: list[int | None] = [None] * len(each)
    for number in count(first_round):
        waiting = [i for i, z in enumerate(samples) if z is None]
        if not waiting:
            break
        rows = _rows(stream, block, number, AIMED_WORDS, len(waiting))
        for i, words in zip(waiting, rows, strict=True):
            samples[i] = each[i](words)
    return np.array(samples)


def g_lattice(
    stream: Stream, block: int, syndromes: Sequence[int], q: int, b: int, sigma: float
) -> Samples:
    """A row t for each syndrome u, with the sum of t[i] b^i equal to u modulo q."""
    k = next(k for k in count(1) if b**k >= q)
    s, point, steps = sigma / (b + 1), 54 - Width.of(sigma).exponent, count()

    def times(values: NDArray[np.object_], numerator: int, denominator: int) -> NDArray[np.object_]:
        return np.array(values * ((numerator << FACTOR_BITS) // denominator) >> FACTOR_BITS)

    def draw(width: float, centers: NDArray[np.object_]) -> NDArray[np.object_]:
        floors, fractions = centers >> point, (centers << (56 - point)) % ONE
        each = [partial(trials.generic, k=Width.of(width), center=c) for c in fractions]
        drawn = in_rounds(stream, block, each, next(steps) * MAX_ROUNDS)
        return np.array(floors + drawn.astype(object))

    u = [np.array([syndrome // b**i % b for syndrome in syndromes], object) for i in range(k)]
    zero = 0 * u[0]
    w = {-1: zero, k: zero}
    for i in range(k):
        narrowing = math.sqrt((b * (k - i + 1) + k * (i == 0)) / (k - i))
        w[i] = draw(s / narrowing, -times(w[i - 1] << point, k - i, k - i + 1))
    c = {-1: -w[0] << point}
    for i in range(k):
        c[i] = times(c[i - 1] + (u[i] << point), 1, b) - (w[i - 1] + 2 * w[i] + w[i + 1] << point)
    m = draw(s * (float(b**k) / float(q)), -times(c[k - 1], b**k, q))
    z = {-1: zero, k - 1: zero}
    for i in range(k - 1):
        z[i] = draw(s, -c[i] - times(m << point, q % b ** (i + 1), b ** (i + 1)))
    q_digits = [q // b**i % b for i in range(k - 1)] + [q // b ** (k - 1)]
    t = [b * z[i] - z[i - 1] + q_digits[i] * m + u[i] for i in range(k)]
    return np.stack(t, 1).astype(np.int64)


def sampler_z(mu: float, sigma: float, sigmin: float, octets: bytes) -> tuple[int, int]:
    """Falcon's SamplerZ, and the number of octets that it took."""
    (floor, fraction), used = split_center(mu), 0
    while True:
        high64 = int.from_bytes(octets[used : used + 8], "big")
        words = (high64, octets[used + 8] << 8 | (octets[used + 9] & 1) << 16)
        z, chance = trials.falcon_proposal(words, Width.of(sigma), fraction, sigmin)
        used += 10
        for bound in max(2 * chance - 1, 0).to_bytes(8, "big"):
            used += 1
            if octets[used - 1] < bound:
                return floor + z, used
            if octets[used - 1] > bound:
                break
