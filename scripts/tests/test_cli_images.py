"""Which image the host loads, and what it does with one that holds few kernels."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import program
import pytest
from program import BUILD, CPU, EMULATED, SEED, json_lines

from pqaccel_dev.xclbin.__main__ import main as pack

MESSAGES = [{"message": f"{i:02x}"} for i in range(30)]
SIGN = ("--key", "k.key", "--seed", SEED)


def make_tree(folder):
    """A build with no image."""
    for name in ("bin", "kernels", "card"):
        (folder / name).mkdir()
    shutil.copy(BUILD / "bin/pqaccel", folder / "bin")
    for name in ("lib", "generated", "kernels/libpqaccel_kernel_sim.a", "CMakeCache.txt"):
        (folder / name).symlink_to(BUILD / name)


@pytest.fixture
def tree(pqaccel, tmp_path, monkeypatch):
    make_tree(tmp_path)
    monkeypatch.setattr(program, "PROGRAM", tmp_path / "bin/pqaccel")
    monkeypatch.setenv("PQACCEL_EMULATED_CARD", str(tmp_path / "card"))
    pqaccel("keygen", "--scheme", "ml-dsa-44", "-o", "k", "--seed", SEED, *CPU)
    return pqaccel


def add_image(name, target="sw_emu", **units):
    path = Path(f"xclbin/{target}/{name}.xclbin")
    path.parent.mkdir(parents=True, exist_ok=True)
    (library,) = BUILD.glob("kernels/*pqaccel_kernels_fips.so")
    kernels = [f"{kernel}_v1:{count}" for kernel, count in {"sha3": 1, **units}.items()]
    assert pack([*kernels, f"--library={library}", f"--output={path}", f"--target={target}"]) == 0


def card_did(kind):
    """Since the last call."""
    log = Path("card/events.jsonl")
    events = list(map(json.loads, log.read_text().splitlines()))
    log.write_text("")
    return [event for event in events if event["event"] == kind]


def units_used():
    return {event["unit"] for event in card_did("launch") if "sha3" not in event["unit"]}


def test_a_signer_alone_signs_from_a_seed_on_all_its_units(tree):
    add_image("signer", ml_dsa_sign=15)
    add_image("fips", ml_dsa_sign=1, ml_dsa_verify=1)
    Path("xclbin/sw_emu/broken.xclbin").write_text("not an image")
    messages = [{"message": f"{i:04x}"} for i in range(240)]
    assert tree.batch("sign", messages, *SIGN, *EMULATED) == tree.batch(
        "sign", messages, *SIGN, *CPU
    )
    assert len(units_used()) == 15


def test_the_loaded_image_is_preferred(tree):
    add_image("signer", ml_dsa_sign=3)
    add_image("both", ml_dsa_sign=1, ml_dsa_verify=1)
    signed = tree.batch("sign", MESSAGES[:1], *SIGN, *CPU)
    assert tree.batch("verify", signed, "--key", "k.pub", *EMULATED)[0]["valid"]
    assert len(card_did("program")) == 1
    assert tree.batch("sign", MESSAGES[:1], *SIGN, *EMULATED) == signed
    assert not card_did("program")


def test_selftest_and_bench_take_what_is_built(tree):
    add_image("signer", ml_dsa_sign=1)
    rows = json.loads(tree("selftest", "--json", *EMULATED).stdout)
    assert [(row["image"], row["kernel"]) for row in rows] == [
        ("signer", "ml_dsa_sign"),
        ("signer", "sha3"),
    ]
    rows = json.loads(tree("bench", "--json", *EMULATED).stdout)["measured"]
    assert [row["operation"] for row in rows] == ["sign"] * 3


def test_only_auto_uses_the_cpu_for_a_kernel_that_no_image_has(tree):
    add_image("signer", "hw", ml_dsa_sign=1)
    result = tree("batch", "sign", *SIGN, stdin=json_lines(MESSAGES[:1]))
    assert not result.stderr and units_used()
    verify = ("batch", "verify", "--key", "k.pub")
    assert b"using the CPU" in tree(*verify, stdin=result.stdout).stderr
    assert "make xclbin" in tree.refusal(
        *verify, "--backend", "fpga", stdin=result.stdout, status=3
    )


def test_a_slow_pipe_is_answered_by_a_card_with_many_units(tree):
    add_image("signer", "hw", ml_dsa_sign=15)
    with tree.start("batch", "sign", *SIGN, "--backend", "fpga") as process:
        for message in MESSAGES[:3]:
            process.stdin.write(json_lines([message]))
            process.stdin.flush()
            assert "signature" in json.loads(process.stdout.readline())
    assert process.returncode == 0


def test_a_chosen_kernel_for_one_set_serves_no_other(tree):
    choice = ("--kernels", "ml_kem_768_keygen:units=3:lanes=1", "--target", "sw_emu")
    flow = [sys.executable, "-m", "pqaccel_dev.vitis", "xclbin", "--build", ".", *choice]
    subprocess.run(flow, check=True, env=os.environ | {"PYTHONPATH": str(program.ROOT / "scripts")})
    assert tree("selftest", *EMULATED).stdout.endswith(b"2 passed, 0 failed\n")
    assert len(units_used()) == 3
    keygen = ("keygen", "-o", "-", "--seed", SEED, "--scheme")
    assert tree(*keygen, "ml-kem-768", *EMULATED).stdout == tree(*keygen, "ml-kem-768", *CPU).stdout
    assert units_used()
    tree.refusal(*keygen, "ml-kem-512", *EMULATED, status=3)
    named = ("--xclbin", "xclbin/sw_emu/ml_kem_768_keygen.xclbin")
    assert "has no kernel ml_kem_1024_keygen" in tree.refusal(
        *keygen, "ml-kem-1024", *EMULATED, *named
    )


def test_what_xrt_prints_stays_out_of_the_data(signer):
    image = ("--xclbin", BUILD / "tests/xclbin/slow.xclbin")
    chatty = {"env": os.environ | {"PQACCEL_TEST_CHATTER": "1"}, "stdin": json_lines(MESSAGES[:1])}
    result = signer("batch", "sign", *SIGN, *EMULATED, *image, **chatty)
    assert b"INFO" in result.stderr and "signature" in json.loads(result.stdout)
