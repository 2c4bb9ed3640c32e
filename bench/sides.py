"""Each side of a row, as a function from a vector unit to its probes."""

import json
import subprocess
from collections.abc import Callable

import numpy as np

from bench.commands import Commands
from bench.programs import Programs, Worker
from bench.results import BenchError
from bench.rounds import Probe, Unavailable

Ours = Callable[[str], Probe]
Peer = Callable[[str], dict[str, Probe]]


class Sides:
    def __init__(self, programs: Programs, commands: Commands) -> None:
        self.programs = programs
        self.commands = commands
        self.settings = programs.settings

    def probe(self, worker: Worker, work: str) -> Probe:
        return lambda: worker.cost(work, self.settings.seconds, self.settings.clock)

    def hertz(self, unit: str) -> float:
        """The core's clock now. A disturbance can only lower a reading, so the highest counts."""
        return max(1 / self.programs.ours(unit).cost("clock", 0.001, "cpu") for _ in range(3))

    def ours(self, work: str, items: int = 1) -> Ours:
        def side(unit: str) -> Probe:
            probe = self.probe(self.programs.ours(unit), work)
            return lambda: items * probe()

        return side

    def our_cycles(self, work: str) -> Ours:
        def side(unit: str) -> Probe:
            probe = self.ours(work)(unit)
            return lambda: probe() * self.hertz(unit)

        return side

    def driver(self, api: str, key: str) -> Ours:
        """One figure of `driver_rate`, which runs kernels that do nothing, or sleep."""
        command = [
            str(self.settings.build / "bin/driver_rate"),
            api,
            str(3 * self.settings.seconds),
        ]

        def probe() -> float:
            ended = subprocess.run(command, capture_output=True, text=True, check=False)
            if ended.returncode != 0:
                raise BenchError(f"driver_rate {api}: {ended.stderr.strip()}")
            return float(json.loads(ended.stdout)[key])

        def side(_: str) -> Probe:
            advice = "it needs XRT and the packages of `make test`"
            self.programs.require("driver_rate", advice, lambda: self.programs.cmake("driver_rate"))
            try:
                probe()
            except BenchError as error:
                raise Unavailable(f"the driver was skipped: {error}") from error
            return probe

        return side

    def rust(self, name: str, work: str) -> Peer:
        return lambda unit: {
            f"{name} ({build} build)": self.probe(self.programs.rust_build(name, build), work)
            for build in self.programs.rust_builds(name, unit)
        }

    def aws_lc(self, label: str, work: str) -> Peer:
        """One build serves both units: its vector code is assembly, for AVX2 at most."""

        def side(_: str) -> dict[str, Probe]:
            build = self.programs.rust_builds("aws-lc", self.programs.units()[-1])[-1]
            return {label: self.probe(self.programs.rust_build("aws-lc", build), work)}

        return side

    def python(self, work: str) -> Ours:
        return lambda unit: self.probe(self.programs.python(unit), work)

    def added_by_python(self, work: str, in_cpp: str) -> Ours:
        def side(unit: str) -> Probe:
            whole, beneath = self.python(work)(unit), self.ours(in_cpp)(unit)
            return lambda: whole() - beneath()

        return side

    def python_peer(self, label: str, work: str) -> Peer:
        def side(_: str) -> dict[str, Probe]:
            worker = self.programs.python(self.programs.units()[0])
            self.programs.versions.add(worker.version)
            return {label: self.probe(worker, work)}

        return side

    def debian(self, name: str, *works: str) -> Peer:
        return lambda _: {
            f"{name} ({work})": self.probe(self.programs.debian_peer(name.lower()), work)
            for work in works
        }

    def openssl(self, work: str, needs_new: bool) -> Peer:
        """For work that every release has, the system's and the new one both run."""

        def side(_: str) -> dict[str, Probe]:
            workers = [] if needs_new else [self.programs.system_openssl()]
            try:
                workers.append(self.programs.new_openssl())
            except Unavailable:
                if needs_new:
                    raise
            return {worker.version: self.probe(worker, work) for worker in workers}

        return side

    def numpy(self, count: int, sigma: float, center: float) -> Peer:
        def side(_: str) -> dict[str, Probe]:
            self.programs.versions.add(f"numpy {np.__version__}")
            return {"numpy": self.commands.numpy_sample(count, sigma, center)}

        return side


def paper(author: str, figure: float) -> Peer:
    return lambda _: {author: lambda: figure}
