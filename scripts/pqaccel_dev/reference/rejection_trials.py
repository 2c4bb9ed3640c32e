"""One trial of each rejection sampler: a function from 64-bit words to a sample, or to None.

Qn is a fixed-point number with n fraction bits. A centre is its fraction alone, in Q56.
"""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import NamedTuple

from pqaccel.parameters import rejection as constants
from pqaccel.parameters.rejection import LN2, fixed

Words = Sequence[int]
Trial = Callable[[Words], int | None]

ONE = 1 << 56
CERTAIN = 1 << 63
BERNOULLI_ROWS = 6
ZIGGURAT_RECTANGLES = 16
ZIGGURAT_TAIL = Fraction("9.42")


def high(a: int, b: int) -> int:
    return a * b >> 64


def alternating(series: Sequence[int], v: int) -> int:
    total = 0
    for term in reversed(series):
        total = term - (total * v >> 56)
    return total


def exponential(x: int) -> tuple[int, int]:
    """(u, p) such that exp(-x) is about p / 2^u; x and p are in Q56."""
    u, v = divmod(x, LN2)
    return u, alternating(constants.EXP_SERIES, v)


def threshold(x: int, scale: int = CERTAIN) -> int:
    """scale * exp(-x); the scale and the result are in Q63."""
    u, p = exponential(x)
    return high(p << 6, scale) << 2 >> u


def half_square(t: int) -> int:
    """From Q57 to Q56."""
    return high(t << 2, t << 2) << 1


class Width(NamedTuple):
    """sigma = mantissa * 2^exponent."""

    sigma: Fraction
    exponent: int
    mantissa: int  # Q62
    inverse: int  # of the mantissa, Q63

    @staticmethod
    def of(sigma: float) -> "Width":
        exponent = math.frexp(sigma)[1] - 1
        mantissa = Fraction(sigma) / 2**exponent
        return Width(Fraction(sigma), exponent, int(mantissa * 2**62), int(2**63 / mantissa))


def table_base(tails: Sequence[int], words: Words) -> int:
    uniform = words[0] << 16 | words[1] & 0xFFFF
    return sum(tail > uniform for tail in tails)


def binary_base(words: Words) -> int | None:
    """Sun's Algorithm 5, one attempt: x >= 0 with mass 2^-(x^2 + 1)."""
    bits = iter(f"{words[0] << 16 | words[1] & 0xFFFF:080b}")
    for x in range(9):
        if "1" in [next(bits) for _ in range(2 * x - 2)]:
            return None
        if next(bits) == "0":
            return x
    return None


def sign_bit(words: Words) -> int:
    return words[1] >> 16 & 1


def split_uniform(high64: int, low32: int, n: int) -> tuple[int, int]:
    """A uniform integer below n, and a uniform fraction in Q63."""
    integer, fraction = divmod((high64 << 32 | low32) * n, 1 << 96)
    return integer, fraction >> 33


