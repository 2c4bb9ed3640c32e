"""Whole commands, from their start to their end, and the files that they work on."""

import json
import random
import shutil
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from bench.machine import CORES, Settings, duration, environment_for, on_cores, run
from bench.results import BenchError
from bench.rounds import Probe, Unavailable

MESSAGE_BYTES = 32
SIGNING_SCHEME = "ring-tesla-ii"
ONE_THREAD = ("--backend", "cpu", "--threads", "1")
JSON_STAGES = {"read", "parse", "format", "write"}


class Commands:
    """Each public method makes its inputs and returns a probe."""

    def __init__(self, settings: Settings, folder: Path) -> None:
        self.settings = settings
        self.folder = folder
        self.program = settings.build / "bin/pqaccel"

    def sample(self, unit: str, count: int, sigma: float, options: str = "") -> Probe:
        """Seconds a sample. The file is standard output, unless `options` ends in -o."""
        path = self.folder / "samples.npy"
        words = ["sample", "--sigma", str(sigma), "--count", str(count), *ONE_THREAD]
        words += ["--prng", "aes256-ctr", "--format", "npy", *options.split()]
        sink = None if words[-1] == "-o" else path
        words += [] if sink else [str(path)]

        def probe() -> float:
            warm_page_cache(path, count)
            seconds = self._on_one_core(words, unit, sink=sink)
            check_and_remove_samples(path, count, sigma)
            return seconds / count

        return probe

    def numpy_sample(self, count: int, sigma: float, center: float) -> Probe:
        path = self.folder / "samples.npy"

        def probe() -> float:
            warm_page_cache(path, count)
            seconds = self.settings.time_on_one_core(
                lambda: write_rounded_normals(path, count, sigma, center)
            )
            check_and_remove_samples(path, count, sigma)
            return seconds / count

        return probe

    def batch_sign(self, unit: str, count: int) -> Probe:
        """Seconds a line."""
        words, lines = self._signing(*ONE_THREAD), self._lines(count)
        self._check_signing(words, unit)
        return lambda: self._on_one_core(words, unit, lines) / count

    def json_share(self, unit: str, count: int) -> Probe:
        trace = self.folder / "trace.json"
        words = self._signing(*ONE_THREAD, "--trace", str(trace), "--force")
        lines = self._lines(count)

        def probe() -> float:
            self._on_one_core(words, unit, lines)
            return json_share_of(trace.read_text())

        return probe

    def speedup(self, unit: str, count: int, processes: bool) -> Probe:
        """Of two threads, or of two processes with half of the lines each, over one thread."""
        if len(CORES) < 2:
            raise Unavailable("two threads were skipped: this machine has one core")
        one, two = self._signing(*ONE_THREAD), self._signing("--backend", "cpu", "--threads", "2")
        lines, half = self._lines(count), self._lines(count // 2)

        def together() -> None:
            with ThreadPoolExecutor(2) as pool:
                list(pool.map(lambda _: self._run(one, unit, half), range(2)))

        def probe() -> float:
            alone = duration(lambda: self._run(one, unit, lines))
            return alone / duration(together if processes else lambda: self._run(two, unit, lines))

        return probe

    def emulated_signing(self, unit: str, count: int) -> Probe:
        """Lines a second, with the opening of the device."""
        words, lines = self._signing("--backend", "sw_emu"), self._lines(count)
        try:
            self._run(words, unit, self._lines(1))
        except BenchError as error:
            raise Unavailable(f"sw_emu was skipped: {error}") from error
        self._check_signing(words, unit)
        return lambda: count / duration(lambda: self._run(words, unit, lines))

    def tenfold_time(self, unit: str, count: int) -> Probe:
        words, few, many = self._signing(*ONE_THREAD), self._lines(count), self._lines(10 * count)
        return lambda: self._on_one_core(words, unit, many) / self._on_one_core(words, unit, few)

    def batch_memory(self, unit: str, count: int) -> Probe:
        return self._peak_memory(self._signing(*ONE_THREAD), unit, self._lines(count))

    def tenfold_memory(self, unit: str, count: int) -> Probe:
        few, many = self.batch_memory(unit, count), self.batch_memory(unit, 10 * count)
        return lambda: many() / few()

    def verify_latency(self, unit: str, scheme: str) -> Probe:
        key, file = self._key(scheme), self.folder / f"{scheme}.txt"
        file.write_bytes(bytes(1024))
        self._run(["sign", "--key", f"{key}.key", str(file), "--backend", "cpu", "--force"], unit)
        words = ["verify", "--key", f"{key}.pub", str(file), "--backend", "cpu"]
        return lambda: duration(lambda: self._run(words, unit))

    def server_latency(self, unit: str, scheme: str) -> Probe:
        """The median time from writing a line to reading its answer, by the wall clock."""
        key = f"{self._key(scheme)}.key"
        command = [str(self.program), "batch", "sign", "--key", key, "--backend", "cpu"]

        def ask(server: subprocess.Popen[bytes]) -> float:
            assert server.stdin
            assert server.stdout
            line = b'{"message": "%s"}\n' % random.randbytes(MESSAGE_BYTES).hex().encode()
            start = time.perf_counter()
            server.stdin.write(line)
            server.stdin.flush()
            answer = server.stdout.readline()
            seconds = time.perf_counter() - start
            if b'"signature"' not in answer:
                raise BenchError(f"`batch sign` answered {answer!r}")
            return seconds

        def probe() -> float:
            pipe, environment = subprocess.PIPE, environment_for(unit)
            with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment) as server:
                return statistics.median(ask(server) for _ in range(self.settings.count(100)))

        return probe

    def file_cipher(self, unit: str, command: str, size: int, threads: int) -> Probe:
        """Seconds a byte. Decryption fails unless every chunk is authentic."""
        words = [*self._file_command(command, size), "--threads", str(threads)]
        if threads == 1:
            return lambda: self._on_one_core(words, unit) / size

        def probe() -> float:
            with on_cores(frozenset(sorted(CORES)[-threads:])):
                return duration(lambda: self._run(words, unit)) / size

        return probe

    def file_memory(self, unit: str, command: str, size: int) -> Probe:
        return self._peak_memory(self._file_command(command, size), unit)

    def _run(
        self, words: list[str], unit: str, source: Path | None = None, sink: Path | None = None
    ) -> None:
        run([self.program, *words], unit, source, sink)

    def _on_one_core(
        self, words: list[str], unit: str, source: Path | None = None, sink: Path | None = None
    ) -> float:
        return self.settings.time_on_one_core(lambda: self._run(words, unit, source, sink))

    def _peak_memory(self, words: list[str], unit: str, source: Path | None = None) -> Probe:
        # A child of this process would count its parent's memory in its own peak.
        timer, report = shutil.which("time"), self.folder / "kilobytes"
        if timer is None:
            raise Unavailable("peak memory was skipped: install GNU time (Debian: time)")

        def probe() -> float:
            run([timer, "--format=%M", "--output", report, self.program, *words], unit, source)
            return 1024 * int(report.read_text())

        return probe

    def _key(self, scheme: str) -> Path:
        name = self.folder / scheme
        if not name.with_suffix(".key").exists():
            self._run(["keygen", "--scheme", scheme, "-o", str(name), "--backend", "cpu"], "")
        return name

    def _signing(self, *options: str) -> list[str]:
        return ["batch", "sign", "--key", f"{self._key(SIGNING_SCHEME)}.key", *options]

    def _check_signing(self, words: list[str], unit: str) -> None:
        count, signed = 16, self.folder / "signed.jsonl"
        self._run(words, unit, self._lines(count), signed)
        if len(signed.read_text().splitlines()) != count:
            raise BenchError("`batch sign` lost lines")
        key = f"{self._key(SIGNING_SCHEME)}.pub"
        self._run(["batch", "verify", "--key", key, *ONE_THREAD], unit, signed)

    def _lines(self, count: int) -> Path:
        path = self.folder / f"{count}.jsonl"
        if not path.exists():
            messages = (random.randbytes(MESSAGE_BYTES).hex() for _ in range(count))
            path.write_text("".join(f'{{"message": "{message}"}}\n' for message in messages))
        return path

    def _file_command(self, command: str, size: int) -> list[str]:
        plain, sealed = self.folder / f"{size}.plain", self.folder / f"{size}.sealed"
        key = self._key("ml-kem-768")
        commands = {
            "encrypt": ["--key", f"{key}.pub", str(plain), "-o", "-"],
            "decrypt": ["--key", f"{key}.key", str(sealed), "-o", "-"],
            "sign": ["--key", f"{self._key('ml-dsa-65')}.key", str(plain), "--force"],
        }
        if not plain.exists():
            plain.write_bytes(np.random.default_rng().bytes(size))
            self._run(["encrypt", *commands["encrypt"], "--backend", "cpu"], "", sink=sealed)
        return [command, *commands[command], "--backend", "cpu"]


