"""The ML-KEM parameter sets."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pqaccel.toml import read_toml


@dataclass(frozen=True)
class MlKemSet:
    name: str
    k: int
    eta1: int
    du: int
    dv: int
    oid_arc: int
    claimed_bits: int
    core_svp: tuple[int, int]


@cache
def ml_kem_sets() -> dict[str, MlKemSet]:
    rows = read_toml(Path(__file__).with_name("ml_kem.toml"))
    return {
        name: MlKemSet(name=name, **{**row, "core_svp": tuple(row["core_svp"])})
        for name, row in rows.items()
    }
