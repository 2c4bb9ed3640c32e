"""Fields of equal width to and from bytes, lowest bit first."""

import numpy as np
from numpy.typing import NDArray


def pack(values: NDArray[np.int64], bits: int) -> bytes:
    return np.packbits(values.reshape(-1, 1) >> np.arange(bits) & 1, bitorder="little").tobytes()


def unpack(data: bytes, bits: int) -> NDArray[np.int64]:
    rows = np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little").reshape(-1, bits)
    return np.asarray(rows @ (1 << np.arange(bits)), np.int64)
