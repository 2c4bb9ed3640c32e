"""Standard LWE, step for step as docs/lwe.md gives it. For tests: it is not constant-time."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from pqaccel.parameters.lwe import LweSet
from pqaccel.parameters.sets import domain_xof
from pqaccel_dev.reference.packing import pack, unpack

Matrix = NDArray[np.int64]

Q_BITS = 12
Q = 2**Q_BITS
BLOCK_BITS = 128


class Tag(IntEnum):
    MATRIX_SEED = 0
    A = 1
    R1 = 2
    R2 = 3
    ERRORS = 4


def xof(lwe: LweSet, tag: Tag, index: int, seed: bytes, length: int) -> bytes:
    return domain_xof(Q | lwe.n << 16, tag, index, seed, length)


def noise(lwe: LweSet, tag: Tag, index: int, seed: bytes, count: int) -> Matrix:
    blocks = np.frombuffer(xof(lwe, tag, index, seed, count // 16 * 136), "<u8").reshape(-1, 17)
    magnitudes = (blocks[:, :16, None] > np.array(lwe.cdt, np.uint64)).sum(axis=2)
    negative = blocks[:, 16:].astype(np.int64) >> np.arange(16) & 1
    return np.asarray(magnitudes * (1 - 2 * negative), np.int64).ravel()


def matrix_a(lwe: LweSet, matrix_seed: bytes) -> Matrix:
    rows = b"".join(xof(lwe, Tag.A, i, matrix_seed, lwe.n // 64 * 136) for i in range(lwe.n))
    fields = np.frombuffer(rows, "<u2").reshape(-1, 68)[:, :64]
    return np.asarray(fields % Q, np.int64).reshape(lwe.n, lwe.n)


def secret_matrix(lwe: LweSet, tag: Tag, seed: bytes) -> Matrix:
    return np.array([noise(lwe, tag, i, seed, BLOCK_BITS) for i in range(lwe.n)])


def keygen(lwe: LweSet, seed: bytes) -> bytes:
    """The public key of a 32-byte seed, which is itself the secret key."""
    matrix_seed = xof(lwe, Tag.MATRIX_SEED, 0, seed, 32)
    r1, r2 = secret_matrix(lwe, Tag.R1, seed), secret_matrix(lwe, Tag.R2, seed)
    p = (r1 - matrix_a(lwe, matrix_seed) @ r2) % Q
    return matrix_seed + pack(p.ravel(), Q_BITS)


def encrypt(lwe: LweSet, public_key: bytes, message: bytes, coins: bytes) -> bytes:
    a, p = matrix_a(lwe, public_key[:32]), unpack(public_key[32:], Q_BITS).reshape(lwe.n, -1)
    errors = noise(lwe, Tag.ERRORS, 0, coins, 2 * lwe.n + BLOCK_BITS)
    e1, e2, e3 = np.split(errors, [lwe.n, 2 * lwe.n])
    c1 = e1 @ a + e2
    c2 = e1 @ p + e3 + unpack(message, 1) * (Q // 2)
    return pack(np.concatenate([c1, c2]) % Q, Q_BITS)


def decrypt(lwe: LweSet, seed: bytes, ciphertext: bytes) -> bytes:
    c1, c2 = np.split(unpack(ciphertext, Q_BITS), [lwe.n])
    w = (c1 @ secret_matrix(lwe, Tag.R2, seed) + c2) % Q
    return pack(((w >= Q // 4) & (w < 3 * Q // 4)).astype(np.int64), 1)