def json_share_of(trace: str) -> float:
    """Of the command's CPU time, in reading, parsing, formatting and writing lines."""
    spans = [event for event in json.loads(trace)["traceEvents"] if event["ph"] == "X"]
    stages = [span for span in spans if span["name"] in JSON_STAGES]
    if absent := JSON_STAGES - {span["name"] for span in stages}:
        raise BenchError(f"the trace has no span named {min(absent)}")
    whole = sum(span["tdur"] for span in spans if span["name"] == "command")
    return float(sum(span["tdur"] for span in stages) / whole)


def warm_page_cache(path: Path, count: int) -> None:
    """A virtual machine may give free pages back to its host, and whoever next takes them waits."""
    with path.open("wb") as file:
        file.writelines([bytes(1 << 20)] * (count >> 17))  # twice the samples' size
    path.unlink()


def write_rounded_normals(path: Path, count: int, sigma: float, center: float) -> None:
    """In pieces that stay in the cache, which is faster than one array."""
    generator, piece = np.random.default_rng(), 1 << 15
    with path.open("wb") as file:
        header = {"descr": "<i4", "fortran_order": False, "shape": (count,)}
        np.lib.format.write_array_header_1_0(file, header)
        for first in range(0, count, piece):
            normals = generator.normal(center, sigma, min(piece, count - first))
            file.write(np.rint(normals, out=normals).astype("<i4").data)


def check_and_remove_samples(path: Path, count: int, sigma: float) -> None:
    samples = np.load(path, mmap_mode="r")
    if samples.shape != (count,) or abs(samples[-100_000:].std() / sigma - 1) > 0.03:
        raise BenchError(f"{path} does not hold {count} samples of width {sigma}")
    path.unlink()
