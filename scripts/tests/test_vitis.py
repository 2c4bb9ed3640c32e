"""The Vitis flows, run against stand-ins that check and record their arguments."""

import os
import re
import select
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from program import skip_outside_ci
from vitis_stand_ins import TOOLS, StandIns, amd_headers

from pqaccel_dev.platforms import ROOT
from pqaccel_dev.platforms.card import PLATFORMS, card_names, load_card
from pqaccel_dev.vitis.__main__ import main

BUILD = Path(os.environ.get("PQACCEL_BUILD", "build")).resolve()
HW = ("xclbin", "--target", "hw", "--image", "tesla")
needs_tcl = pytest.mark.skipif(not shutil.which("tclsh"), reason="tclsh is not installed")


@pytest.fixture
def tools(tmp_path, monkeypatch):
    return StandIns(tmp_path, monkeypatch)


@pytest.fixture
def build(tmp_path):
    return tmp_path / "build"


@pytest.fixture
def flow(tools, build):
    return lambda *arguments: main([*arguments, "--build", str(build)])


def make(*arguments):
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("MAKE", "MFLAGS"))}
    command = ["make", "-s", "-C", ROOT, f"SYSTEM_PYTHON={sys.executable}", *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=environment, timeout=60)


def after(flag, call):
    return [call[i + 1] for i, word in enumerate(call) if word == flag]


def test_a_card_build_compiles_links_and_packages(flow, tools, build):
    assert flow(*HW) == 0
    card = load_card()
    kernels = card.image("tesla")
    assert [call[1] for call in tools.calls("v++")] == ["-c"] * len(kernels) + ["-l", "-p"]
    for call in tools.calls("v++"):
        assert after("-t", call) + after("--platform", call) == ["hw", card.platform]

    (sign,) = (call for call in tools.calls("v++") if "ring_tesla_ii_sign_v1" in call)
    lanes = card.kernel("ring_tesla_ii_sign").lanes
    defines = ["PQ_KERNEL=ring_tesla_ii_sign_v1", f"PQ_LANES={lanes}", "PQ_SET=RingTeslaIi"]
    assert after("-D", sign) == ["PQ_VITIS", *defines]
    assert after("-I", sign) == [str(ROOT), str(build)]
    assert after("--hls.clock", sign) == ["300000000:ring_tesla_ii_sign_v1"]

    (link,), (package,) = tools.calls("v++", "-l"), tools.calls("v++", "-p")
    assert link[-len(kernels) :] == [after("-o", call)[0] for call in tools.calls("v++", "-c")]
    assert after("-o", link)[0] in package
    packaged = Path(after("-o", package)[0]).read_bytes()
    assert [(p.name, p.read_bytes()) for p in (build / "xclbin/hw").iterdir()] == [
        ("tesla.xclbin", packaged)
    ]


@pytest.mark.parametrize("name", card_names())
def test_the_link_gives_each_unit_a_bank_and_an_slr(flow, capsys, name):
    assert flow(*HW, "--platform", name, "--dry-run") == 0
    lines = capsys.readouterr().out.splitlines()
    card = load_card(name)
    for kernel in card.image("tesla"):
        assert f"nk={kernel.top}:{kernel.units}" in lines
        for unit in (f"{kernel.top}_{i + 1}" for i in range(kernel.units)):
            for start in (f"sp={unit}.m_axi_gmem:{card.memory.kind}[", f"slr={unit}:SLR"):
                assert sum(line.startswith(start) for line in lines) == 1


def test_a_dry_run_prints_the_very_commands_of_a_real_one(flow, tools, build, capsys):
    emulation = ("xclbin", "--target", "hw_emu", "--image", "tesla")
    assert flow(*emulation, "--dry-run") == 0
    assert not tools.calls()
    assert not build.exists()
    subprocess.run(["sh"], input=capsys.readouterr().out, text=True, check=True)
    scripted = tools.calls()
    shutil.rmtree(build)
    tools.forget()
    assert flow(*emulation) == 0
    assert tools.calls()[1:] == scripted
    installed = sorted(path.name for path in (build / "xclbin/hw_emu").iterdir())
    assert installed == ["emconfig.json", "tesla.xclbin"]


