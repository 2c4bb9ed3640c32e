"""The timeline of --trace, and what it shows of the driver."""

import json
import signal
import subprocess
from itertools import combinations, pairwise
from pathlib import Path

import pytest
from program import BACKENDS, BUILD, CPU, EMULATED, SEED, json_lines

XCLBINS = BUILD / "tests" / "xclbin"
SIGN = ("batch", "sign", "--key", "k.key")
TRACE = ("--trace", "t.json")
LINE = json_lines([{"message": "c0ffee" * 4}])
HOST_WORK = {"read", "parse", "pack", "to device", "from device", "check", "format", "write"}
both_apis = pytest.mark.parametrize("backend", BACKENDS[1:], ids=" ".join)


def spans():
    """The events of t.json, each with the name of its track and its times in nanoseconds."""
    events = json.loads(Path("t.json").read_text())["traceEvents"]
    tracks = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
    found = [e for e in events if e["ph"] == "X"]
    for span in found:
        span["track"] = tracks[span["tid"]]
        span["start"] = round(1000 * span["ts"])
        span["end"] = span["start"] + round(1000 * span["dur"])
    return found


def within(inner, outer):
    return outer["start"] <= inner["start"] and inner["end"] <= outer["end"]


def signing_launches(found):
    return [span for span in found if span["track"].startswith("ring_tesla_ii_sign")]


def hidden_behind_the_kernel():
    found = spans()
    launches = signing_launches(found)
    assert len(launches) >= 6
    assert all(a["end"] <= b["start"] for a, b in pairwise(launches))
    return {s["name"] for s in found if any(within(s, k) for k in launches)} & HOST_WORK


@both_apis
def test_transfers_and_host_work_hide_behind_a_sleeping_kernel(signer, backend):
    options = (*SIGN, *backend, *TRACE, "--check", "--xclbin", XCLBINS / "slow.xclbin")
    signer(*options, stdin=LINE * 200)
    assert hidden_behind_the_kernel() == HOST_WORK

    # The control: a client that waits for each answer keeps one launch in flight.
    with signer.start(*options, "--force", bufsize=0) as process:
        for _ in range(6):
            process.stdin.write(LINE)
            assert b"signature" in process.stdout.readline()
        process.stdin.close()
    assert process.returncode == 0
    assert hidden_behind_the_kernel() == set()


@pytest.mark.parametrize("backend", BACKENDS[:2], ids=" ".join)
def test_a_trace_counts_every_item_and_holds_none(signer, backend):
    options = (*SIGN, *backend, "--seed", SEED)
    answers = signer(*options, *TRACE, stdin=LINE * 9).stdout
    assert answers == signer(*options, stdin=LINE * 9).stdout
    found = spans()
    for name in ("parse", "coins", "format"):
        assert sum(span["args"]["items"] for span in found if span["name"] == name) == 9
    run = [span for span in found if span["name"] in ("model", "kernel") and span["args"]]
    assert 9 <= sum(span["args"]["items"] for span in run) <= 11  # the key, and the known answer
    assert all(set(span.get("args", {})) <= {"items", "bytes", "cycles"} for span in found)
    text = Path("t.json").read_text()
    assert not any(word in text for word in (SEED[:16], "c0ffee", "k.key"))
    for a, b in combinations(found, 2):
        assert a["tid"] != b["tid"] or within(b, a) or a["end"] <= b["start"]


def test_threads_have_their_own_tracks(pqaccel):
    # On a busy machine, the main thread could finish a few pieces before the other one starts.
    many = ("--count", 5 * 10**6, "--format", "npy", "-o", "samples.npy")
    pqaccel("sample", "--sigma", 3, *many, "--threads", 2, *CPU, *TRACE)
    assert {span["track"] for span in spans()} == {"main", "worker 1"}


def test_a_time_out_is_traced(signer):
    options = (*EMULATED, "--xclbin", XCLBINS / "hang.xclbin", "--timeout", 0.5)
    signer(*SIGN, *options, *TRACE, stdin=LINE, status=3)
    assert [span["name"] for span in signing_launches(spans())] == ["unfinished kernel"]


def test_a_trace_replaces_only_what_it_may(signer):
    Path("t.json").write_text("old")
    Path("m").write_text("a message")
    Path("link").symlink_to("m")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    sign = ("sign", "--key", "k.key", "m", *CPU)
    assert "--force" in signer.refusal(*sign, *TRACE)
    assert "file" in signer.refusal(*sign, "--trace", "-")
    assert "folder" in signer.refusal(*sign, "--trace", "absent/t.json")
    assert "absent" in signer.refusal("sign", "--key", "absent", "m", *TRACE, "--force")
    for used in ("k.key", "m", "link", "./m.sig"):
        assert "--trace" in signer.refusal(*sign, "--force", "--trace", used)
    with Path("t.json").open("ab") as answers:
        assert "--trace" in signer.refusal(*SIGN, *TRACE, "--force", stdout=answers)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before

    signer(*sign, *TRACE, "--force")
    assert spans()[0]["name"] == "command"


def test_ctrl_c_leaves_no_trace(signer):
    with signer.start(*SIGN, *CPU, *TRACE, bufsize=0) as process:
        process.stdin.write(LINE)
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait() == -signal.SIGINT
    assert sorted(path.name for path in Path().iterdir()) == ["k.key", "k.pub"]


@pytest.mark.parametrize("api", ["xrt", "opencl"])
def test_the_measuring_program_reports(api):
    command = [BUILD / "bin" / "driver_rate", api, "0.05"]
    report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert report["encaps_per_second"] > 0 and report["decaps_per_second"] > 0
    assert report["sign_per_cpu_second"] > 0
    assert 0 < report["sleeping_kernel_busy"] <= 1
