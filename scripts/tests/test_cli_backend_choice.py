"""Which backend a command gets, and what --check does on the CPU."""

import json
import os
import resource
from pathlib import Path

import pytest
from program import BUILD, CPU, EMULATED, SEED

SAMPLE = ("sample", "--sigma", 3, "--count", 9, "--seed", SEED)


def test_a_card_with_no_image_leaves_auto_the_cpu(pqaccel, tmp_path):
    if (BUILD / "xclbin" / "hw").exists():
        pytest.skip("an image is built for a card")
    card = {"env": os.environ | {"PQACCEL_EMULATED_CARD": str(tmp_path)}}
    assert pqaccel(*SAMPLE, **card).stdout == pqaccel(*SAMPLE, *CPU).stdout
    warnings = pqaccel("selftest", **card).stderr.decode()  # it opens every family
    assert warnings.count("using the CPU") == 1 and "make xclbin" in warnings
    for named in (("--backend", "fpga"), ("--device", 0)):
        assert "make xclbin" in pqaccel.refusal(*SAMPLE, *named, status=3, **card)


def test_a_named_device_is_never_the_cpu(pqaccel):
    assert "card" in pqaccel.refusal(*SAMPLE, "--device", 200, status=3).replace("device", "card")
    assert "no devices" in pqaccel.refusal(*SAMPLE, *CPU, "--device", 5)


def test_a_check_on_the_cpu_covers_every_item_and_is_traced(pqaccel):
    def items(name):
        events = json.loads(Path("t.json").read_text())["traceEvents"]
        return sum(event["args"]["items"] for event in events if event["name"] == name)

    traced = (*SAMPLE, *CPU, "--trace", "t.json", "--force")
    plain = pqaccel(*traced).stdout
    assert items("check") == 0
    assert pqaccel(*traced, "--check").stdout == plain
    assert items("check") == items("model") > 0
    portable = os.environ | {"PQACCEL_SIMD": "portable"}
    assert b"same code twice" in pqaccel(*SAMPLE, *CPU, "--check", env=portable).stderr


@pytest.mark.parametrize("megabytes", [60, 135, 160, 300, 400, 500])
def test_opencl_works_or_names_the_limit_of_address_space(pqaccel, megabytes):
    def limit():
        resource.setrlimit(resource.RLIMIT_STACK, (8 << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_AS, (megabytes * 1024_000,) * 2)

    command = (*SAMPLE, *EMULATED, "--api", "opencl")
    if megabytes < 400:
        assert "ulimit -v" in pqaccel.refusal(*command, status=3, preexec_fn=limit)
    else:
        assert pqaccel(*command, preexec_fn=limit).stdout == pqaccel(*SAMPLE, *CPU).stdout
