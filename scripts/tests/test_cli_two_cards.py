"""--device 0,1 on the emulated card, which logs each launch and fails when it is told to."""

import json
import re
from pathlib import Path

import pytest
from program import BACKENDS, BUILD, CPU, EMULATED, SEED, json_lines, lines_said

LINES = json_lines([{"message": f"{i:04x}"} for i in range(600)])
# Each gives more output than the pipe and the launches in flight can hold.
SIGN = ("batch", "sign", "--key", "k.key", "--seed", SEED)
SAMPLE = ("sample", "--sigma", 3.33, "--count", 1_200_000, "--seed", SEED)
QUICK_SIGNING = ("--xclbin", BUILD / "tests" / "xclbin" / "slow.xclbin")
CASES = [
    *(pytest.param(SIGN, (*api, *QUICK_SIGNING), id=f"sign {api[-1]}") for api in BACKENDS[1:]),
    pytest.param(SAMPLE, EMULATED, id="sample"),
]


@pytest.fixture
def two_cards(signer, monkeypatch):
    """Runs a command, and makes the devices in `failing` fail once its output has begun."""
    Path("card").mkdir()
    monkeypatch.setenv("PQACCEL_EMULATED_CARD", str(Path("card").resolve()))
    Path("in").write_bytes(LINES)

    def run(*arguments, failing):
        arguments = (*arguments, "--device", "0,1")
        with Path("in").open() as lines, signer.start(*arguments, stdin=lines, bufsize=0) as child:
            start = child.stdout.read(1)
            for device in failing:
                Path(f"card/device{device}.fail").touch()
            rest, errors = child.communicate(timeout=120)
        return child.returncode, start + rest, lines_said(errors)

    return run


def items_by_device():
    events = map(json.loads, Path("card/events.jsonl").read_text().splitlines())
    items = {0: 0, 1: 0}
    for event in events:
        if event["event"] == "launch" and not re.search("sha3|keygen", event["unit"]):
            items[event["device"]] += event["count"]
    return items


@pytest.mark.parametrize(("command", "backend"), CASES)
def test_two_cards_share_the_work(signer, two_cards, command, backend):
    expected = signer(*command, *CPU, stdin=LINES).stdout
    assert two_cards(*command, *backend, failing=[]) == (0, expected, [])
    assert min(items_by_device().values()) > 0


@pytest.mark.parametrize("failing", [0, 1])
@pytest.mark.parametrize(("command", "backend"), CASES)
def test_one_redoes_the_work_of_the_other(signer, two_cards, command, backend, failing):
    expected = signer(*command, *CPU, stdin=LINES).stdout
    status, output, (warning,) = two_cards(*command, *backend, failing=[failing])
    assert status == 0 and output == expected
    assert f"warning: the other devices redo the work of device {failing}" in warning


@pytest.mark.parametrize(("command", "backend"), CASES)
def test_when_both_fail_the_output_is_a_prefix(signer, two_cards, command, backend):
    expected = signer(*command, *CPU, stdin=LINES).stdout
    status, output, (warning, error) = two_cards(*command, *backend, failing=[0, 1])
    assert status == 3 and "redo" in warning and "a failure was injected" in error
    assert output.endswith(b"\n") and expected.startswith(output) and output != expected
    if command == SIGN:
        assert error.endswith(f"first unanswered line is line {len(output.splitlines()) + 1}")
