"""The core-SVP cost of the primal attack on LWE, as Alkim, Ducas, Pöppelmann and Schwabe count it.

One call of a sieve in the block's dimension is charged, and nothing else. Dual, hybrid and
algebraic attacks are not estimated.
"""

import math
from bisect import bisect_left

CLASSICAL_BITS_PER_DIMENSION = 0.292
QUANTUM_BITS_PER_DIMENSION = 0.265
LEAST_BLOCK = 50  # the formula for BKZ's quality holds from about here


def block_size(n: int, q: int, sigma: float, samples: int) -> int:
    """The least BKZ block that recovers a secret of n entries from at most `samples` equations.

    The secret and the errors have standard deviation sigma. With m equations the embedding has
    dimension d = n + m + 1, and block b succeeds if sigma sqrt(b) <= delta^(2b - d) q^(m / d).
    """

    def succeeds(b: int) -> bool:
        log_delta = math.log((math.pi * b) ** (1 / b) * b / (2 * math.pi * math.e)) / (2 * b - 2)
        best = int(math.sqrt((n + 1) * math.log(q) / log_delta)) - n - 1  # the bound is concave
        return any(
            math.log(sigma * math.sqrt(b))
            <= (2 * b - (n + m + 1)) * log_delta + m / (n + m + 1) * math.log(q)
            for m in (min(max(choice, 1), samples) for choice in (best, best + 1))
        )

    return LEAST_BLOCK + bisect_left(range(LEAST_BLOCK, n + samples + 1), True, key=succeeds)


def core_svp(n: int, q: int, sigma: float, samples: int) -> tuple[float, float]:
    """Classical and quantum bits."""
    block = block_size(n, q, sigma, samples)
    return CLASSICAL_BITS_PER_DIMENSION * block, QUANTUM_BITS_PER_DIMENSION * block
