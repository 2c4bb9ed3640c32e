"""Installs, builds and starts the workers, each when a row first needs it."""

import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path

from bench.machine import ONE_CORE, ROOT, Settings, environment_for, on_cores
from bench.results import BenchError
from bench.rounds import Unavailable
from pqaccel_dev.tls import peers

RUST_ADVICE = "install cargo 1.91 or later (Debian 12: cargo-web)"


class Worker:
    """A running program that speaks the protocol of workers/worker.hpp, pinned to one core."""

    def __init__(self, program: Path, unit: str = "") -> None:
        self.program = program
        interpreter = [sys.executable] if program.suffix == ".py" else []
        with on_cores(ONE_CORE):
            self.process = subprocess.Popen(
                [*interpreter, program],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                env=environment_for(unit),
            )
        self.version = self.reply()

    def reply(self) -> str:
        assert self.process.stdout
        line: str = self.process.stdout.readline()
        if not line:
            raise BenchError(f"{self.program} ended with status {self.process.wait()}")
        return line.strip()

    def cost(self, work: str, seconds: float, clock: str) -> float:
        """Seconds an item."""
        print(work, seconds, file=self.process.stdin, flush=True)
        reply = self.reply()
        if reply.startswith("error "):
            raise BenchError(f"{self.program}, on {work}: {reply.removeprefix('error ')}")
        items, wall, cpu = map(float, reply.split())
        return (cpu if clock == "cpu" else wall) / items


class Programs(ExitStack):
    """Leaving it ends the workers."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self.folder = settings.build / "bench"
        self.peers_folder = settings.peers_build / "bench"
        self.versions: set[str] = set()
        self.workers: dict[tuple[Path, str], Worker] = {}
        self.failures: dict[str, str | None] = {}

    def ours(self, unit: str) -> Worker:
        return self.start(self.folder / "bin/ours", unit)

    def python(self, unit: str) -> Worker:
        return self.start(ROOT / "bench/workers/python.py", unit)

    def units(self) -> list[str]:
        """This machine's vector units, widest first; the portable code only if it has none."""
        return [u for u in ("avx512", "avx2") if self.ours(u).version == u] or ["portable"]

    def debian_peer(self, name: str) -> Worker:
        self.build_peer(name, f"install lib{name}-dev", lambda: self.cmake(f"bench_{name}"))
        return self.start_peer(self.peers_folder / "bin" / name)

    def system_openssl(self) -> Worker:
        self.build_peer("openssl", "install OpenSSL 3", lambda: self.cmake("bench_openssl"))
        return self.start_peer(self.peers_folder / "bin/openssl")

    def new_openssl(self) -> Worker:
        """Release 3.5 or later: the system's, or else conda-forge's."""
        if has_ml_kem(self.system_openssl().version):
            return self.system_openssl()
        prefix = self.folder / "openssl"

        def build() -> None:
            peers.conda_openssl(self.settings.build)
            self.cmake("bench_new_openssl")

        advice = "install micromamba, which fetches it from conda-forge"
        self.build_peer("OpenSSL 3.5 or later", advice, build)
        worker = self.start_peer(self.peers_folder / "bin/new_openssl")
        if not has_ml_kem(worker.version):
            raise BenchError(f"{worker.program} runs on {worker.version}; delete it and {prefix}")
        return worker

    def rust_builds(self, name: str, unit: str) -> list[str]:
        """Its builds that may use no more than `unit`. Which of them is faster varies."""
        widest = self.units()[0]
        if widest == "portable" and platform.machine() == "x86_64":
            raise Unavailable(f"{name} was skipped: its vector code needs AVX2")
        builds = [] if unit == "avx2" != widest else ["native"]
        return builds if unit == "portable" else [*builds, "avx2"]

    def rust_build(self, name: str, build: str) -> Worker:
        def cargo() -> None:
            crate = self.folder / "rust"
            shutil.copytree(ROOT / "bench/workers/rust", crate, dirs_exist_ok=True)
            cpu, features = ("native", ",avx512") if build == "native" else ("x86-64-v3", "")
            command = ["cargo", "build", "--release", f"--manifest-path={crate}/Cargo.toml"]
            command += [f"--target-dir={crate / build}", f"--bin={name}", f"-F{name}{features}"]
            flags = {"RUSTFLAGS": f"-C target-cpu={cpu}"}
            self.call(command, flags if build == "native" else {**flags, "CFLAGS": f"-march={cpu}"})

        self.build_peer(name, RUST_ADVICE, cargo, variant=build)
        return self.start_peer(self.peers_folder / "rust" / build / "release" / name)

    def require(self, name: str, advice: str, build: Callable[[], None], variant: str = "") -> None:
        """Builds it the first time. If that failed, it is Unavailable each time."""
        key = f"{name} {variant}".strip()
        if key not in self.failures:
            print(f"Preparing {key}", file=sys.stderr)
            try:
                build()
                self.failures[key] = None
            except (OSError, subprocess.CalledProcessError, peers.Missing) as error:
                log = self.folder / "build.log"
                print(f"{key} did not build: {error} ({log} has the output)", file=sys.stderr)
                self.failures[key] = f"{name} was skipped: {advice}"
        if failure := self.failures[key]:
            raise Unavailable(failure)

    def build_peer(
        self, name: str, advice: str, build: Callable[[], None], variant: str = ""
    ) -> None:
        if self.peers_folder == self.folder:
            self.require(name, advice, build, variant)

    def cmake(self, target: str) -> None:
        self.call(["cmake", "--build", str(self.settings.build), "--target", target])

    def call(self, command: list[str], environment: Mapping[str, str] | None = None) -> None:
        with (self.folder / "build.log").open("a") as log:
            variables = {**os.environ, **(environment or {})}
            subprocess.run(command, stdout=log, stderr=log, env=variables, check=True)

    def start(self, program: Path, unit: str = "") -> Worker:
        if (program, unit) not in self.workers:
            if not program.exists():
                raise BenchError(f"there is no {program}; `make bench` builds it")
            self.workers[program, unit] = Worker(program, unit)
            self.enter_context(self.workers[program, unit].process)
        return self.workers[program, unit]

    def start_peer(self, program: Path) -> Worker:
        if not program.exists():
            raise Unavailable(f"{program.name} was skipped: run `make bench` in its build folder")
        worker = self.start(program)
        self.versions.add(worker.version)
        return worker


def has_ml_kem(openssl_version: str) -> bool:
    return [int(part) for part in re.findall(r"\d+", openssl_version)] >= [3, 5]
