"""The ML-KEM sets as C++. The kernels take theirs at run time, from the host."""

from pqaccel.parameters.ml_kem import MlKemSet, ml_kem_sets


def ml_kem_row(kem: MlKemSet) -> str:
    """An initialiser of the host's MlKemSet."""
    mode = f"{{{kem.k}, {kem.eta1}, {kem.du}, {kem.dv}, 0, {{}}}}"
    figures = ", ".join(map(str, (kem.oid_arc, kem.claimed_bits, *kem.core_svp)))
    return f'{{"{kem.name}", {mode}, {figures}}},\n'


def files() -> dict[str, str]:
    return {"ml_kem_rows.inc": "".join(map(ml_kem_row, ml_kem_sets().values()))}
