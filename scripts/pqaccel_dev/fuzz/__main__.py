import argparse
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pqaccel_dev.fuzz.seeds import seeds

CONTROL_SECONDS = 120  # at most; it ends when the fault is found
LIMITS = ["-timeout=10", "-malloc_limit_mb=100"]  # for one input, under the sanitizers


class Fuzzer:
    def __init__(self, build: Path) -> None:
        self.folder = build / "fuzz"
        self.program = self.folder / "tests/fuzz"
        self.seeds = seeds(build / "bin/pqaccel")

    def targets(self) -> list[str]:
        environment = os.environ | {"PQACCEL_FUZZ_TARGET": ""}
        return subprocess.check_output([self.program], env=environment, text=True).split()

    def log(self, target: str) -> Path:
        return self.folder / f"{target}.log"

    def run(self, target: str, seconds: int) -> bool:
        """Whether nothing was found. The corpus is kept, so a later run goes on from this one."""
        corpus = self.folder / "corpus" / target
        corpus.mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(self.seeds[target]):
            (corpus / f"seed-{number}").write_bytes(seed)
        options = [f"-max_total_time={seconds}", f"-artifact_prefix={self.folder}/{target}-"]
        if target == "lines":
            options.append("-max_len=128")  # it reads each input a byte at a time too
        with self.log(target).open("wb") as log:
            status = subprocess.call(
                [self.program, *LIMITS, *options, corpus],
                env=os.environ | {"PQACCEL_FUZZ_TARGET": target},
                stdout=log,
                stderr=log,
            )
        return status == 0

    def last_match(self, target: str, pattern: str) -> str:
        found = re.findall(pattern, self.log(target).read_text(errors="replace"))
        return str(found[-1]) if found else ""

    def finds_control(self) -> bool:
        for path in self.folder.glob("corpus/control/*"):
            path.unlink()
        self.run("control", CONTROL_SECONDS)
        for path in self.folder.glob("control-*"):
            path.unlink()
        return bool(self.last_match("control", "heap-buffer-overflow"))

    def report(self, target: str, seconds: int) -> bool:
        clean = self.run(target, seconds)
        if clean:
            inputs = int(self.last_match(target, r"Done (\d+) runs"))
            edges = int(self.last_match(target, r"cov: (\d+)"))
            outcome = f"clean: {inputs:,} inputs reached {edges:,} edges"
        else:
            found = self.last_match(target, r"Test unit written to (.*)")
            outcome = f"FAILED on {found or 'starting'}; see {self.log(target)}"
        print(f"{target:<11} {outcome}\n", end="", flush=True)
        return clean


def main() -> int:
    parser = argparse.ArgumentParser(prog="pqaccel_dev.fuzz")
    parser.add_argument("build", type=Path)
    parser.add_argument("--jobs", type=int, required=True)
    parser.add_argument("--seconds", type=int, required=True, help="for each parser")
    parser.add_argument("--parser", default="", help="one parser; by default all")
    arguments = parser.parse_args()
    if arguments.seconds < 1:
        parser.error("--seconds must be at least 1")
    fuzzer = Fuzzer(arguments.build)
    targets = fuzzer.targets()
    if arguments.parser and arguments.parser not in targets:
        parser.error(f"unknown parser {arguments.parser!r}; choose from {', '.join(targets)}")
    if not fuzzer.finds_control():
        print(f"The fuzzer missed the planted fault; see {fuzzer.log('control')}")
        return 1
    print(f"{'control':<11} found the planted fault", flush=True)
    chosen = [arguments.parser] if arguments.parser else targets
    with ThreadPoolExecutor(arguments.jobs) as pool:
        clean = list(pool.map(lambda target: fuzzer.report(target, arguments.seconds), chosen))
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
