"""Devices that are missing or faulty, as the command line reports them."""

import json
from pathlib import Path

import pytest
from program import BACKENDS, BUILD, EMULATED, json_lines

FAULTY = BUILD / "tests" / "xclbin"
GOOD = BUILD / "xclbin" / "sw_emu" / "tesla.xclbin"
SIGN = ("batch", "sign", "--key", "k.key")
LINES = json_lines([{"message": "00"}] * 6)
both_apis = pytest.mark.parametrize("backend", BACKENDS[1:], ids=" ".join)


@both_apis
@pytest.mark.parametrize(
    ("image", "cause"),
    [
        ("a.xclbin", "does not exist"),
        ("b.xclbin", "empty"),
        ("c.xclbin", "cut"),
        (FAULTY / "hw_target.xclbin", "--backend fpga"),
        (FAULTY / "no_tesla.xclbin", "ring_tesla_ii_"),
        (FAULTY / "old_version.xclbin", "interface version"),
    ],
)
def test_a_bad_xclbin(signer, backend, image, cause):
    Path("b.xclbin").touch()
    Path("c.xclbin").write_bytes(GOOD.read_bytes()[:5000])
    line = signer.refusal(*SIGN, *backend, "--xclbin", image, stdin=LINES)
    assert str(image) in line and cause in line


@both_apis
def test_a_kernel_that_never_ends(signer, backend):
    options = (*backend, "--xclbin", FAULTY / "hang.xclbin", "--timeout", 1)
    line = signer.refusal(*SIGN, *options, stdin=LINES, status=3)
    assert "--timeout" in line and line.endswith("first unanswered line is line 1")


@both_apis
def test_a_wrong_result_is_named_and_not_written(signer, backend):
    options = (*backend, "--xclbin", FAULTY / "wrong.xclbin")
    line = signer.refusal(*SIGN, *options, "--check", stdin=b"\n" + LINES, status=3)
    assert "item 4 (line 5)" in line
    report = signer("selftest", *options, status=3).stdout.decode()
    assert "FAILED  ring_tesla_ii_sign: item 4" in report and report.endswith(" 1 failed\n")


def test_a_named_backend_never_falls_back(signer):
    targets = {row["backend"]: row for row in json.loads(signer("devices", "--json").stdout)}
    assert targets["cpu"]["available"] and targets["sw_emu"]["available"]
    if targets["fpga"]["available"]:
        pytest.skip("this machine has a card")
    assert "card" in signer.refusal(*SIGN, "--backend", "fpga", stdin=LINES, status=3)
    assert "device 7" in signer.refusal(*SIGN, *EMULATED, "--device", 7, stdin=LINES, status=3)


@pytest.mark.parametrize("backend", BACKENDS, ids=" ".join)
def test_selftest_covers_every_kernel(pqaccel, backend):
    targets = json.loads(pqaccel("devices", "--json").stdout)
    (images,) = (row["images"] for row in targets if row["backend"] == "sw_emu")
    built = {(image["family"], kernel) for image in images for kernel in image["kernels"]}
    rows = json.loads(pqaccel("selftest", "--json", *backend).stdout)
    assert {(row["image"], row["kernel"]) for row in rows if row["passed"]} == built
    assert ("tesla", "ring_tesla_ii_sign") in built
