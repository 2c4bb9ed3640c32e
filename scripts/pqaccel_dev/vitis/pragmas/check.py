"""Every rule, on one top."""

from collections.abc import Sequence
from pathlib import Path

from pqaccel_dev.vitis.pragmas.compiler import name_faults, preprocess
from pqaccel_dev.vitis.pragmas.dataflow import dataflow_faults
from pqaccel_dev.vitis.pragmas.members import member_faults
from pqaccel_dev.vitis.pragmas.ports import bundle_faults, interface_faults
from pqaccel_dev.vitis.pragmas.spelling import placement_faults, spelling_faults
from pqaccel_dev.vitis.pragmas.syntax import Fault, functions, parse
from pqaccel_dev.vitis.xclbin import BUNDLE


def check(
    source: Path, top_name: str, flags: Sequence[str], bundle: str | None = BUNDLE
) -> list[Fault]:
    """`bundle` is None for a top that this project does not link, and which may have several."""
    preprocessed = preprocess(source, flags)
    unit = parse(preprocessed)
    defined = list(functions(unit))
    # The other rules read the pragmas' options and rely on their places.
    if faults := [*spelling_faults(unit), *placement_faults(unit, defined, top_name)]:
        return faults
    top = next((function for function in defined if function.name == top_name), None)
    if top is None or [node.text for node in top.head[-3:]] != ["extern", '"C"', "void"]:
        return [Fault(str(source), "interface", f'{top_name} is no `extern "C" void` function')]
    faults = [
        *name_faults(preprocessed),
        *interface_faults(top, bundle),
        *bundle_faults(top, defined),
        *dataflow_faults(defined),
        *member_faults(unit),
    ]
    return list(dict.fromkeys(faults))
