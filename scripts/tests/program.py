"""Runs the built program as a user would."""

import hashlib
import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("PQACCEL_BUILD", ROOT / "build")).resolve()
PROGRAM = BUILD / "bin" / "pqaccel"
FIXTURES = Path(__file__).with_name("fixtures")
SEED = bytes(range(32)).hex()

CPU = ("--backend", "cpu")
EMULATED = ("--backend", "sw_emu")
BACKENDS = [CPU, EMULATED, (*EMULATED, "--api", "opencl")]


def skip_outside_ci(reason):
    """For something that CI must have built."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def lines_said(stderr):
    """The lines of standard error, apart from the warning about a research-grade key."""
    return [line for line in stderr.decode().splitlines() if " is research-grade (" not in line]


def coins(scheme, op, key, index, seed=SEED):
    """An item's 64 bytes of coins, as docs/formats.md defines them."""
    start = f"pqaccel coins 1\n{scheme}\n{op}\n".encode() + bytes.fromhex(seed) + key
    coin_key = hashlib.shake_256(start).digest(32)
    return hashlib.shake_256(coin_key + index.to_bytes(8, "little")).digest(64)


class Program:
    def __call__(self, *arguments, status=0, stdin=b"", **options):
        options.setdefault("stdout", subprocess.PIPE)
        command = [PROGRAM, *map(str, arguments)]
        result = subprocess.run(
            command, input=stdin, stderr=subprocess.PIPE, timeout=120, check=False, **options
        )
        assert result.returncode == status, result.stderr.decode(errors="replace")
        return result

    def batch(self, op, rows, *arguments, status=0):
        """The answers to these rows, or to these bytes."""
        stdin = rows if isinstance(rows, bytes) else json_lines(rows)
        result = self("batch", op, *arguments, stdin=stdin, status=status)
        return [json.loads(line) for line in result.stdout.splitlines()]

    def refusal(self, *arguments, status=2, **options):
        """The one line with which the command fails, having printed nothing else."""
        result = self(*arguments, status=status, **options)
        assert not result.stdout
        (line,) = lines_said(result.stderr)
        return line

    def start(self, *arguments, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen([PROGRAM, *map(str, arguments)], **(pipes | options))

    def measured(self, *arguments, stdin=None, status=0):
        """The messages of a run, and its resident bytes at their highest."""
        result = subprocess.run(
            ["/usr/bin/time", "--format=%M", PROGRAM, *map(str, arguments)],
            stdin=stdin,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            check=False,
        )
        messages = result.stderr.decode(errors="replace")
        assert result.returncode == status, messages
        return messages, int(messages.split()[-1]) * 1024

    def peak_memory(self, *arguments, stdin=None):
        return self.measured(*arguments, stdin=stdin)[1]
