"""Gives a stage the RAMs of its TwoPortBanks, which Bambu sees only as pairs of array ports."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pqaccel_dev.platforms import ROOT

SOURCE = ROOT / "rtl/ram.v"
READ_PORT = re.compile(r"^@(\w*?8RamPortsILj([1-9]\d*)ELj(\d+)E\w*)5readsE = ", re.MULTILINE)
PIN = r"m\d+_[rw]_\w+"


@dataclass(frozen=True)
class Ram:
    symbol: str  # of its RamPorts, without the member's name
    bits: int
    depth: int


def rams_in(llvm: str) -> list[Ram]:
    return [Ram(symbol, int(bits), int(depth)) for symbol, bits, depth in READ_PORT.findall(llvm)]


def ports_of(rams: Sequence[Ram]) -> dict[str, str]:
    """The name of each of the top's ports, and the symbol that is to point to it."""
    return {
        f"m{index}_{side}": ram.symbol + member
        for index, ram in enumerate(rams)
        for side, member in (("r", "5readsE"), ("w", "6writesE"))
    }


def attached(verilog: str, rams: Sequence[Ram]) -> str:
    """Turns those ports of the top module into wires, and puts a RAM between each pair."""
    before, start, top = verilog.rpartition("module stage(")
    header, end, body = top.partition(");")
    header = re.sub(rf",\s*{PIN}", "", header)
    body = re.sub(rf"\b(?:input|output)( (?:\[\S+\] )?{PIN};)", r"wire\1", body)
    instances = "".join(
        f"  ram #({ram.bits}, {ram.depth}) m{i}(clock,"
        f" m{i}_w_we0 && !m{i}_w_address0[15], m{i}_w_address0, m{i}_w_d0[{ram.bits - 1}:0],"
        f" m{i}_r_ce0, m{i}_r_address0, m{i}_r_q0[{ram.bits - 1}:0]);\n"
        + (f"  assign m{i}_r_q0[63:{ram.bits}] = 0;\n" if ram.bits < 64 else "")
        for i, ram in enumerate(rams)
        if f"m{i}_r_q0" in body
    )
    return before + start + header + end + body.replace("endmodule", f"{instances}endmodule")