def test_only_what_changed_is_built_again(flow, tools, tmp_path):
    card = tmp_path / "u55c.toml"
    card.write_text((PLATFORMS / "u55c.toml").read_text() + '"comb?" = { lanes = 8 }\n')
    assert flow(*HW) == 0
    tools.forget()
    assert flow(*HW) == 0
    assert not tools.calls("v++")
    assert flow(*HW, "--platform", str(card)) == 0
    assert [call[1] for call in tools.calls("v++")] == ["-c", "-l", "-p"]


@pytest.mark.parametrize(
    ("fault", "message"), [("STAND_IN_FAIL", "failed with"), ("STAND_IN_SILENT", "did not write")]
)
def test_a_failed_link_keeps_the_last_image(
    flow, tools, build, monkeypatch, capsys, fault, message
):
    image = build / "xclbin/hw/tesla.xclbin"
    image.parent.mkdir(parents=True)
    image.write_text("the last good one")
    monkeypatch.setenv(fault, "-l")
    assert flow(*HW) == 1
    assert f"v++ {message}" in capsys.readouterr().err
    assert not tools.calls("v++", "-p")
    assert image.read_text() == "the last good one"


SMALL_SLR = "Per SLR\n SLR0:\n LUTs: 9000\n SLR1:\n LUTs: 9000\n SLR2:\n LUTs: 9000\n"


@pytest.mark.parametrize(
    ("arguments", "missing", "setting", "message"),
    [
        (HW, ["v++"], "", "v++ is not on the PATH"),
        ((*HW, "--target", "hw_emu"), ["emconfigutil"], "", "emconfigutil is not on the PATH"),
        (HW, [], "NO_PLATFORM=1", "cannot find the platform xilinx_u55c"),
        (HW, [], "RELEASE=2021.2", "needs Vitis 2022.1 or later"),
        (HW, [], f"PLATFORM_INFO={SMALL_SLR}", "over 70% of its 9,000"),
        ((*HW, "--platform", "u280"), [], "RELEASE=2024.1", "2024.1 has dropped u280"),
        ((*HW, "--platform", "u99"), [], "", "no platform 'u99'; platforms/ has"),
        ((*HW, "--image", "rsa"), [], "", "no image 'rsa'"),
        ((*HW, "--target", "fpga"), [], "", "must be sw_emu, hw_emu or hw"),
        (("csynth",), [], "", "give KERNEL=, one of "),
        (("csynth", "--kernel", "rsa"), [], "", "no kernel 'rsa'"),
        (("csim", "--kernel", "sha3"), TOOLS, "", "vitis-run or vitis_hls is not on the PATH"),
    ],
)
def test_a_refusal_comes_before_any_work(
    flow, tools, build, monkeypatch, capsys, arguments, missing, setting, message
):
    tools.remove(*missing)
    if setting:
        monkeypatch.setenv(*f"STAND_IN_{setting}".split("="))
    assert flow(*arguments) == 2
    assert message in capsys.readouterr().err
    assert tools.calls() == tools.calls("platforminfo")
    assert not build.exists()


def test_a_path_that_vitis_would_split_is_refused(tools, tmp_path, capsys):
    assert main([*HW, "--build", str(tmp_path / "my build")]) == 2
    assert "Vitis cannot work in" in capsys.readouterr().err


@needs_tcl
@pytest.mark.parametrize(
    ("missing", "call"),
    [([], "vitis-run --mode hls --tcl run.tcl"), (["vitis-run"], "vitis_hls -f run.tcl")],
)
@pytest.mark.parametrize(
    ("action", "commands"),
    [("csim", "csim"), ("csynth", "csynth"), ("cosim", "csynth cosim")],
)
def test_hls_runs_under_either_tool(flow, tools, build, missing, call, action, commands):
    tools.remove(*missing)
    (build / "generated").mkdir(parents=True)
    (build / "generated/bench_libraries.tcl").write_text("set libraries -lm\n")
    assert flow(action, "--kernel", "ring-tesla-ii-sign", "--platform", "u50") == 0
    assert tools.calls() == [call.split()]
    log = (build / f"vitis/u50/{action}/ring_tesla_ii_sign/commands.log").read_text()
    run = [line.split("_design")[0] for line in log.splitlines() if "_design" in line]
    assert run == commands.split()
    for line in ("set_top ring_tesla_ii_sign_v1", "set_part xcu50-fsvh2104-2-e", "-period 3.333"):
        assert line + "\n" in log
    assert ("tesla/sign_bench.cpp" in log) == (action != "csynth")


