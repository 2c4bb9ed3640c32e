"""`make front-end`: runs the user's build of AMD's open HLS front end on each kernel.

It parses the source and its pragmas, checks the dataflow regions and makes LLVM IR. Nothing is
scheduled or synthesised. Exits with 1 on any warning, and with 2 on bad input.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pqaccel_dev.cycles.designs import designs
from pqaccel_dev.platforms import ROOT
from pqaccel_dev.platforms.card import DEFAULT_CARD, Card, load_card
from pqaccel_dev.platforms.catalog import Kernel
from pqaccel_dev.platforms.process import capture
from pqaccel_dev.vitis.xclbin import vitis_defines

SECONDS = 900
OPTIONS = (
    *("-fhls", "-target", "fpga64-xilinx-linux-gnu", "-std=gnu++14", "-fno-exceptions"),
    *("-fno-threadsafe-statics", "-fno-use-cxa-atexit", "-Wpragmas", "-Wunused-parameter"),
    *("-Werror=implicit-hls-streams", "-Werror=return-type"),
)
# The last skips ap_fixed, which no kernel uses.
MACROS = ("__SYNTHESIS__", "__VITIS_HLS__", "AESL_SYN", "__HLS_SYN__", "__AP_FIXED_H__")
TO_IR = ("-fstrict-dataflow", "-flto", "-S", "-emit-llvm", "-mllvm", "-disable-llvm-optzns")

# AMD's open hls_stream.h only simulates.
STREAM_HEADER = """#pragma once
namespace hls {
template <typename T, int Depth = 0> class stream;
template <typename T> class stream<T, 0> {
 public:
  stream(const char* = "") {}
  stream(const stream&) = delete;
  T read() { T word; __fpga_fifo_pop(&V, &word); return word; }
  void write(const T& word) { __fpga_fifo_push(&V, &word); }
  T V __attribute__((no_ctor));
};
template <typename T, int Depth> class stream : public stream<T, 0> {
 public:
  stream(const char* = "") { __fpga_set_stream_depth(&this->V, Depth); }
};
}
"""


def _library_folders() -> list[str]:
    """The front end has no C++ library of its own. It does have the compiler's own headers."""
    command = ["g++", "-xc++", "-E", "-Wp,-v", "-"]
    listing = subprocess.run(command, input="", capture_output=True, text=True, check=True).stderr
    return [x for x in re.findall(r"^ (/.*)", listing, re.MULTILINE) if "/lib/gcc/" not in x]


def complaints(clang: str, folders: Sequence[str | Path], kernel: Kernel) -> str:
    """All that the front end prints for one kernel; nothing if it is content."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "hls_stream.h").write_text(STREAM_HEADER)
        flags: list[str | Path] = [f"-D{name}" for name in (*MACROS, *vitis_defines(kernel))]
        flags += ["-isystem", folder, *folders, "-include", "etc/autopilot_ssdm_op.h"]
        preprocess = [clang, *OPTIONS, *flags, "-E", kernel.source, "-o", "kernel.cpp"]
        status, said = capture(preprocess, folder, SECONDS)
        if status == 0 and not said:
            text = (folder / "kernel.cpp").read_text()
            mark = f'extern "C" __attribute__((sdx_kernel("{kernel.top}", 0))) void {kernel.top}('
            (folder / "top.cpp").write_text(text.replace(f'extern "C" void {kernel.top}(', mark))
            status, said = capture([clang, *OPTIONS, *TO_IR, "top.cpp"], folder, SECONDS)
        return said or (f"{clang} ended with status {status}\n" if status else "")


def forms(card: Card, names: Sequence[str]) -> dict[str, Kernel]:
    """The kernels or designs named; or else the card's kernels, and each design that differs."""
    known = {name: design.kernel for name, design in designs().items()}
    if names:
        return {name: known.get(name) or card.kernel(name) for name in names}
    first: dict[tuple[str, ...], tuple[str, Kernel]] = {}
    for name, kernel in [*card.kernels.items(), *known.items()]:
        first.setdefault(tuple(kernel.defines), (name, kernel))
    return dict(first.values())


def _run(options: argparse.Namespace) -> int:
    clang = shutil.which(options.clang)
    if clang is None or not Path(options.headers, "etc/autopilot_ssdm_op.h").is_file():
        raise ValueError(
            "give FRONT_END=, the clang built from AMD's Xilinx/HLS, and AP_HEADERS=, the folder "
            "of ap_int.h and etc/autopilot_ssdm_op.h in Xilinx/hls-utilities"
        )
    card = load_card(options.platform or DEFAULT_CARD)
    kernels = forms(card, options.kernel.split())
    folders: list[str | Path] = [f"-I{ROOT}", f"-I{options.build.resolve()}"]
    for path in (str(Path(options.headers).resolve()), *_library_folders()):
        folders += ["-isystem", path]
    program, failed = str(Path(clang).absolute()), 0
    with ThreadPoolExecutor(options.jobs) as pool:
        answers = pool.map(lambda kernel: complaints(program, folders, kernel), kernels.values())
        for name, said in zip(kernels, answers, strict=True):
            print(f"{name}: {'failed' if said else 'ok'}\n{said}", end="", flush=True)
            failed += bool(said)
    print(f"{len(kernels) - failed} passed, {failed} failed")
    return 1 if failed else 0


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m pqaccel_dev.vitis.front_end")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--jobs", type=int, default=1)
    for name in ("clang", "headers", "platform", "kernel"):
        parser.add_argument(f"--{name}", default="")
    try:
        return _run(parser.parse_args(words))
    except (ValueError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
