"""Ring-TESLA, step for step as docs/ring-tesla.md gives it. For tests: it is not constant-time."""

import hashlib
import struct
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from pqaccel.parameters.tesla import N, TeslaSet
from pqaccel_dev.reference.packing import pack, unpack

Poly = NDArray[np.int64]

MAX_DRAWS = 1024
MAX_ATTEMPTS = 300


class Tag(IntEnum):
    SEEDS = 1
    NOISE = 2
    PUBLIC_KEY = 3
    MESSAGE = 4
    MASK_SEED = 5
    MASK = 6
    COMMITMENT = 7


@dataclass(frozen=True)
class Key:
    public_key: bytes
    mask_key: bytes
    s: Poly
    e: list[Poly]


def multiply(a: Poly | list[int], b: Poly) -> Poly:
    """a·b modulo x^n + 1, over the integers. Here no sum passes 2^9 · 2^28 · 2^23."""
    full = np.append(np.convolve(a, b), 0).astype(np.int64)
    return full[: len(b)] - full[len(b) :]


def noise(tesla: TeslaSet, noise_seed: bytes, which: int, bound: int) -> Poly:
    """The first Gaussian draw that passes checkE, or checkS."""
    cdt = np.array(tesla.cdt, np.uint64)
    for draw in range(MAX_DRAWS):
        stream = tesla.xof(Tag.NOISE, 4 * draw + which, noise_seed, N // 8 + 8 * N)
        words = np.frombuffer(stream[N // 8 :], "<u8")
        magnitudes: Poly = (words[:, None] > cdt).sum(axis=1)
        if np.sort(magnitudes)[-tesla.omega :].sum() <= bound:
            return magnitudes * (1 - 2 * unpack(stream[: N // 8], 1))
    raise RuntimeError("every noise draw was rejected")


def challenge(commitment: bytes, omega: int) -> Poly:
    signs, *rest = struct.unpack("<I66H", hashlib.shake_256(commitment).digest(136))
    positions = (word % N for word in rest)
    c = np.zeros(N, np.int64)
    for count, i in enumerate(range(N - omega, N)):
        j = next(j for j in positions if j <= i)
        c[i] = c[j]
        c[j] = 1 - 2 * (signs >> count & 1)
    return c


def message_digest(tesla: TeslaSet, public_key: bytes, message: bytes) -> bytes:
    return tesla.xof(Tag.MESSAGE, 0, tesla.xof(Tag.PUBLIC_KEY, 0, public_key, 32) + message, 64)


def commit(tesla: TeslaSet, mu: bytes, v: list[Poly]) -> bytes:
    high = (v[0] >> tesla.d) + 16 * (v[1] >> tesla.d)
    return tesla.xof(Tag.COMMITMENT, 0, mu + pack(high, 8), 32)


def rounds_safely(tesla: TeslaSet, w: Poly) -> bool:
    """Whether adding up to ±L to any coefficient leaves its high part as it is."""
    low = w % 2**tesla.d
    return bool(np.all((low >= tesla.L) & (low < 2**tesla.d - tesla.L) & (w < tesla.q - tesla.L)))


def expand(tesla: TeslaSet, seed: bytes) -> Key:
    seeds = tesla.xof(Tag.SEEDS, 0, seed, 64)
    s, *e = (noise(tesla, seeds[:32], *job) for job in enumerate((tesla.U, tesla.L, tesla.L)))
    t = [(multiply(a, s) + error) % tesla.q for a, error in zip(tesla.ring, e, strict=True)]
    return Key(pack(np.concatenate(t), tesla.q_bits), seeds[32:], s, e)


def keygen(tesla: TeslaSet, seed: bytes) -> bytes:
    """The public key of a 32-byte seed, which is itself the secret key."""
    return expand(tesla, seed).public_key


def sign(tesla: TeslaSet, seed: bytes, message: bytes, coins: bytes) -> bytes:
    key = expand(tesla, seed)
    mu = message_digest(tesla, key.public_key, message)
    mask_seed = tesla.xof(Tag.MASK_SEED, 0, key.mask_key + coins + mu, 32)
    for attempt in range(MAX_ATTEMPTS):
        stream = tesla.xof(Tag.MASK, attempt, mask_seed, N * tesla.z_bits // 8)
        y = unpack(stream, tesla.z_bits) - tesla.B
        v = [multiply(a, y) % tesla.q for a in tesla.ring]
        commitment = commit(tesla, mu, v)
        c = challenge(commitment, tesla.omega)
        z = y + multiply(key.s, c)
        w = [(v[i] - multiply(key.e[i], c)) % tesla.q for i in range(2)]
        short = y.max() <= tesla.B and np.abs(z).max() <= tesla.B - tesla.U
        if short and rounds_safely(tesla, np.concatenate(w)):
            return pack(z + tesla.B, tesla.z_bits) + commitment
    raise RuntimeError("every attempt was rejected")


def verify(tesla: TeslaSet, public_key: bytes, message: bytes, signature: bytes) -> bool:
    if (len(public_key), len(signature)) != (N * tesla.q_bits // 4, N * tesla.z_bits // 8 + 32):
        return False
    t = unpack(public_key, tesla.q_bits).reshape(2, N)
    z, commitment = unpack(signature[:-32], tesla.z_bits) - tesla.B, signature[-32:]
    if t.max() >= tesla.q or np.abs(z).max() > tesla.B - tesla.U:
        return False
    c = challenge(commitment, tesla.omega)
    w = [(multiply(tesla.ring[i], z) - multiply(t[i], c)) % tesla.q for i in range(2)]
    return commit(tesla, message_digest(tesla, public_key, message), w) == commitment
