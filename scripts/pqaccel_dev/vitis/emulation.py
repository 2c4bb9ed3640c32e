"""The commands that build a chosen image for software emulation. CMake builds the default ones."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from pqaccel_dev.platforms import ROOT
from pqaccel_dev.platforms.catalog import Kernel
from pqaccel_dev.vitis.steps import Command, Install, Make, Step
from pqaccel_dev.vitis.xclbin import kernel_headers

OPTIONS = ("-std=c++14", "-O2", "-fPIC", "-Wno-unknown-pragmas")


def emulation_steps(build: Path, image: str, kernels: Sequence[Kernel]) -> list[Step]:
    folder, compiler = build / "kernels/chosen" / image, os.environ.get("CXX", "c++")
    compiles = []
    for kernel in kernels:
        output = folder / f"{kernel.name}.o"
        words: list[str | Path] = [compiler, *OPTIONS, f"-I{ROOT}", f"-I{build}"]
        if "PQ_LEVEL" in kernel.own_defines:
            # Its inline functions differ from those of the same name in the scheme's other kernels.
            words += [f"-D{kernel.source.parent.name}={kernel.name}"]
        words += [*(f"-D{define}" for define in kernel.defines), "-c", kernel.source, "-o", output]
        compiles.append(
            Make(output, [kernel.source, *kernel_headers(build)], Command(folder, words))
        )

    # Only the tops are exported, so that two loaded copies share no state.
    exports = f"{{ global: {' '.join(f'{kernel.top};' for kernel in kernels)} local: *; }};\n"
    library, packed = folder / "kernels.so", folder / f"{image}.xclbin"
    inputs = [*(step.output for step in compiles), build / "kernels/libpqaccel_kernel_sim.a"]
    link: list[str | Path] = [compiler, "-shared", "-Wl,-z,defs,--version-script=exports.map"]
    link += [*inputs, "-lboost_context", "-o", library]
    pack: list[str | Path] = ["env", f"PYTHONPATH={ROOT / 'scripts'}", sys.executable]
    pack += ["-m", "pqaccel_dev.xclbin", "--library", library, "--output", packed]
    pack += [f"{kernel.top}:{kernel.units}" for kernel in kernels]
    return [
        *compiles,
        Make(library, inputs, Command(folder, link, {"exports.map": exports})),
        Make(packed, [library], Command(folder, pack)),
        Install(packed, build / "xclbin/sw_emu" / packed.name),
    ]
