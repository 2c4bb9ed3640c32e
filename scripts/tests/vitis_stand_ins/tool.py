"""Stands in for the AMD program that is named first, and records its arguments.

It refuses what the real one would: an unknown option, a missing input, a link configuration that
names a unit which does not exist. The STAND_IN_* variables choose its release and its faults.
"""

import argparse
import hashlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path


def existing(text):
    if not Path(text).exists():
        sys.exit(f"ERROR: {text} does not exist")
    return Path(text)


def check_connectivity(config, kernels):
    section, *lines = config.read_text().splitlines()
    assert section == "[connectivity]"
    units = set()
    for line in lines:
        if found := re.fullmatch(r"nk=(\w+):(\d+)", line):
            assert found[1] in kernels, line
            units |= {f"{found[1]}_{i + 1}" for i in range(int(found[2]))}
        else:
            found = re.fullmatch(r"sp=(\w+)\.\w+:(?:HBM|DDR)\[\d+\]|slr=(\w+):SLR\d", line)
            assert (found[1] or found[2]) in units, line


def vpp(parser):
    mode = parser.add_mutually_exclusive_group(required=True)
    for flag in ("-c", "-l", "-p"):
        mode.add_argument(flag, action="store_true")
    parser.add_argument("-t", choices=["hw", "hw_emu"], required=True)
    parser.add_argument("--platform", required=True)
    parser.add_argument("-o", type=Path, required=True)
    parser.add_argument("--config", type=existing)
    parser.add_argument("--save-temps", action="store_true")
    for flag in ("-k", "--hls.clock", "--kernel_frequency", "--temp_dir", "--package.out_dir"):
        parser.add_argument(flag)
    for flag in ("-I", "-D"):
        parser.add_argument(flag, action="append")
    parser.add_argument("inputs", type=existing, nargs="+")
    options = parser.parse_args(ARGUMENTS)
    if options.l:
        check_connectivity(options.config, [path.stem for path in options.inputs])
    content = repr(ARGUMENTS).encode() + b"".join(path.read_bytes() for path in options.inputs)
    if os.environ.get("STAND_IN_SILENT") not in ARGUMENTS:
        options.o.write_text(hashlib.sha256(content).hexdigest())


def emconfigutil(parser):
    parser.add_argument("--platform", required=True)
    parser.add_argument("--od", type=Path, required=True)
    options = parser.parse_args(ARGUMENTS)
    (options.od / "emconfig.json").write_text(json.dumps({"Platform": options.platform}))


def platforminfo(parser):
    parser.add_argument("--platform", required=True)
    name = parser.parse_args(ARGUMENTS).platform
    if os.environ.get("STAND_IN_NO_PLATFORM"):
        sys.exit(f"ERROR: no platform {name}")
    print(os.environ.get("STAND_IN_PLATFORM_INFO", f"Platform: {name}"))


def hls(parser):
    if TOOL == "vitis-run":
        parser.add_argument("--mode", choices=["hls"], required=True)
    parser.add_argument("--tcl" if TOOL == "vitis-run" else "-f", dest="script", type=existing)
    script = parser.parse_args(ARGUMENTS).script
    sys.exit(subprocess.call(["tclsh", Path(__file__).with_name("hls.tcl"), script]))


TOOL, *ARGUMENTS = sys.argv[1:]
if ["-version" if TOOL == "vitis_hls" else "--version"] == ARGUMENTS:
    print(f"****** {TOOL} v{os.environ.get('STAND_IN_RELEASE', '2023.2')} (64-bit)")
    sys.exit()
with Path(os.environ["STAND_IN_LOG"]).open("a") as log:
    print(json.dumps([TOOL, *ARGUMENTS]), file=log)
if os.environ.get("STAND_IN_FAIL") in ARGUMENTS:
    sys.exit("ERROR: asked to fail")
main = {"v++": vpp, "emconfigutil": emconfigutil, "platforminfo": platforminfo}.get(TOOL, hls)
main(argparse.ArgumentParser(TOOL, allow_abbrev=False))