@needs_tcl
def test_an_error_in_the_script_fails_the_flow(flow, capsys):
    assert flow("csim", "--kernel", "sha3") == 1  # the bench's libraries were never listed
    assert "vitis-run failed with status 1" in capsys.readouterr().err


@needs_tcl
def test_the_script_lists_all_that_a_bench_needs(flow, build, monkeypatch, capfd):
    listing = BUILD / "generated/bench_libraries.tcl"
    libraries = re.findall(r"/[^ }]+", listing.read_text()) if listing.exists() else [listing]
    if not all(Path(library).exists() for library in libraries):
        skip_outside_ci(f"the model is not built in {BUILD}")
    build.mkdir()
    (build / "generated").symlink_to(BUILD / "generated")
    monkeypatch.setenv("STAND_IN_CXXFLAGS", f"-w -isystem {amd_headers()}")
    assert flow("csim", "--kernel", "ring_tesla_i_keygen", "--platform", "u50") == 0
    assert "[       OK ] ring_tesla_i_keygen_v1." in capfd.readouterr().out


def test_make_passes_its_variables_as_text(tools, build):
    tools.remove(*TOOLS)
    dry = make("xclbin", "TARGET=hw", "PLATFORM=u250", "IMAGE=tesla", "DRY_RUN=1", f"BUILD={build}")
    assert dry.returncode == 0, dry.stderr
    assert "v++ -l -t hw --platform xilinx_u250" in dry.stdout
    assert "v++ is not on the PATH" in make("xclbin", "TARGET=hw", f"BUILD={build}").stderr
    odd = make("csynth", "KERNEL=it's $HOME; `x`", "DRY_RUN=1", f"BUILD={build}")
    assert "it's $HOME; `x`" in odd.stderr
    assert "pqaccel_xclbin_tesla" in make("xclbin", "DRY_RUN=1", f"BUILD={build}").stdout
    assert "holds no" in make("report", f"REPORTS={tools.folder}", f"BUILD={build}").stderr
    assert not build.exists()


def test_a_python_that_cannot_read_toml_is_told_what_to_do(tmp_path, build):
    (tmp_path / "sitecustomize.py").write_text(
        "import sys\nsys.modules.update(tomllib=None, tomli=None)\n"
    )
    python = tmp_path / "python"
    python.write_text(
        f'#!/bin/sh\nPYTHONPATH="{tmp_path}:$PYTHONPATH" exec "{sys.executable}" "$@"\n'
    )
    python.chmod(0o755)
    for dry in ("0", "1"):
        result = make("csynth", f"DRY_RUN={dry}", f"BUILD={build}", f"SYSTEM_PYTHON={python}")
        assert result.returncode != 0
        assert "`make venv`" in result.stderr
        assert "Traceback" not in result.stderr


def test_a_tool_that_hangs_is_ended_with_its_children(flow, tools, tmp_path, monkeypatch, capsys):
    os.mkfifo(pipe := tmp_path / "held by the child")
    (tools.folder / "v++").write_text(
        f'#!/bin/sh\n(echo started; exec sleep 20) > "{pipe}" &\nwait\n'
    )
    monkeypatch.setattr("pqaccel_dev.vitis.tools.QUERY_SECONDS", 0.5)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as reader:
        assert flow(*HW) == 2
        assert "v++ did not end" in capsys.readouterr().err
        if reader.read(64):  # on a busy machine the child may never have started
            assert select.select([reader], [], [], 10)[0], "the child still holds the pipe"
