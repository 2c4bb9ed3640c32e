"""`make ip` against stand-in tools, and the example that drives such a core."""

import subprocess

import pytest
from program import BUILD, ROOT
from test_vitis import make, needs_tcl
from vitis_stand_ins import StandIns

from pqaccel_dev.cycles.designs import designs
from pqaccel_dev.platforms.card import load_card
from pqaccel_dev.platforms.rates import workloads
from pqaccel_dev.vitis.data_sheet import data_sheet, vector_design
from pqaccel_dev.vitis.ip import for_part, ip_steps
from pqaccel_dev.vitis.vectors import vectors

CARD = load_card()
EXAMPLE = ROOT / "examples/stream_ip"
PART = "xczu7ev-ffvc1156-2-e"


@needs_tcl
@pytest.mark.parametrize("tool", ["vitis-run", "vitis_hls"])
def test_a_core_is_exported_under_either_tool(tmp_path, monkeypatch, tool):
    StandIns(tmp_path, monkeypatch)
    kernel = CARD.kernel("ml_kem_encaps")
    ip_steps(for_part(CARD, PART.upper(), "200"), kernel, tmp_path, tool)[-1].run("2023.2")
    folder = tmp_path / "ip/ml_kem_encaps"
    log = (folder / "commands.log").read_text()
    for text in ("-DPQ_AXIS", "-flow_target vivado", f"set_part {PART}", "-period 5.000"):
        assert text in log
    assert (folder / "ml_kem_encaps.zip").exists()
    assert f"{PART} at 200 MHz" in (folder / "README.md").read_text()


@pytest.mark.parametrize("name", CARD.kernels)
def test_every_core_has_a_data_sheet(name):
    kernel = CARD.kernel(name)
    sheet = data_sheet(CARD, kernel, BUILD)
    for text in ("`requests`", "## Records", " LUT, ", *workloads(kernel)):
        assert text in sheet
    assert len(sheet.splitlines()) < 80


def test_a_dry_run_needs_no_tools_and_refuses_bad_words(tmp_path):
    words = ("ip", "KERNEL=comba", "DRY_RUN=1", f"BUILD={tmp_path}/build")
    script = make(*words, f"PART={PART}", "LANES=8").stdout
    assert "-DPQ_LANES=8" in script
    assert "export_design -format ip_catalog" in script
    assert not (tmp_path / "build").exists()
    for wrong, message in (
        ("PART=x; exit", "PART is"),
        ("LANES=x", "LANES"),
        ("CLOCK_MHZ=0", "MHZ"),
    ):
        assert message in make(*words, wrong).stderr


def test_the_examples_vectors_are_those_that_the_export_writes():
    design = vector_design(CARD.kernel("ml_kem_encaps"))
    assert design in designs().values()
    for name, text in vectors(BUILD, design).items():
        assert (EXAMPLE / name).read_text() == text


@pytest.mark.parametrize("spoilt", [None, 0, 5])
def test_the_example_passes_under_back_pressure_and_sees_a_wrong_bit(tmp_path, spoilt):
    text = list((EXAMPLE / "expected.hex").read_text())
    if spoilt is not None:  # TLAST, or a digit of TDATA
        text[spoilt] = "1" if text[spoilt] != "1" else "0"
    (tmp_path / "expected.hex").write_text("".join(text))
    command = [BUILD / "examples/stream_ip", EXAMPLE / "stimulus.hex", tmp_path / "expected.hex"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == (spoilt is not None)
    cycles = [int(line.split()[-2]) for line in result.stdout.splitlines()]
    assert cycles[0] < cycles[1] < cycles[2]
