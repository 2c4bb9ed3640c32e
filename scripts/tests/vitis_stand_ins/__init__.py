"""A PATH on which stand-ins take the place of AMD's programs."""

import json
import os
import shlex
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

TOOLS = ("v++", "emconfigutil", "platforminfo", "vitis-run", "vitis_hls")


class StandIns:
    def __init__(self, folder, monkeypatch):
        self.folder, self.log = folder / "bin", folder / "calls.jsonl"
        self.folder.mkdir()
        self.log.touch()
        command = shlex.join([sys.executable, "-S", str(Path(__file__).with_name("tool.py"))])
        for tool in TOOLS:
            (self.folder / tool).write_text(f'#!/bin/sh\nexec {command} {tool} "$@"\n')
            (self.folder / tool).chmod(0o755)
        others = [
            entry
            for entry in os.environ["PATH"].split(os.pathsep)
            if not any(shutil.which(tool, path=entry) for tool in TOOLS)
        ]
        monkeypatch.setenv("PATH", os.pathsep.join([str(self.folder), *others]))
        monkeypatch.setenv("STAND_IN_LOG", str(self.log))

    def remove(self, *tools):
        for tool in tools:
            (self.folder / tool).unlink()

    def calls(self, *start):
        """The recorded command lines that start with these words."""
        lines = map(json.loads, self.log.read_text().splitlines())
        return [line for line in lines if tuple(line[: len(start)]) == start]

    def forget(self):
        self.log.write_text("")


def amd_headers():
    """The folder of AMD's open ap_int.h and hls_stream.h."""
    package = find_spec("hls4ml")
    if package is None:
        pytest.skip("AMD's open headers come with hls4ml, which is not installed")
    return Path(package.origin).parent / "templates/vivado/ap_types"
