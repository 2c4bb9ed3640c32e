"""What the open flow does to Bambu's Verilog. None of this needs Bambu, Verilator or Yosys."""

import random
import re

import pytest

from pqaccel_dev.rtl.controller import with_valid_bits
from pqaccel_dev.rtl.rams import Ram, attached, ports_of, rams_in

DEPTH = 12
OUTPUTS = ["done_port", *(f"enable_{step}" for step in range(DEPTH))]


def step(state, start, more):
    """A loop's machine. A state is the steps of the pipeline that are full, and () is idle."""
    outputs = {f"enable_{at}" for at in state} | ({"done_port"} if state == (DEPTH - 1,) else set())
    issues = more if 0 in state else start and not state
    return outputs, (*([0] if issues else []), *(at + 1 for at in state if at + 1 < DEPTH))


def bambu_text(choice):
    states = [(), *(tuple(range(a, b + 1)) for a in range(DEPTH) for b in range(a, DEPTH))]
    text = "module controller_stage();\n" + "".join(f"  output {name};\n" for name in OUTPUTS)
    text += (
        "  parameter S_0 = 0;\nif (reset == 1'b0) _present_state <= S_0;\ncase (_present_state)\n"
    )
    for number, state in enumerate(states):
        yes, no = (
            f"begin\n_next_state = S_{states.index(step(state, x, x)[1])};\nend\n" for x in (1, 0)
        )
        high = "".join(f"{name} = 1'b1;\n" for name in sorted(step(state, 0, 0)[0]))
        pin = "more" if state else "start_port"
        text += (
            f"S_{number} :\nbegin\n{high}{choice.format(pin, yes, no) if yes != no else no}end\n"
        )
    return text + "default :\nbegin\nend\nendcase\nendmodule"


def as_python(expression):
    expression = re.sub(r"\d+'b([01]+)", r"0b\1", expression)
    return expression.replace("&&", "and").replace("||", "or").replace("!", "not ")


def differences(verilog):
    """The cycles of a random run in which the outputs are not the machine's."""
    values = {name: int(x) for name, x in re.findall(r"reg (\w+) = (\d);", verilog)}
    wires = {x: as_python(y) for x, y in re.findall(r"assign (\w+) = (.*);", verilog)}
    flops = {x: as_python(y) for x, y in re.findall(r"(\w+) <= reset \? (.*) : \d;", verilog)}
    generator, state, wrong = random.Random(1), (), 0
    for _ in range(600):
        values |= {"start_port": generator.random() < 0.5, "more": generator.random() < 0.9}
        outputs, state = step(state, values["start_port"], values["more"])
        wrong += outputs != {name for name, x in wires.items() if eval(x, {}, values)}
        values = {name: eval(x, {}, values) for name, x in flops.items()}
    return wrong


@pytest.mark.parametrize(
    "choice", ["if ({} == 1'b1)\n{}else\n{}", "casez ({})\n2'b?1 :\n{}default:\n{}endcase\n"]
)
def test_a_pipelines_states_become_a_few_bits_that_give_the_same_outputs(choice):
    recoded = with_valid_bits(bambu_text(choice))
    assert DEPTH <= recoded.count("reg in_set") <= 3 * DEPTH
    assert differences(recoded) == 0
    assert differences(recoded.replace("start_port", "more")) > 0


def test_a_machine_that_would_not_shrink_is_left_alone():
    text = (
        "module controller_stage();\n  output a;\n  parameter S_0 = 0;\n_present_state <= S_0;\n"
        "case (_present_state)\nS_0 :\nbegin\na = 1'b1;\n_next_state = S_1;\nend\n"
        "S_1 :\nbegin\n_next_state = S_0;\nend\ndefault :\nendcase\nendmodule"
    )
    assert with_valid_bits(text) == text


def test_rams_are_found_by_their_read_ports_and_empty_halves_are_not():
    llvm = "".join(
        f"@_ZN8RamPortsILj{bits}ELj512E3OwnLj0EE{member} = global ptr null\n"
        for bits in (28, 0)
        for member in ("5readsE", "6writesE")
    )
    (ram,) = rams_in(llvm)
    assert (ram.bits, ram.depth) == (28, 512)
    assert all(f"@{symbol} = " in llvm for symbol in ports_of([ram]).values())


def test_a_rams_ports_become_wires_to_it():
    top = (
        "module stage(clock,\n  m0_r_q0,\n  a0_0_q0,\n  m0_w_we0);\n  input [63:0] m0_r_q0;\n"
        "  input [63:0] a0_0_q0;\n  output m0_w_we0;\nendmodule\n"
    )
    joined = attached(top, [Ram("", 28, 512), Ram("", 8, 8)])
    assert re.findall(r"\w+", joined.partition(");")[0])[2:] == ["clock", "a0_0_q0"]
    assert re.findall(r"(input|output|wire) .*?(\w+);", joined) == [
        ("wire", "m0_r_q0"),
        ("input", "a0_0_q0"),
        ("wire", "m0_w_we0"),
    ]
    assert re.findall(r"ram #\(.*?\)", joined) == ["ram #(28, 512)"]
