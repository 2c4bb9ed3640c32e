"""Every rule, on the tops of one source."""

from collections.abc import Collection, Sequence
from pathlib import Path

from clang.cindex import TypeKind

from pqaccel_dev.vitis.pragmas.compiler import read_unit
from pqaccel_dev.vitis.pragmas.dataflow import dataflow_faults
from pqaccel_dev.vitis.pragmas.loops import loop_faults
from pqaccel_dev.vitis.pragmas.placement import placement_faults
from pqaccel_dev.vitis.pragmas.ports import bundle_faults, interface_faults
from pqaccel_dev.vitis.pragmas.syntax import Fault, functions
from pqaccel_dev.vitis.xclbin import BUNDLE


def check(
    source: Path, tops: Collection[str], flags: Sequence[str], *, is_ours: bool = True
) -> list[Fault]:
    """A top that is not ours may have several bundles, and its loops are its own affair."""
    unit, faults = read_unit(source, flags)
    # The other rules read the pragmas' options and rely on their places.
    if faults := faults or list(placement_faults(unit, tops)):
        return list(dict.fromkeys(faults))
    defined = functions(unit)
    for name in tops:
        top = next((x for x in defined if x.name == name == x.cursor.mangled_name), None)
        if top is None or top.cursor.result_type.kind != TypeKind.VOID:
            return [Fault(str(source), "interface", f'{name} is no `extern "C" void` function')]
        faults += interface_faults(top, BUNDLE if is_ours else None)
        faults += bundle_faults(top)
        faults += loop_faults(top) if is_ours else ()
    faults += [fault for function in defined for fault in dataflow_faults(function)]
    return list(dict.fromkeys(faults))
