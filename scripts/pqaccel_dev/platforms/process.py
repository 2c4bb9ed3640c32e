"""Runs one of the FPGA tools for its output."""

import os
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path


def capture(command: Sequence[str | Path], folder: Path, seconds: float) -> tuple[int, str]:
    """The exit status, and both outputs as one text. Raises TimeoutError if the tool overruns.

    The tools are scripts round other programs, so one that is stopped goes with its children.
    """
    with subprocess.Popen(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            output = process.communicate(timeout=seconds)[0]
        except subprocess.TimeoutExpired:
            name = Path(command[0]).name
            raise TimeoutError(f"{name} did not end within {seconds} seconds") from None
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
    return process.returncode, output
