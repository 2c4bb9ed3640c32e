"""The kernels' pragmas as Vitis will see them, and a known-bad control for each rule."""

import pytest
from vitis_stand_ins import amd_headers

from pqaccel.parameters import generate
from pqaccel_dev.platforms import ROOT
from pqaccel_dev.platforms.card import load_card
from pqaccel_dev.vitis.pragmas.check import check
from pqaccel_dev.vitis.pragmas.spelling import read_pragma

KERNELS = load_card().kernels.values()
SCHEMES = sorted({kernel.source.parent.name for kernel in KERNELS})

SOUND = """
#include <hls_stream.h>
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define BANKS 4
using Stream = hls::stream<int>;
namespace stages {
void push(Stream& words, int word) { words.write(word); }
void load(const int* key, const int* in, Stream& words, int n) {
  keys: for (int i = 0; i < n; ++i) {
#pragma HLS PIPELINE II=1 style=flp
    push(words, key[i]);
  }
  items: for (int i = 0; i < n; ++i) { PRAGMA(HLS PIPELINE off) push(words, in[i]); }
}
template <int Lanes, int Step>
void sum(Stream& words, Stream& sums, int n) {
  int held[Lanes];
#ifdef __SYNTHESIS__
  PRAGMA(HLS ARRAY_PARTITION variable = held cyclic factor = Lanes / 2)
#endif
  lanes: for (int i = 0; i < Lanes; ++i) {
#pragma HLS UNROLL
    held[i] = words.read();
  }
  sums.write(held[n]);
}
void store(Stream& sums, int* out) { out[0] = sums.read(); }
void peek(const int* from) { (void)from[0]; once: do { PRAGMA(HLS PIPELINE) } while (false); }
void peek_twice(const int* a, const int* b, int n) {
  peeks: for (int i = 0; i < n; ++i) {
    PRAGMA(HLS DATAFLOW)
    peek(a);
  }
}
}
extern "C" void top(const int* key, const int* in, int* out, int n) {
#pragma HLS INTERFACE m_axi port=key bundle=gmem depth=8
#pragma HLS INTERFACE m_axi port=in bundle=gmem depth=8
#pragma HLS INTERFACE mode=m_axi port=out bundle=gmem depth=16
#pragma HLS DATAFLOW
  hls::stream<int, 4> words("words");
  Stream sums;
#pragma HLS STREAM variable=sums depth=2
  stages::load(key, in, words, n);
  stages::sum<8, 1>(words, sums, n);
  stages::store(sums, out);
}
"""

STORE = "stages::store(sums, out);"
SUM = "stages::sum<8, 1>(words, sums, n);"
IN_PORT = "#pragma HLS INTERFACE m_axi port=in bundle=gmem depth=8"

# The rule, a piece of its message, and the change to SOUND that must draw it.
CONTROLS = [
    ("spelling", "no known directive", "HLS PIPELINE", "HLS PIPLINE"),
    ("spelling", "no known directive", "HLS UNROLL", "HSL UNROLL"),
    ("spelling", "no known directive", "HLS ARRAY_PARTITION", "HLS RESOURCE"),
    ("spelling", "no option `iii`", "II=1", "III=1"),
    ("spelling", "no option `cyclical`", "held cyclic", "held cyclical"),
    ("spelling", "cannot take style=flush", "style=flp", "style=flush"),
    ("spelling", "needs `variable`", "variable=sums ", ""),
    ("spelling", "takes a factor", "held cyclic", "held complete"),
    ("spelling", "`ii` twice", "II=1", "II=1 II=2"),
    ("placement", "UNROLL belongs", "  lanes: for", "#pragma HLS UNROLL\nfor"),
    ("placement", "INLINE belongs", "void store(", "#pragma HLS INLINE\nvoid store("),
    ("placement", "PIPELINE belongs", "(void)from[0];", "if (from) { PRAGMA(HLS PIPELINE) }"),
    ("placement", "INTERFACE belongs", "#pragma HLS UNROLL", IN_PORT),
    ("name", "hold", "variable = held", "variable = hold"),
    (
        "name",
        "later",
        "  int held[Lanes];",
        "PRAGMA(HLS STABLE variable=later) int later, held[8];",
    ),
    ("name", "BANKS", "depth=2", "depth=BANKS"),
    ("name", "constant", "II=1", "II=n"),
    ("compilation", "nothing", "#ifdef __SYNTHESIS__", "#ifdef __SYNTHESIS__\nnothing = 1;"),
    ("interface", "`in` has no m_axi", IN_PORT, ""),
    ("interface", "`inn` is no pointer", "port=in ", "port=inn "),
    ("interface", "not on bundle gmem", "port=in bundle=gmem", "port=in bundle=gmem1"),
    ("interface", "no depth", " depth=16", ""),
    ("interface", "different options", "depth=16", "depth=16 latency=8"),
    (
        "interface",
        "second control",
        IN_PORT,
        f"{IN_PORT}\nPRAGMA(HLS INTERFACE s_axilite port=n bundle=x)",
    ),
    ("interface", 'no `extern "C"', 'extern "C" ', ""),
    ("bundle", "two dataflow stages read", STORE, f"{STORE} stages::peek(in);"),
    ("bundle", "two dataflow stages write", STORE, f"{STORE} stages::peek(out);"),
    ("bundle", "pipelined loop read", "key[i]", "key[i] + in[i]"),
    ("bundle", "pipelined loop read", "key[i]", "key[2 * i] + key[2 * i + 1]"),
    ("member", "`to` is a reference", "void push(", "struct Sink { Stream& to; };\nvoid push("),
    (
        "member",
        "`at` is a",
        "void push(",
        "template <int N> class A { private: int* at = 0; };\nvoid push(",
    ),
    ("dataflow", "neither a call", STORE, f"if (n) {STORE}"),
    ("dataflow", "neither a call", STORE, f"{STORE} return;"),
    ("dataflow", "neither a call", "Stream sums;", "Stream sums; int m = n;"),
    ("dataflow", "neither a call", "Stream sums;", "Stream sums; int m(n);"),
    ("dataflow", "neither a call", "Stream sums;", "static Stream sums;"),
    ("dataflow", "is an expression", "words, sums, n);", "words, sums, n + 1);"),
    ("dataflow", "not a void function", "void store(", "int store("),
    ("dataflow", "`words` joins 3", SUM, f"stages::push(words, n); {SUM}"),
    ("dataflow", "`sums` joins 1", STORE, ""),
    ("dataflow", "`sums` must be written by", f"{SUM}\n  {STORE}", f"{STORE} {SUM}"),
    ("dataflow", "`words` must be written by", "words.write(word);", "words.read();"),
    ("loop", "neither a label", "keys: ", ""),
    ("loop", "innermost", "PRAGMA(HLS PIPELINE off)", ""),
    ("dataflow", "counts from 0 by 1", "++i) {\n    PRAGMA", "i += 2) {\n    PRAGMA"),
]


