"""The Python module's side of the benchmark, and numpy's, in the protocol of worker.hpp."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

import pqaccel

CALLS = 64  # between two looks at the clock
SAMPLES, SIGMA = 1024, 3.33


@dataclass(frozen=True)
class Work:
    call: Callable[[], Any]
    check: Callable[[Any], bool]


def has_the_width(samples: Any) -> bool:
    return len(samples) == SAMPLES and bool(abs(samples.std() / SIGMA - 1) < 0.15)


def all_works() -> dict[str, Work]:
    accelerator, generator = pqaccel.Accelerator("cpu", threads=1), np.random.default_rng()
    public_key, secret_key = accelerator.keygen("ml-kem-768")
    return {
        "encaps": Work(
            lambda: accelerator.encaps(public_key, 1),
            lambda sent: accelerator.decaps(secret_key, sent.ciphertexts) == sent.shared_secrets,
        ),
        "sample": Work(lambda: accelerator.sample(SAMPLES, sigma=SIGMA), has_the_width),
        "normal": Work(lambda: generator.normal(0, SIGMA, SAMPLES), has_the_width),
    }


def reply(work: Work, seconds: float) -> str:
    call = work.call
    result, calls = call(), 0
    start, cpu_start = time.perf_counter(), time.process_time()
    while calls == 0 or time.perf_counter() - start < seconds:
        for _ in range(CALLS):
            result = call()
        calls += CALLS
    wall, cpu = time.perf_counter() - start, time.process_time() - cpu_start
    return f"{calls} {wall} {cpu}" if work.check(result) else "error a result is wrong"


def main() -> None:
    works = all_works()
    print("numpy", np.__version__, flush=True)
    for line in sys.stdin:
        name, seconds = line.split()
        print(reply(works[name], float(seconds)), flush=True)


if __name__ == "__main__":
    main()
