"""Ring-LWE encryption and its KEM as docs/lwe.md defines them: slow, and not constant-time."""

from enum import IntEnum
from functools import cache
from itertools import count

import numpy as np
from numpy.typing import NDArray

from pqaccel.parameters.ring_lwe import RingLweSet
from pqaccel.parameters.sets import domain_xof
from pqaccel_dev.reference import packing
from pqaccel_dev.reference.packing import pack

Poly = NDArray[np.int64]
KEM_BLOCKS = 8


class Tag(IntEnum):
    SEEDS = 0
    RING = 1
    KEY_NOISE = 2
    BLOCK_NOISE = 3
    PUBLIC_KEY = 4
    KEM_SEEDS = 5
    KEM_NOISE = 6
    REJECTION = 7


def xof(ring: RingLweSet, tag: Tag, index: int, data: bytes, length: int) -> bytes:
    return domain_xof(ring.q, tag, index, data, length)


def unpack(ring: RingLweSet, data: bytes) -> Poly:
    """One row for each polynomial."""
    return packing.unpack(data, ring.q_bits).reshape(-1, ring.n)


@cache
def powers(ring: RingLweSet, sign: int) -> Poly:
    """Row k holds the powers of psi^(2 rev(k) + 1), or with sign -1 of its inverse."""
    width = ring.n.bit_length() - 1
    odd = [2 * int(f"{k:0{width}b}"[::-1], 2) + 1 for k in range(ring.n)]
    roots = np.array([pow(ring.psi, sign * e, ring.q) for e in range(2 * ring.n)], np.int64)
    table: Poly = roots[np.outer(odd, np.arange(ring.n)) % (2 * ring.n)]
    return table


def ntt(ring: RingLweSet, poly: Poly) -> Poly:
    return powers(ring, 1) @ poly % ring.q


def inverse_ntt(ring: RingLweSet, spectrum: Poly) -> Poly:
    return spectrum @ powers(ring, -1) * pow(ring.n, -1, ring.q) % ring.q


def noise(ring: RingLweSet, tag: Tag, index: int, seed: bytes) -> Poly:
    stream = xof(ring, tag, index, seed, ring.n // 8 + 8 * ring.n)
    words = np.frombuffer(stream, "<u8", offset=ring.n // 8)
    magnitudes = np.searchsorted(np.array(ring.cdt, np.uint64), words)
    return magnitudes * (1 - 2 * packing.unpack(stream[: ring.n // 8], 1))


def expand_ring(ring: RingLweSet, ring_seed: bytes) -> Poly:
    words = np.frombuffer(xof(ring, Tag.RING, 0, ring_seed, 4 * ring.n), "<u2") % 2**ring.q_bits
    return np.append(words[words < ring.q], [0] * ring.n)[: ring.n].astype(np.int64)


def expand_seed(ring: RingLweSet, seed: bytes) -> tuple[bytes, Poly, bytes]:
    """The public key, the spectrum of r2, and the rejection key."""
    seeds = xof(ring, Tag.SEEDS, 0, seed, 96)
    ring_seed, noise_seed, rejection_key = seeds[:32], seeds[32:64], seeds[64:]
    draws = ([noise(ring, Tag.KEY_NOISE, 2 * t + j, noise_seed) for j in (0, 1)] for t in count())
    short = next(pair for pair in draws if np.square(pair).sum() <= ring.norm_cap)
    r1, r2 = (ntt(ring, poly) for poly in short)
    p = (r1 - expand_ring(ring, ring_seed) * r2) % ring.q
    return ring_seed + pack(p, ring.q_bits), r2, rejection_key


def keygen(ring: RingLweSet, seed: bytes) -> bytes:
    return expand_seed(ring, seed)[0]


def encrypt_block(
    ring: RingLweSet, public_key: bytes, message: bytes, tag: Tag, block: int, seed: bytes
) -> bytes:
    a, (p,) = expand_ring(ring, public_key[:32]), unpack(ring, public_key[32:])
    e1, e2, e3 = (noise(ring, tag, 3 * block + j, seed) for j in range(3))
    c1 = a * ntt(ring, e1) + ntt(ring, e2)
    c2 = p * ntt(ring, e1) + ntt(ring, e3 + packing.unpack(message, 1) * (ring.q // 2))
    return pack(np.append(c1, c2) % ring.q, ring.q_bits)


def noisy_messages(ring: RingLweSet, r2: Poly, ciphertext: bytes) -> Poly:
    polys = unpack(ring, ciphertext)
    return inverse_ntt(ring, (polys[::2] * r2 + polys[1::2]) % ring.q)


def encrypt(ring: RingLweSet, public_key: bytes, message: bytes, coins: bytes) -> bytes:
    return encrypt_block(ring, public_key, message, Tag.BLOCK_NOISE, 0, coins + message)


def decrypt(ring: RingLweSet, seed: bytes, ciphertext: bytes) -> bytes:
    if unpack(ring, ciphertext).max() >= ring.q:
        raise ValueError("a coefficient is not below q")
    w = noisy_messages(ring, expand_seed(ring, seed)[1], ciphertext)
    return pack(((ring.q <= 4 * w) & (4 * w < 3 * ring.q)).astype(np.int64), 1)


def encaps(ring: RingLweSet, public_key: bytes, m: bytes) -> tuple[bytes, bytes]:
    """The ciphertext and the shared secret."""
    digest = xof(ring, Tag.PUBLIC_KEY, 0, public_key, 32)
    seeds = xof(ring, Tag.KEM_SEEDS, 0, m + digest, 64)
    blocks = (
        encrypt_block(ring, public_key, m + m, Tag.KEM_NOISE, block, seeds[32:])
        for block in range(KEM_BLOCKS)
    )
    return b"".join(blocks), seeds[:32]


def decaps(ring: RingLweSet, seed: bytes, ciphertext: bytes) -> bytes:
    public_key, r2, rejection_key = expand_seed(ring, seed)
    w = noisy_messages(ring, r2, ciphertext).reshape(-1, 256)
    m = np.minimum(w, ring.q - w).sum(axis=0) >= KEM_BLOCKS * (ring.q // 2)
    again, secret = encaps(ring, public_key, pack(m.astype(np.int64), 1))
    if again == ciphertext:
        return secret
    return xof(ring, Tag.REJECTION, 0, rejection_key + ciphertext, 32)
