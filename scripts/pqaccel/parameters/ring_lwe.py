"""Ring-LWE parameter sets and the constants derived from them (docs/lwe.md)."""

from dataclasses import dataclass
from decimal import Decimal, localcontext
from functools import cache, cached_property

from pqaccel.parameters.gaussian import PI, cdt_entries
from pqaccel.parameters.sets import cpp_type_name, read_sets, require


@dataclass(frozen=True)
class RingLweSet:
    name: str
    n: int
    q: int
    psi: int
    s: str
    norm_cap: int
    claimed_bits: int
    core_svp: tuple[int, int]
    kem: bool

    def __post_init__(self) -> None:
        rules = {
            "n is 256 or 512": self.n in (256, 512),
            "q has 13 or 14 bits": self.q_bits in (13, 14),
            "q exceeds three quarters of the next power of two": 4 * self.q > 3 * 2**self.q_bits,
            "psi^n is -1": pow(self.psi, self.n, self.q) == self.q - 1,
            "the CDT has under 64 entries": len(self.cdt) < 64,
            "the KEM has n = 512 and a 14-bit q": not self.kem
            or (self.n, self.q_bits) == (512, 14),
        }
        require(self.name, rules)

    @property
    def q_bits(self) -> int:
        return self.q.bit_length()

    @property
    def type_name(self) -> str:
        return cpp_type_name(self.name)

    @cached_property
    def sigma(self) -> Decimal:
        with localcontext() as context:
            context.prec = 64
            return Decimal(self.s) / (2 * PI).sqrt()

    @cached_property
    def cdt(self) -> list[int]:
        return cdt_entries(self.sigma)


@cache
def ring_lwe_sets() -> dict[str, RingLweSet]:
    return read_sets("ring_lwe.toml", RingLweSet)
