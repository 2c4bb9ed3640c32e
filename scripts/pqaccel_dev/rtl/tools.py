"""Runs the outside tools, and caches what they make by its content."""

import fcntl
import hashlib
import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from pqaccel_dev.platforms import ROOT
from pqaccel_dev.platforms.process import capture

TOOL_SECONDS = 3600
CLANG = "clang++-16"  # Bambu's front end
PROVIDERS = {
    "bambu": "PandA Bambu 2024.04",
    "verilator": "Debian's verilator",
    "yosys": "Debian's yosys",
    CLANG: "Debian's clang-16",
}


class FlowError(ValueError):
    """A problem to report in one message, without a traceback."""


def run(command: Sequence[str | Path], folder: Path, seconds: float = TOOL_SECONDS) -> str:
    """Returns the output of a tool that succeeds."""
    try:
        status, output = capture(command, folder, seconds)
    except TimeoutError as error:
        raise FlowError(str(error)) from None
    if status != 0:
        raise FlowError(f"{Path(command[0]).name} failed:\n" + "\n".join(output.splitlines()[-60:]))
    return output


def require_tools() -> None:
    missing = [f"{tool} ({source})" for tool, source in PROVIDERS.items() if not shutil.which(tool)]
    if missing:
        raise FlowError(f"the open flow needs these on the PATH: {', '.join(missing)}")


@cache
def version(tool: str) -> str:
    lines = run([tool, "-V" if tool == "yosys" else "--version"], ROOT).splitlines()
    return next((line for line in lines if "Version:" in line), lines[0]).strip()


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:20]


class Cache:
    """Any number of checkouts may share one, and one of them does each piece of work."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def place(self, kind: str, key: object) -> Path:
        return self._folder / f"{kind}-{digest(key)}"

    def get(self, kind: str, key: object, label: str, make: Callable[[Path], None]) -> Path:
        """The folder that `make` filled for this key. An interrupted one is never kept."""
        folder = self.place(kind, key)
        locks = self._folder / "locks"
        locks.mkdir(parents=True, exist_ok=True)
        with (locks / folder.name).open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.is_dir():
                if label:
                    print(f"  {kind}: {label}", file=sys.stderr, flush=True)
                with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
                    work = Path(scratch) / "work"
                    work.mkdir()
                    make(work)
                    work.rename(folder)
        return folder
