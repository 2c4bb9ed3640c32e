"""Has clang read a kernel as synthesis does. It drops HLS pragmas, so each becomes an assertion."""

import re
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from clang import cindex

from pqaccel_dev.vitis.pragmas.spelling import CONSTANT, DIRECTIVES, VARIABLE, read_pragma
from pqaccel_dev.vitis.pragmas.syntax import Fault, Node, Pragma, Unit

CLANG = "clang++-16"
OPTIONS = ("-std=c++14", "-w")
cindex.Config.set_library_file("libclang-16.so.1")

_LINE_MARKER = re.compile(r'# (\d+) "(.*)"((?: \d)*)$')
_HLS_PRAGMA = re.compile(r"\s*#\s*pragma\b(?!\s+(once|GCC|clang)\b)")

# AMD's open headers refuse __SYNTHESIS__, and their stream has no depth.
_HEADERS = {
    "ap_int.h": """
#pragma once
#undef __SYNTHESIS__
#include_next <ap_int.h>
#define __SYNTHESIS__ 1
""",
    "ap_axi_sdata.h": """
#pragma once
#include <ap_int.h>
template <int Bits, int, int, int> struct ap_axiu {
  ap_uint<Bits> data;
  ap_uint<Bits / 8> keep, strb;
  ap_uint<1> last;
};
""",
    "hls_stream.h": """
#pragma once
namespace hls {
template <typename T, int Depth = 0> struct stream : stream<T, 0> { using stream<T, 0>::stream; };
template <typename T> struct stream<T, 0> {
  stream(const char* name = "");
  stream(const stream&) = delete;
  T read();
  void write(const T&);
};
}
""",
}


def _preprocess(source: Path, flags: Sequence[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in _HEADERS.items():
            Path(folder, name).write_text(text)
        command = [CLANG, *OPTIONS, "-E", "-D__SYNTHESIS__", "-isystem", folder, *flags]
        return subprocess.check_output([*command, str(source)], text=True).splitlines()


def _origins(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    file, number, is_system = "", 0, False
    for position, line in enumerate(lines, 1):
        if marker := _LINE_MARKER.match(line):
            file, number, is_system = marker[2], int(marker[1]), "3" in marker[3]
            continue
        if not is_system:
            yield position, f"{file}:{number}"
        number += 1


def _as_assertion(pragma: Pragma) -> str:
    """It compiles only if the pragma's variables are in scope and its numbers are constants."""
    forms = {VARIABLE: " && sizeof(&({}))", CONSTANT: " && ({}) >= 0"}
    kinds = DIRECTIVES[pragma.name].options
    uses = (forms.get(kinds.get(key, ""), "").format(x) for key, x in pragma.options.items())
    return f'static_assert(true{"".join(uses)}, "");'


def read_unit(source: Path, flags: Sequence[str]) -> tuple[Unit, list[Fault]]:
    """The faults are those of spelling, of names and of compilation."""
    lines = _preprocess(source, flags)
    origins, pragmas, faults = dict(_origins(lines)), {}, []
    for position, where in origins.items():
        if _HLS_PRAGMA.match(line := lines[position - 1]):
            try:
                pragmas[position] = Pragma(*read_pragma(line.strip()))
                lines[position - 1] = _as_assertion(pragmas[position])
            except ValueError as error:
                faults.append(Fault(where, "spelling", str(error)))
    text = [("kernel.cpp", "\n".join(lines))]
    parsed = cindex.TranslationUnit.from_source("kernel.cpp", [*OPTIONS, "-undef"], text)
    for found in parsed.diagnostics:
        if found.severity >= cindex.Diagnostic.Error:
            rule = "name" if found.location.line in pragmas else "compilation"
            faults.append(Fault(origins.get(found.location.line, ""), rule, found.spelling))
    unit = Unit(origins, pragmas)
    declared = parsed.cursor.get_children()
    unit.declarations = [Node(each, unit) for each in declared if each.location.line in origins]
    return unit, faults