@pytest.fixture
def faults_in(tmp_path):
    def run(text):
        (tmp_path / "top.cpp").write_text(text)
        return check(tmp_path / "top.cpp", ["top"], [])

    return run


@pytest.fixture(scope="module")
def check_kernel(tmp_path_factory):
    build = tmp_path_factory.mktemp("build")
    generate.main(build / "generated")
    folders = [f"-I{ROOT}", f"-I{build}", "-isystem", str(amd_headers())]

    def run(scheme, *flags):
        """All of a scheme's tops as one unit, since they share most of their source."""
        kernels = [kernel for kernel in KERNELS if kernel.source.parent.name == scheme]
        (build / "tops.cpp").write_text("".join(kernel.inclusion(kernel.top) for kernel in kernels))
        tops = [kernel.top for kernel in kernels]
        return check(build / "tops.cpp", tops, [*flags, *folders, "-DPQ_VITIS"])

    return run


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_schemes_kernels_have_no_fault(check_kernel, scheme):
    assert [str(fault) for fault in check_kernel(scheme)] == []


@pytest.mark.parametrize(
    ("scheme", "form"), [("ml_kem", "PQ_COMPACT"), ("tesla", "PQ_COMPACT"), ("tesla", "PQ_COMBA")]
)
def test_the_other_forms_have_no_fault(check_kernel, scheme, form):
    assert [str(fault) for fault in check_kernel(scheme, f"-D{form}")] == []


def test_a_top_with_stream_ports_has_no_fault(check_kernel):
    assert [str(fault) for fault in check_kernel("ml_kem", "-DPQ_AXIS")] == []


def test_a_slip_deep_in_a_real_header_is_found(check_kernel, tmp_path):
    header = "kernels/hls/memories.hpp"
    (tmp_path / header).parent.mkdir(parents=True)
    (tmp_path / header).write_text(
        (ROOT / header).read_text().replace("variable = ", "variable = x")
    )
    assert {fault.rule for fault in check_kernel("sha3", f"-I{tmp_path}")} == {"name"}


def test_the_sound_example_has_no_fault(faults_in):
    assert faults_in(SOUND) == []


@pytest.mark.parametrize(("rule", "message", "old", "new"), CONTROLS, ids=lambda x: x[:24])
def test_a_control_is_caught(faults_in, rule, message, old, new):
    assert old in SOUND
    faults = faults_in(SOUND.replace(old, new, 1))
    assert {fault.rule for fault in faults} == {rule}
    assert any(message in fault.problem for fault in faults)


def test_readers_are_followed_through_calls_and_copies_of_a_pointer(faults_in):
    nested = SOUND.replace("peek(a);", "peek(a); peek(b);").replace(
        "void load(", "void peek_twice(const int*, const int*, int);\nvoid load("
    )
    assert faults_in(nested) == []
    reached = nested.replace(
        "push(words, in[i]);", "push(words, in[i]); const int* p = in + 1; peek_twice(key, p, n);"
    )
    assert [fault.rule for fault in faults_in(reached)] == ["bundle"]


def test_a_top_of_ones_own_may_have_several_bundles_each_with_its_options(tmp_path):
    own_bundle = IN_PORT.replace("gmem", "gmem1") + " latency=8"
    (tmp_path / "top.cpp").write_text(
        SOUND.replace(IN_PORT, own_bundle).replace("key[i]", "key[i] + in[i]")
    )
    assert check(tmp_path / "top.cpp", ["top"], [], is_ours=False) == []


def test_a_fault_names_its_line(faults_in):
    (fault,) = faults_in(SOUND.replace("style=flp", "style=x"))
    line = SOUND[: SOUND.index("style=flp")].count("\n") + 1
    assert fault.where.endswith(f"top.cpp:{line}")


def test_case_and_spacing_are_free():
    expected = ("DEPENDENCE", {"variable": "a", "type": "inter", "dependent": "false"})
    assert read_pragma("#pragma HLS dependence variable = a  INTER false") == expected
