"""examples/lifted_kernel as Vitis will see it. test_examples.py runs it in our own simulation."""

import subprocess
from decimal import Decimal

import pytest
from vitis_stand_ins import amd_headers

from pqaccel.parameters.sampler_tables import header
from pqaccel_dev.platforms import ROOT
from pqaccel_dev.vitis.pragmas.check import check

EXAMPLE = ROOT / "examples/lifted_kernel"


@pytest.fixture
def flags(tmp_path):
    (tmp_path / "noise_tables.hpp").write_text(header(Decimal("3.33"), 64, "noise_tables"))
    return [f"-I{ROOT}", f"-I{tmp_path}", "-isystem", str(amd_headers()), "-DPQ_VITIS"]


def test_its_pragmas_and_dataflow_have_no_fault(flags):
    faults = check(EXAMPLE / "noisy_product.cpp", ["noisy_product"], flags, is_ours=False)
    assert [str(fault) for fault in faults] == []


def test_its_bench_passes_with_amds_types(flags, tmp_path):
    program = tmp_path / "bench"
    subprocess.run(
        ["g++", "-std=c++14", "-w", "-O1", *flags, *EXAMPLE.glob("*.cpp"), "-o", program],
        check=True,
    )
    assert subprocess.check_output([program], text=True).startswith("100 of 100 products are right")
