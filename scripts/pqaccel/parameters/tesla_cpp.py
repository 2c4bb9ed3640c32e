"""The Ring-TESLA sets as C++."""

from pqaccel.parameters.cpp_text import braced, header, set_type
from pqaccel.parameters.tesla import TeslaSet, tesla_sets


def tesla_scalars(tesla: TeslaSet) -> dict[str, int]:
    """In the order of the members of the host's TeslaSet."""
    return {
        "kQ": tesla.q,
        "kQBits": tesla.q_bits,
        "kSigma": tesla.sigma,
        "kOmega": tesla.omega,
        "kD": tesla.d,
        "kL": tesla.L,
        "kB": tesla.B,
        "kU": tesla.U,
        "kZBits": tesla.z_bits,
        "kCdtEntries": len(tesla.cdt),
    }


def tesla_types() -> str:
    types = (
        set_type(x.type_name, x.name, tesla_scalars(x) | {"kPsi": x.psi})
        for x in tesla_sets().values()
    )
    return header("".join(types))


def tesla_rows() -> str:
    """One initialiser of the host's TeslaSet per set."""
    rows = []
    for tesla in tesla_sets().values():
        scalars = [*tesla_scalars(tesla).values(), tesla.psi, tesla.claimed_bits, *tesla.core_svp]
        ring = ",\n".join(map(braced, tesla.ring))
        rows.append(
            f'{{"{tesla.name}", {", ".join(map(str, scalars))}, {tesla.attempts},\n'
            f"{{{ring}}},\n{braced(tesla.cdt)}}},\n"
        )
    return "".join(rows)


def files() -> dict[str, str]:
    return {"tesla_types.hpp": tesla_types(), "tesla_rows.inc": tesla_rows()}
