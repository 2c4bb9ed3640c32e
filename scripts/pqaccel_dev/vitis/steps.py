"""A flow is a list of steps, which can be run or printed as a shell script."""

import hashlib
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pqaccel.files import write_atomically


class StepError(Exception):
    """A tool ran and failed."""


@dataclass(frozen=True)
class Command:
    """Runs in `folder`, after writing `files` there."""

    folder: Path
    arguments: Sequence[str | Path]
    files: Mapping[str, str] = field(default_factory=dict)

    @property
    def line(self) -> str:
        return shlex.join(map(str, self.arguments))

    def script(self) -> str:
        folder = shlex.quote(str(self.folder))
        files = "".join(f"cat > {name} <<'END'\n{text}END\n" for name, text in self.files.items())
        return f"mkdir -p {folder} && cd {folder}\n{files}{self.line}\n"

    def run(self, release: str) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        for name, text in self.files.items():
            (self.folder / name).write_text(text)
        print(self.line, flush=True)
        if status := subprocess.call(self.arguments, cwd=self.folder, stdin=subprocess.DEVNULL):
            raise self.failure(f"failed with status {status}")

    def failure(self, problem: str) -> StepError:
        return StepError(f"{self.arguments[0]} {problem}; its logs are in {self.folder}")


@dataclass(frozen=True)
class Make:
    """Makes `output`, unless the same command and release already have, from the same inputs."""

    output: Path
    inputs: Sequence[Path]
    command: Command

    def script(self) -> str:
        return self.command.script()

    def _fingerprint(self, release: str) -> str:
        digest = hashlib.sha256(f"{release}\n{self.script()}".encode())
        for path in self.inputs:
            digest.update(hashlib.sha256(path.read_bytes()).digest())
        return digest.hexdigest()

    def run(self, release: str) -> None:
        stamp = self.output.with_name(f"{self.output.name}.inputs")
        fingerprint = self._fingerprint(release)
        if self.output.exists() and stamp.exists() and stamp.read_text() == fingerprint:
            print(f"{self.output} is up to date", flush=True)
            return
        stamp.unlink(missing_ok=True)
        self.output.unlink(missing_ok=True)
        self.command.run(release)
        if not self.output.exists():
            raise self.command.failure(f"did not write {self.output}")
        stamp.write_text(fingerprint)


@dataclass(frozen=True)
class Install:
    """Puts a finished file where the host looks, so that a failed build leaves the last one."""

    source: Path
    destination: Path

    def script(self) -> str:
        return shlex.join(["install", "-Dm644", str(self.source), str(self.destination)]) + "\n"

    def run(self, release: str) -> None:
        write_atomically(self.destination, self.source.read_bytes())
        print(f"wrote {self.destination}", flush=True)


Step = Command | Make | Install
