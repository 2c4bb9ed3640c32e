"""Has g++ preprocess a kernel as synthesis does, and judge the names that its pragmas use."""

import re
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from pqaccel_dev.vitis.pragmas.spelling import CONSTANT, DIRECTIVES, VARIABLE, read_pragma
from pqaccel_dev.vitis.pragmas.syntax import Fault, own_lines

COMPILER = ("g++", "-std=c++14", "-w", "-fdiagnostics-plain-output")

# AMD's open headers refuse __SYNTHESIS__, and their stream has no depth.
_HEADERS = {
    "ap_int.h": """
#pragma once
#undef __SYNTHESIS__
#include_next <ap_int.h>
#define __SYNTHESIS__ 1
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


def preprocess(source: Path, flags: Sequence[str]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in _HEADERS.items():
            Path(folder, name).write_text(text)
        command = [*COMPILER, "-E", "-D__SYNTHESIS__", "-isystem", folder, *flags, str(source)]
        return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def _as_statements(pragma: str) -> str:
    name, options = read_pragma(pragma)
    forms = {VARIABLE: "(void)&({});", CONSTANT: 'static_assert(({}) >= 0, "");'}
    kinds = DIRECTIVES[name].options
    return "".join(forms.get(kinds.get(key, ""), "").format(x) for key, x in options.items())


def name_faults(preprocessed: str) -> Iterator[Fault]:
    """Compiles the source with each pragma turned into a use of its variables and constants."""
    lines, pragmas = preprocessed.splitlines(), set()
    for index, where, line in own_lines(preprocessed):
        if re.match(r"#\s*pragma\s+HLS\b", line, re.IGNORECASE):
            lines[index] = _as_statements(line)
            pragmas.add(where)
    command = [*COMPILER, "-fsyntax-only", "-xc++-cpp-output", "-"]
    result = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True)
    if result.returncode != 0:
        errors = re.findall(r"^(.*?:\d+):\d+: error: (.*)", result.stderr, re.MULTILINE)
        for where, problem in errors or [("", result.stderr)]:
            yield Fault(where, "name" if where in pragmas else "compilation", problem)
