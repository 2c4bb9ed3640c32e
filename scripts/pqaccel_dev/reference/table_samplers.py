"""One block of each table sampler, and of the binomial one, about a centre of zero."""

from bisect import bisect_left
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from pqaccel.parameters.sampler_tables import Convolution
from pqaccel_dev.reference.sample_stream import BLOCK_TRIALS, Stream

SIGN_WORDS = BLOCK_TRIALS // 64

Samples = NDArray[np.int64]


def _convolve(
    stream: Stream, block: int, table: Convolution, magnitude: Callable[[int], int]
) -> Samples:
    width = table.bits // 64
    samples = np.zeros(BLOCK_TRIALS, np.int64)
    for draw, weight in enumerate(table.weights):
        numbers = range(draw * width, (draw + 1) * width)
        planes = [stream.plane(block, number, SIGN_WORDS + BLOCK_TRIALS) for number in numbers]
        negative = np.unpackbits(planes[0][:SIGN_WORDS].view(np.uint8), bitorder="little")
        rows = np.stack(planes, 1)[SIGN_WORDS:].astype(">u8")
        magnitudes = np.array([magnitude(int.from_bytes(row.tobytes(), "big")) for row in rows])
        samples += weight * np.where(negative, -magnitudes, magnitudes)
    return samples


def cdt(stream: Stream, block: int, table: Convolution) -> Samples:
    return _convolve(stream, block, table, lambda uniform: bisect_left(table.cdt, uniform))


def knuth_yao(stream: Stream, block: int, table: Convolution) -> Samples:
    return _convolve(stream, block, table, lambda uniform: table.walk(uniform)[0])


def knuth_yao_shuffle(stream: Stream, block: int, table: Convolution) -> Samples:
    samples = knuth_yao(stream, block, table)
    for t, word in enumerate(stream.plane(block, len(table.weights) * table.bits // 64)):
        other = t + ((int(word) >> 32) * (BLOCK_TRIALS - t) >> 32)
        samples[t], samples[other] = samples[other], samples[t]
    return samples


def binomial(stream: Stream, block: int, eta: int) -> Samples:
    field_bits = max(8, 2 << (eta - 1).bit_length())
    plane = stream.plane(block, 0, BLOCK_TRIALS * field_bits // 64)
    fields = np.unpackbits(plane.view(np.uint8), bitorder="little").reshape(-1, field_bits)
    return np.array(fields[:, : 2 * eta] @ np.repeat([1, -1], eta), np.int64)