def hiding_scale(k: Width, least_k: float) -> int:
    """Sun's C(sigma) = t ceil(k) / ((t + 1) k)."""
    t = math.floor(least_k)
    ratio = high(math.ceil(k.sigma) << (61 - k.exponent), k.inverse)
    return high(ratio << 2, (t << 63) // (t + 1)) << 2


def generic(
    words: Words, k: Width, center: int, scale: int = CERTAIN, binary: bool = False
) -> int | None:
    """Sun's Algorithm 4. The width is k, or k / sqrt(2 ln 2) with the binary base sampler."""
    x = binary_base(words) if binary else table_base(constants.UNIT_TAILS, words)
    if x is None:
        return None
    s = 1 if sign_bit(words) else -1
    y, uniform = split_uniform(words[2], words[1] >> 32, math.ceil(k.sigma))
    k_fixed = int(k.sigma * ONE)
    start = k_fixed * x + s * center
    z = -(-start // ONE) + y
    d = z * ONE - start
    if d >= k_fixed or (x, d, s) == (0, 0, 1):
        return None
    w = high(d << 5 >> k.exponent, k.inverse)
    exponent = high(w, (w >> 1) + (x << 60))
    if binary:
        exponent = high(exponent << 2, LN2 << 7)
    return s * z if uniform < threshold(exponent, scale) else None


def falcon_proposal(words: Words, sigma: Width, center: int, least: float) -> tuple[int, int]:
    """SamplerZ's candidate, and the chance of accepting it in Q63."""
    z0, b = table_base(constants.FALCON_TAILS, words), sign_bit(words)
    z = b + (2 * b - 1) * z0
    x = half_square(high(abs(z * ONE - center) << 2, sigma.inverse))
    x -= high(z0 * z0 << 54, constants.FALCON_BASE_EXPONENT)
    return z, threshold(max(x, 0), high(int(least * 2**62), sigma.inverse) << 2)


def falcon(words: Words, sigma: Width, center: int, least: float) -> int | None:
    z, chance = falcon_proposal(words, sigma, center, least)
    return z if words[2] >> 1 < chance else None


def half_normal(radius_word: int, angle_word: int) -> int:
    """Box-Muller on a quarter of the circle, in Q56."""
    halvings = 64 - (radius_word | 1).bit_length()
    m, minus_log = (radius_word | 1) << halvings >> 2, halvings * 2 * LN2
    for i, log in enumerate(constants.LOG_FACTORS, 1):
        if m + (m >> i) < 1 << 62:
            m, minus_log = m + (m >> i), minus_log + log
    radius = math.isqrt(minus_log + (((1 << 62) - m) >> 5) << 56)
    angle = angle_word >> 12 << 4 | 8
    return radius * alternating(constants.COS_SERIES, angle * angle >> 56) >> 56


def cosac(words: Words, sigma: Width, center: int) -> int | None:
    """Sun's Algorithms 7 and 8, with the choice of the nearest integer made in each trial."""
    peak = high(sigma.inverse, constants.INVERSE_ROOT_TWO_PI) >> sigma.exponent
    uniform, nearest = words[2] >> 1, center >> 55
    unit, c = 1 << (57 - sigma.exponent), center << 1 >> sigma.exponent
    if uniform < peak:
        z, normal, scale = nearest, 0, high(peak << 1, CERTAIN - peak)
    else:
        normal, scale, uniform = half_normal(words[0], words[1]), CERTAIN - peak, uniform - peak
        x = high(sigma.mantissa, normal << 3)
        z = (c + (x if words[1] & 1 else -x)) // unit
        z += z >= nearest
    exponent = half_square(high(abs(z * unit - c) << 1, sigma.inverse)) - half_square(normal << 1)
    return z if uniform < threshold(max(exponent, 0), scale) else None


def signed(magnitude: int, positive: int) -> int | None:
    """Rejects minus zero, which would count zero twice."""
    return magnitude if positive else -magnitude or None


def bernoulli(k: int) -> Trial:
    """The width is k / sqrt(2 ln 2). Each hexadecimal digit of the exponent has its own coin."""
    with localcontext(constants.PRECISE):
        coins = [
            [fixed(2 ** (-Decimal(digit * 16**row) / k**2), 63) for digit in range(16)]
            for row in range(BERNOULLI_ROWS)
        ]

    def trial(words: Words) -> int | None:
        x = table_base(constants.BINARY_TAILS, words)
        y, leftover = divmod((words[1] >> 32) * k, 1 << 32)
        j = y * (y + 2 * k * x)
        heads = (words[2 + row] >> 1 < coins[row][j >> 4 * row & 15] for row in range(len(coins)))
        return signed(k * x + y, sign_bit(words)) if leftover >= 2**32 % k and all(heads) else None

    return trial


def ziggurat_rectangles(sigma: float, area: int) -> list[tuple[int, int, int]]:
    """(columns, floor, height) from the bottom up, in Q63, for an area in Q24."""
    rectangles, floor = [], 0
    columns = widest = math.floor(ZIGGURAT_TAIL * Fraction(sigma)) + 1
    for _ in range(ZIGGURAT_RECTANGLES):
        rectangles.append((columns, floor, (area << 39) // columns))
        floor += rectangles[-1][2]
        with localcontext(constants.PRECISE):
            depth = -2 * (Decimal(min(floor, CERTAIN)) / CERTAIN).ln()
            columns = min(widest, int(Decimal(sigma) * depth.sqrt()) + 1)
    return rectangles


def least_ziggurat(sigma: float) -> list[tuple[int, int, int]]:
    """Of the least area with which the rectangles reach the top of the curve."""
    too_small, enough = 0, math.ceil(sigma) << 24
    while enough - too_small > 1:
        area = (too_small + enough) // 2
        if sum(ziggurat_rectangles(sigma, area)[-1][1:]) >= CERTAIN:
            enough = area
        else:
            too_small = area
    return ziggurat_rectangles(sigma, enough)


def ziggurat(sigma: float) -> Trial:
    rectangles, width = least_ziggurat(sigma), Width.of(sigma)

    def trial(words: Words) -> int | None:
        columns, floor, height = rectangles[words[1] & 15]
        x, uniform = split_uniform(words[0], words[1] >> 32, columns)
        curve = threshold(half_square(high(x << (58 - width.exponent), width.inverse)))
        return signed(x, sign_bit(words)) if floor + high(uniform, height << 1) < curve else None

    return trial
