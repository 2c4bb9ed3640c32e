"""The rows of the OpenSSL provider."""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from bench.programs import Worker
from bench.results import BenchError, Target
from bench.rounds import Probe, Row, Unavailable
from bench.sides import Sides
from pqaccel_dev.tls import peers
from pqaccel_dev.tls.server import Nginx

SECTION = "The OpenSSL provider"
HYBRID, CLASSICAL = "X25519MLKEM768", "X25519"


def evp_worker(sides: Sides, unit: str) -> Worker:
    """It runs on OpenSSL 3.5 or later, and loads the provider."""
    programs = sides.programs
    programs.new_openssl()
    programs.require("the provider", "run `make`", lambda: programs.cmake("bench_provider"))
    return programs.start(programs.folder / "bin/provider", unit)


def through_evp(sides: Sides, work: str, title: str, target: float) -> Row:
    def theirs(_: str) -> dict[str, Probe]:
        worker = evp_worker(sides, "")
        return {worker.version: sides.probe(worker, f"default/{work}")}

    def ours(unit: str) -> Probe:
        return sides.probe(evp_worker(sides, unit), f"pqaccel/{work}")

    return Row(f"provider/{work}", SECTION, title, "seconds", ours, (theirs,), Target(target))


def handshake_cost(server: Nginx, group: str, count: int) -> float:
    """The worker's CPU time for a connection, which is what bounds a busy server's rate."""
    (worker,) = server.workers()
    account = Path(f"/proc/{worker}/schedstat")
    before = int(account.read_text().split()[0])
    answers = server.ask_with_go([group], count)
    if [answer.group for answer in answers] != [group] * count:
        raise BenchError(f"nginx did not complete {count} handshakes over {group}")
    return (int(account.read_text().split()[0]) - before) * 1e-9 / count


def through_nginx(sides: Sides) -> Row:
    programs, build = sides.programs, sides.settings.build.resolve()

    @cache
    def server() -> Nginx:
        programs.require("the module", "run `make`", lambda: programs.cmake("pqaccel_provider"))
        try:
            peers.go_client(build)
            started = Nginx(build, sides.commands.folder.resolve(), [HYBRID, CLASSICAL], workers=1)
        except peers.Missing as reason:
            raise Unavailable(f"nginx was skipped: {reason}") from reason
        programs.enter_context(started).ask_with_go([HYBRID], 10)
        return started

    def probe(group: str) -> Probe:
        return partial(handshake_cost, server(), group, sides.settings.count(200))

    return Row(
        "provider/nginx",
        SECTION,
        f"nginx's CPU time for a full handshake, {HYBRID}",
        "seconds",
        lambda _: probe(HYBRID),
        (lambda _: {f"{CLASSICAL} alone": probe(CLASSICAL)},),
        Target(0.9),
        each_unit=False,
    )


def provider_rows(sides: Sides) -> Iterator[Row]:
    yield through_evp(sides, "import-encaps", "ML-KEM-768 import and encapsulate through EVP", 2.5)
    yield through_evp(sides, "sign", "ML-DSA-65 sign through EVP, one at a time", 8)
    yield through_evp(sides, "sign-jobs", "ML-DSA-65 sign through EVP, 64 ASYNC jobs", 20)
    yield through_nginx(sides)
