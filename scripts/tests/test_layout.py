"""Which folder may include which, and that each promised header stands alone."""

import ast
import re
import subprocess
from pathlib import PurePosixPath

import pytest
from program import BUILD

from pqaccel_dev.platforms import ROOT

# Lowest first. A folder may include itself and the layers below it. `*` is any one scheme, and no
# scheme includes another.
LAYERS = """
    kernels/interface kernels/hls kernels/io kernels/arith kernels/prng kernels/sampler kernels/sign
    kernels/scheme/*
    host/include host/base host/io host/format host/emulator
    host/model host/model/simd host/model/* host/model/testing
    host/run host/device host/scheme host/scheme/* host/sampler host/sealed host/api host/cli
    host/python host/openssl host/main.cpp host/tests host/fuzz host/timing
    hls_tests/support hls_tests/sim hls_tests/blocks hls_tests/scheme/* hls_tests/scheme
""".split()  # noqa: SIM905

# The model shares no code with the kernels, and their tests need no more of the host than it.
FOREIGN = {
    "kernels": (),
    "host": ("kernels/interface/",),
    "hls_tests": ("kernels/", "host/model/", "host/base/"),
}

# The command and the Python module use the library through its public headers, and have only the
# plumbing besides. What tests or measures the backends themselves may reach further.
FRONTS = ("host/cli/", "host/python/", "host/main.cpp")
PLUMBING = ("host/base/", "host/io/", "host/format/")
INSPECTORS = tuple(f"host/cli/{name}" for name in ("kat", "selftest", "bench", "cores", "devices"))

PROMISED = {
    "hls/stream.hpp": "Stream Beat low_half high_half join_halves write_if bit_length log2_ceil",
    "arith/comba.hpp": "comba_products FixedModulus RuntimeModulus lift",
    "sampler/knuth_yao.hpp": "KnuthYao Words",
}


def layer_of(path):
    """The layer's rank, and its folder."""
    folders = [PurePosixPath(path), *PurePosixPath(path).parents]
    for folder in folders:
        if str(folder) in LAYERS:
            return LAYERS.index(str(folder)), folder
        if folder != folders[0] and f"{folder.parent}/*" in LAYERS:
            return LAYERS.index(f"{folder.parent}/*"), folder
    raise AssertionError(f"{path} is in no layer")


def may_include(source, header):
    tree = source.split("/")[0]
    is_front = source.startswith(FRONTS) and not source.startswith(INSPECTORS)
    if is_front and not header.startswith(FRONTS + PLUMBING):
        return False
    if is_front and header.startswith(INSPECTORS):
        return False
    if not header.startswith(f"{tree}/"):
        # A test's own kernels, which the driver launches, are kernels.
        is_test_kernel = source.startswith("host/device/tests/") and header.startswith("kernels/")
        return header.startswith(FOREIGN[tree]) or is_test_kernel
    if "/tests/" in source:
        return True
    if re.search(r"host/.+/tests/", header):
        return False
    (rank, folder), (header_rank, header_folder) = layer_of(source), layer_of(header)
    return header_rank < rank or header_folder == folder


def test_each_folder_includes_only_the_layers_below_it():
    includes = [
        (str(path.relative_to(ROOT)), header)
        for tree in FOREIGN
        for path in (ROOT / tree).rglob("*.[ch]pp")
        for header in re.findall(r'#include "((?:kernels|host|hls_tests)/.+)"', path.read_text())
    ]
    assert len(includes) > 1000
    assert [pair for pair in includes if not may_include(*pair)] == []


@pytest.mark.parametrize(
    ("source", "header"),
    [
        ("kernels/arith/ntt.hpp", "kernels/prng/keccak.hpp"),
        ("kernels/scheme/ml_kem/encaps.hpp", "kernels/scheme/ml_dsa/sign.hpp"),
        ("kernels/io/top.hpp", "host/base/bytes.hpp"),
        ("host/model/lwe/simd/lwe.cpp", "kernels/arith/ntt.hpp"),
        ("host/model/lwe/simd/lwe.cpp", "host/model/tesla/tesla.hpp"),
        ("host/model/cpu.cpp", "host/model/tests/block_routines.hpp"),
        ("host/run/backend.cpp", "host/device/device_backend.hpp"),
        ("host/cli/keygen_command.cpp", "host/scheme/session.hpp"),
        ("host/cli/keygen_command.cpp", "host/cli/kat/scheme_trials.hpp"),
        ("host/cli/polymul_command.cpp", "kernels/interface/polymul_layout.hpp"),
        ("host/python/batches.cpp", "host/api/state.hpp"),
        ("hls_tests/blocks/ntt_test.cpp", "host/scheme/scheme.hpp"),
    ],
)
def test_an_include_against_the_layers_is_caught(source, header):
    assert not may_include(source, header)


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield (node.module or "").split(".")[0]


def test_the_installed_package_imports_none_of_our_tools():
    importers = {
        path.relative_to(ROOT / "scripts").parts[0]
        for path in ROOT.glob("scripts/pqaccel*/**/*.py")
        if "pqaccel_dev" in imports_of(path)
    }
    assert importers == {"pqaccel_dev"}


def compiles(standard, text):
    folders = (f"-I{ROOT}", f"-I{ROOT}/host/include", f"-I{BUILD}")
    command = ["c++", f"-std={standard}", "-fsyntax-only", *folders, "-xc++", "-"]
    result = subprocess.run(command, input=text, text=True, capture_output=True, check=False)
    return result.stderr if result.returncode else True


@pytest.mark.parametrize("header", PROMISED)
def test_a_promised_kernel_header_gives_its_names_alone(header):
    names = "".join(f"using pqaccel::kernel::{name};\n" for name in PROMISED[header].split())
    assert compiles("c++14", f'#include "kernels/{header}"\n{names}') is True


@pytest.mark.parametrize("header", sorted(x.name for x in ROOT.glob("host/include/pqaccel/*")))
def test_a_public_header_compiles_alone(header):
    assert compiles("c++17", f"#include <pqaccel/{header}>\n") is True
