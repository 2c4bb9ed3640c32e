"""The pragma test for ML-KEM's narrow form, which no image holds."""

from vitis_stand_ins import amd_headers

from pqaccel_dev.cycles.designs import select
from pqaccel_dev.platforms import ROOT
from pqaccel_dev.vitis.pragmas.check import check


def test_the_narrow_tops_have_no_fault(tmp_path):
    kernels = {design.kernel.top: design.kernel for design in select("ml-kem-*-narrow")}
    source = tmp_path / "tops.cpp"
    source.write_text("".join(kernel.inclusion(top) for top, kernel in kernels.items()))
    flags = [f"-I{ROOT}", "-isystem", str(amd_headers()), "-DPQ_VITIS"]
    assert [str(fault) for fault in check(source, list(kernels), flags)] == []
