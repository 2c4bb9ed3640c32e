"""The emulation xclbin, as XRT's parser and xclbinutil read it."""

import os
import shutil
import struct
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from program import skip_outside_ci

from pqaccel_dev.platforms.card import load_card
from pqaccel_dev.platforms.catalog import families
from pqaccel_dev.platforms.placement import place
from pqaccel_dev.xclbin.__main__ import main
from pqaccel_dev.xclbin.container import Section, pack

BUILD = Path(os.environ.get("PQACCEL_BUILD", "build"))

XRT_READER = r"""
#include <cstdio>
#include <experimental/xrt_xclbin.h>

int main(int, char** argv) {
  xrt::xclbin image{std::string(argv[1])};
  for (auto& kernel : image.get_kernels()) {
    for (auto& unit : kernel.get_cus()) {
      std::printf("%s", unit.get_name().c_str());
      for (auto& argument : unit.get_args()) {
        std::printf(" %s/%d", argument.get_name().c_str(), int(argument.get_size()));
        for (auto& bank : argument.get_mems()) {
          std::printf("@%s/%d", bank.get_tag().c_str(), int(bank.get_size_kb()));
        }
      }
      std::puts("");
    }
  }
}
"""


def sections_of(data):
    (count,) = struct.unpack_from("<I", data, 448)
    entries = struct.iter_unpack("<I20xQQ", data[456 : 456 + 40 * count])
    return {kind: (offset, data[offset : offset + size]) for kind, offset, size in entries}


def unit_line(kernel, unit, bank, kib):
    buffers = " ".join(f"{name}/8@HBM[{bank}]/{kib}" for name in ("shared", "in", "out"))
    return f"{kernel}:{unit} {buffers} shared_words/4 in_words/4 out_words/4 count/4 ticket/4"


@pytest.fixture
def write(tmp_path):
    def run(*arguments, library=b"library"):
        (tmp_path / "kernels.so").write_bytes(library)
        files = ["--library", str(tmp_path / "kernels.so"), "--output", str(run.output)]
        return main([*files, *arguments])

    run.output = tmp_path / "out" / "a.xclbin"
    return run


@pytest.fixture(scope="module")
def read_with_xrt(tmp_path_factory):
    prefix = Path(os.environ.get("XILINX_XRT", "/opt/xilinx/xrt"))
    folders = [prefix / "include", Path("/usr/include/xrt")]
    headers = [folder for folder in folders if (folder / "experimental/xrt_xclbin.h").exists()]
    if not headers:
        skip_outside_ci("XRT's headers are not installed")
    program = tmp_path_factory.mktemp("xrt") / "reader"
    command = ["g++", "-std=c++17", "-w", f"-I{headers[0]}", "-xc++", "-", "-o", program]
    libraries = [f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lxrt_coreutil", "-luuid"]
    subprocess.run(command + libraries, input=XRT_READER, text=True, check=True)
    return lambda path: subprocess.check_output([program, path], text=True).splitlines()


@pytest.fixture(params=families(load_card().kernels))
def built(request):
    path = BUILD / f"xclbin/sw_emu/{request.param}.xclbin"
    if not path.exists():
        skip_outside_ci(f"{path} is not built")
    return path


def test_xrt_finds_each_unit_in_its_own_bank(write, read_with_xrt):
    assert write("--bank-kib", "256", "a_v1:2", "b_v1:1") == 0
    assert read_with_xrt(write.output) == [
        unit_line("a_v1", "a_v1_1", 0, 256),
        unit_line("a_v1", "a_v1_2", 1, 256),
        unit_line("b_v1", "b_v1_1", 2, 256),
    ]


def test_a_built_image_has_the_units_and_banks_that_the_card_would(built, read_with_xrt):
    card = load_card()
    assert read_with_xrt(built) == [
        unit_line(unit.kernel.top, unit.name, unit.bank, card.memory.bank_kib)
        for unit in place(card, built.stem, card.image(built.stem))
    ]


def test_a_built_image_exports_its_tops_and_nothing_else(built, tmp_path):
    library = tmp_path / "kernels.so"
    library.write_bytes(sections_of(built.read_bytes())[Section.BITSTREAM][1])
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", library], text=True)
    exported = {line.split()[-1] for line in symbols.splitlines()}
    assert exported == {kernel.top for kernel in load_card().image(built.stem)}


def test_xclbinutil_reads_it(write):
    tool = shutil.which("xclbinutil")
    if not tool or "XRT Build" not in subprocess.getoutput("xclbinutil --version"):
        pytest.skip("there is no working xclbinutil")
    assert write("a_v1:2") == 0
    info = subprocess.check_output([tool, "--info", "--input", write.output], text=True)
    assert "SW Emulation Binary" in info
    assert "HBM[31]" in info
    layout = write.output.with_name("ip.json")
    subprocess.run(
        [tool, "-i", write.output, "--dump-section", f"IP_LAYOUT:JSON:{layout}"], check=True
    )
    assert "a_v1:a_v1_2" in layout.read_text()


def test_the_file_and_its_uuid_depend_on_the_content_alone(write):
    def written(*arguments, **options):
        assert write(*arguments, **options) == 0
        return write.output.read_bytes()

    first = written("a_v1:1")
    assert written("a_v1:1") == first
    others = [written("a_v1:2"), written("a_v1:1", library=b"x"), written("--target=hw", "a_v1:1")]
    assert len({data[416:432] for data in [first, *others]}) == 4


@pytest.mark.parametrize(("target", "mode"), [("hw", 0), ("hw_emu", 4), ("sw_emu", 5)])
def test_the_header_names_the_target(write, target, mode):
    assert write("--target", target, "a_v1:1") == 0
    assert struct.unpack_from("<H", write.output.read_bytes(), 332) == (mode,)


@settings(derandomize=True)
@given(st.dictionaries(st.sampled_from(Section), st.binary(max_size=40), min_size=1))
def test_sections_come_back_whole_and_aligned(sections):
    data = pack(sections, "sw_emu", "any")
    assert struct.unpack_from("<Q", data, 304) == (len(data),)
    assert {kind: body for kind, (_, body) in sections_of(data).items()} == sections
    assert all(offset % 8 == 0 for offset, _ in sections_of(data).values())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a_v1"], "not NAME:UNITS"),
        (["a_v1:0"], "not NAME:UNITS"),
        (["a_v1:1", "a_v1:2"], "listed twice"),
        (["a_v1:129"], "at most 128"),
        (["a" * 31 + ":1"], "too long"),
        (["--bank-kib", "0", "a_v1:1"], "--bank-kib"),
    ],
)
def test_bad_input_leaves_the_last_file(write, capsys, arguments, message):
    assert write("a_v1:1") == 0
    before = write.output.read_bytes()
    assert write(*arguments) == 2
    assert message in capsys.readouterr().err
    assert write.output.read_bytes() == before


def test_a_failed_write_leaves_nothing_behind(write):
    write.output.mkdir(parents=True)
    assert write("a_v1:1") == 2
    assert list(write.output.parent.iterdir()) == [write.output]
