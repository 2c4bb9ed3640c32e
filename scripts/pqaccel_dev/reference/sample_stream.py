"""The samplers' generators, and the planes of random words that a seed gives (docs/samplers.md)."""

import hashlib
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

BLOCK_TRIALS = 1024


def shake256(key: bytes, iv: bytes, length: int) -> bytes:
    return hashlib.shake_256(key + iv).digest(length)


def trivium(key: bytes, iv: bytes, length: int) -> bytes:
    """Each register is the sequence of bits that entered it; cell i holds the i-th latest."""
    total = 128 + 1152 + 8 * length
    a, b, c = np.zeros((3, total + 64), np.uint8)
    a[48:128] = np.unpackbits(np.frombuffer(key[:10], np.uint8), bitorder="little")
    b[48:128] = np.unpackbits(np.frombuffer(iv[:10], np.uint8), bitorder="little")
    c[128 - 111 : 128 - 108] = 1
    stream = []
    for now in range(128, total, 64):
        t = np.arange(now, now + 64)
        t1, t2, t3 = a[t - 66] ^ a[t - 93], b[t - 69] ^ b[t - 84], c[t - 66] ^ c[t - 111]
        stream.append(t1 ^ t2 ^ t3)
        b[t] = t1 ^ a[t - 91] & a[t - 92] ^ b[t - 78]
        c[t] = t2 ^ b[t - 82] & b[t - 83] ^ c[t - 87]
        a[t] = t3 ^ c[t - 109] & c[t - 110] ^ a[t - 69]
    return np.packbits(np.concatenate(stream)[1152:], bitorder="little").tobytes()[:length]


def _double(byte: int) -> int:
    return byte << 1 ^ (byte >> 7) * 0x11B


@cache
def _aes_sbox() -> NDArray[np.uint8]:
    powers = [1]
    for _ in range(255):
        powers.append(powers[-1] ^ _double(powers[-1]))
    inverse = np.zeros(256, np.int64)
    inverse[powers] = powers[::-1]
    rotations = [inverse << bits | inverse >> (8 - bits) for bits in range(5)]
    return np.array(np.bitwise_xor.reduce(rotations) & 0xFF ^ 0x63, np.uint8)


def aes256_ctr(key: bytes, iv: bytes, length: int) -> bytes:
    sbox, doubled = _aes_sbox(), np.array([_double(byte) for byte in range(256)], np.uint8)
    words = list(np.frombuffer(key, np.uint8).reshape(8, 4))
    for i in range(8, 60):
        word = sbox[words[-1]] if i % 4 == 0 else words[-1]
        if i % 8 == 0:
            word = np.roll(word, -1) ^ np.array([1 << i // 8 - 1, 0, 0, 0], np.uint8)
        words.append(words[-8] ^ word)
    keys = np.reshape(words, (15, 4, 4))
    first = int.from_bytes(iv, "big")
    counters = b"".join(((first + i) % 2**128).to_bytes(16, "big") for i in range(length // 16 + 1))
    state = np.frombuffer(counters, np.uint8).reshape(-1, 4, 4) ^ keys[0]  # block, column, row
    for number in range(1, 15):
        state = np.stack([np.roll(sbox[state[:, :, row]], -row, 1) for row in range(4)], 2)
        if number < 14:
            total = np.bitwise_xor.reduce(state, 2, keepdims=True)
            state = state ^ total ^ doubled[state ^ np.roll(state, -1, 2)]
        state = state ^ keys[number]
    return bytes(state.tobytes()[:length])


GENERATORS = {"shake256": shake256, "trivium": trivium, "aes256-ctr": aes256_ctr}


@dataclass(frozen=True)
class Stream:
    sampler: str
    seed: bytes
    generator: str = "shake256"
    call: int = 0

    def plane(self, block: int, number: int, words: int = BLOCK_TRIALS) -> NDArray[np.uint64]:
        label = f"pqaccel samples 1\n{self.sampler}\n{self.generator}\n".encode()
        key = hashlib.shake_256(label + self.seed + self.call.to_bytes(8, "little")).digest(32)
        iv = block.to_bytes(8, "little") + number.to_bytes(8, "little")
        return np.frombuffer(GENERATORS[self.generator](key, iv, 8 * words), "<u8")
