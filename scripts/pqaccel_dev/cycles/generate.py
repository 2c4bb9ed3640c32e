"""Writes each scheme's table of designs as C++: python -m pqaccel_dev.cycles.generate DIR."""

import sys
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from pqaccel.files import write_if_changed
from pqaccel_dev.cycles.designs import Design, designs


def source_of(scheme: str, members: Sequence[Design]) -> str:
    """Compiles each distinct top once, under a name of its own."""
    tops: dict[str, str] = {}
    rows = []
    for design in members:
        defines = [x.split("=") for x in design.kernel.defines if not x.startswith("PQ_KERNEL=")]
        text = (
            "".join(f"#define {name} {value}\n" for name, value in defines)
            + f'#include "{design.kernel.source}"  // NOLINT\n'
            + "".join(f"#undef {name}\n" for name, _ in defines)
        )
        top = tops.setdefault(text, f"top_{len(tops)}")
        rows.append(
            f'{{"{design.name}", {top},\n'
            f" [](uint32_t count, [[maybe_unused]] uint64_t secret) {{ return {design.batch}; }},\n"
            " []([[maybe_unused]] uint32_t count, [[maybe_unused]] Aligned& records) -> uint64_t "
            f"{{ return {design.items}; }}}},\n"
        )
    return (
        "// Generated from designs.toml. Do not edit.\n"
        + "".join(
            f"#define PQ_KERNEL {top}\n{text}#undef PQ_KERNEL\n" for text, top in tops.items()
        )
        + '#include "hls_tests/support/count_cycles.hpp"\n'
        + f'#include "hls_tests/scheme/{scheme}/workloads.hpp"\n'
        + "namespace pqaccel::bench {\nstd::vector<Design> designs() { return {\n"
        + "".join(rows)
        + "}; }\n}\n"
    )


if __name__ == "__main__":
    try:
        for name, group in groupby(designs().values(), lambda design: design.scheme):
            write_if_changed(Path(sys.argv[1], f"cycles_{name}.cpp"), source_of(name, list(group)))
    except ValueError as error:
        sys.exit(f"error: {error}")
