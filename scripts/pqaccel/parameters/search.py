"""The search for Ring-TESLA sets with a modulus of low weight (docs/ring-tesla.md)."""

import math
from collections.abc import Iterable, Iterator

from pqaccel.parameters.security import core_svp
from pqaccel.parameters.tesla import MAX_OMEGA, N, TeslaSet, is_modulus

OMEGAS = range(11, MAX_OMEGA + 1)  # fewer entries leave under 2^80 challenges


def weight(q: int) -> int:
    return q.bit_count()


def moduli(mask_bits: int) -> Iterator[int]:
    """The primes q = 1 mod 2n between 4B and 8B, by Hamming weight and then by size."""
    candidates = range(2 ** (mask_bits + 2) + 1, 2 ** (mask_bits + 3), 2 * N)
    return filter(is_modulus, sorted(candidates, key=weight))


def derive(q: int, sigma: int, mask_bits: int, omega: int, name: str | None = None) -> TeslaSet:
    """The other parameters follow as in the thesis's hardware-friendly set."""
    classical, quantum = core_svp(N, q, sigma, 2 * N)
    return TeslaSet(
        name=name or f"ring-tesla-q{q}-s{sigma}",
        q=q,
        sigma=sigma,
        omega=omega,
        d=mask_bits,
        L=28 * sigma * omega // 10,
        B=2**mask_bits - 1,
        U=round(14 * sigma * math.sqrt(omega)),
        claimed_bits=0,
        core_svp=(round(classical), round(quantum)),
    )


def challenge_bits(omega: int) -> float:
    return math.log2(math.comb(N, omega)) + omega


def best(sets: Iterable[TeslaSet]) -> TeslaSet | None:
    """The widest noise, and so the hardest key, with which signing is still reliable."""
    return max((s for s in sets if s.signs_reliably), key=lambda s: s.sigma, default=None)


def fields(tesla: TeslaSet) -> dict[str, int]:
    return {key: getattr(tesla, key) for key in ("q", "sigma", "omega", "d", "L", "B", "U")}


def toml_block(tesla: TeslaSet) -> str:
    rest = {"claimed_bits": tesla.claimed_bits, "core_svp": list(tesla.core_svp)}
    lines = (f"{key} = {value}\n" for key, value in (fields(tesla) | rest).items())
    return f"[{tesla.name}]\n" + "".join(lines)
