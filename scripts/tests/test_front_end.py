"""`make front-end`, on a stand-in. With FRONT_END and AP_HEADERS set, on AMD's own clang too."""

import os
from dataclasses import replace

import pytest
from program import BUILD

from pqaccel_dev.platforms.card import Card, load_card
from pqaccel_dev.vitis.front_end import forms, main

# It passes its source through, and then says what the test asks, if the top was marked.
STAND_IN = """#!/bin/sh
case "$*" in
  *" -E "*) echo 'extern "C" void sha3_v1(' > kernel.cpp ;;
  *-fstrict-dataflow*) grep -q 'sdx_kernel("sha3_v1", 0)' top.cpp && {verdict} ;;
  *) exit 9 ;;
esac
"""


@pytest.mark.parametrize(
    ("verdict", "status", "printed"),
    [
        ("true", 0, "1 passed, 0 failed"),
        ("echo 'warning: a slip' >&2", 1, "warning: a slip"),
        ("exit 3", 1, "ended with status 3"),
    ],
)
def test_any_word_or_failure_of_the_front_end_fails(tmp_path, capsys, verdict, status, printed):
    (tmp_path / "etc").mkdir()
    (tmp_path / "etc/autopilot_ssdm_op.h").touch()
    (tmp_path / "clang").write_text(STAND_IN.format(verdict=verdict))
    (tmp_path / "clang").chmod(0o755)
    assert main([f"--clang={tmp_path}/clang", f"--headers={tmp_path}", "--kernel=sha3"]) == status
    assert printed in capsys.readouterr().out


def test_it_takes_every_kernel_and_each_other_form_once():
    card = load_card()
    every = forms(card, [])
    assert {*card.kernels, "ml-kem-768-keygen-narrow", "tesla-sign-8-small"} <= every.keys()
    assert "ml-kem-1024-keygen" not in every
    assert forms(card, ["tesla-sign-8"])["tesla-sign-8"].lanes == 8


def test_it_says_what_it_needs(capsys):
    assert main([]) == 2
    assert "give FRONT_END=" in capsys.readouterr().err


@pytest.mark.skipif("FRONT_END" not in os.environ, reason="needs FRONT_END and AP_HEADERS")
@pytest.mark.parametrize(
    ("slip", "status"),
    [("", 0), ("#pragma HLS PIPLINE", 1), ("if (count) skip_beats(in, 1);", 1)],
)
def test_amds_front_end_catches_a_planted_fault(tmp_path, monkeypatch, slip, status):
    (tmp_path / "toy.cpp").write_text(
        '#include "kernels/hls/stream.hpp"\nusing namespace pqaccel::kernel;\n'
        "void toy(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {\n"
        f"#pragma HLS DATAFLOW\n{slip}\ncopy_beats(in, out, count);\n}}\n"
        '#define PQ_CORE toy\n#include "kernels/io/top.hpp"\n'
    )
    toy = replace(load_card().kernel("sha3"), source=tmp_path / "toy.cpp")
    monkeypatch.setattr(Card, "kernel", lambda card, name: toy)
    tools = [f"--clang={os.environ['FRONT_END']}", f"--headers={os.environ['AP_HEADERS']}"]
    assert main([*tools, f"--build={BUILD}", "--kernel=toy"]) == status
