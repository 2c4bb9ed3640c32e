"""Gives Bambu's state machines an encoding that suits pipelines. Their outputs do not change.

Bambu has a state for each way in which a pipeline can be part full, about d² for a depth of d, and
decodes every enable from its number. That is thousands of LUTs, and slow in Yosys. Here a flip-flop
says whether the machine is in a *set* of states: first the sets in which each output is high, then
the sets that lead to those, and so on. For a pipeline, these come out as a valid bit for each step.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Set

CONTROLLER = re.compile(r"^module controller_.*?^endmodule", re.MULTILINE | re.DOTALL)
TOKEN = re.compile(r"\w+ = [\w']+;|(?:if|casez?) ?\(.*\)|[\w'?]+ ?:|\S+")
NEXT = "_next_state"

Guard = tuple[str, ...]  # conditions on the inputs, which all hold
Branch = tuple[Guard, dict[str, str]]  # and what is set there


def _pattern(subject: str, label: str) -> str:
    size, bits = label.rstrip(" :").split("'b")
    mask = re.sub("[01]", "1", bits).replace("?", "0")
    return f"(({subject} & {size}'b{mask}) == {size}'b{bits.replace('?', '0')})"


def _arms(first: str, tokens: deque[str]) -> Iterator[str]:
    """The condition of each arm of a choice, just before its statement. The last may be empty."""
    subject = first[first.index("(") :]
    if first.startswith("if"):
        yield subject
        if tokens[0] == "else":
            tokens.popleft()
            yield ""
    else:
        while (label := tokens.popleft()) != "endcase":
            yield "" if label.startswith("default") else _pattern(subject, label)


def _statement(tokens: deque[str]) -> list[Branch]:
    """Takes one statement, and gives every way through it."""
    first = tokens.popleft()
    ways: list[Branch] = [((), {})]
    if first == "begin":
        while tokens[0] != "end":
            later = _statement(tokens)
            if len(later) == 1:
                for _, values in ways:
                    values.update(later[0][1])
            else:
                ways = [(a + b, x | y) for a, x in ways for b, y in later]
        tokens.popleft()
    elif first.endswith(";"):
        name, value = first[:-1].split(" = ")
        ways[0][1][name] = value
    else:
        missed = ways.pop()[0]
        for condition in _arms(first, tokens):
            guard = (*missed, condition) if condition else missed
            ways += [(guard + inner, values) for inner, values in _statement(tokens)]
            missed = (*missed, f"!{condition}") if condition else ()
        ways += [(missed, {})] if missed else []
    return ways


def _machine(module: str) -> dict[str, list[Branch]]:
    tokens = deque(TOKEN.findall(module.partition("case (_present_state)")[2]))
    states = {}
    while not (label := tokens.popleft()).startswith("default"):
        states[label.rstrip(" :")] = _statement(tokens)
    return states


def _recoded(module: str) -> str:
    machine = _machine(module)
    initial = re.findall(r"_present_state <= (\w+);", module)[0]
    flops: dict[frozenset[str], str] = {}
    waiting: list[frozenset[str]] = []

    def signal(guarded: Mapping[Guard, Set[str]]) -> str:
        terms = []
        for guard, states in sorted(guarded.items()):
            if (members := frozenset(states)) not in flops:
                flops[members] = f"in_set_{len(flops)}"
                waiting.append(members)
            terms.append(" && ".join([flops[members], *guard]))
        return " || ".join(terms) or "1'b0"

    def note(guarded: dict[Guard, set[str]], state: str, guards: list[Guard]) -> None:
        for guard in [()] if len(guards) == len(machine[state]) else guards:
            guarded.setdefault(guard, set()).add(state)

    high: dict[str, dict[Guard, set[str]]] = defaultdict(dict)
    for state, ways in machine.items():
        for name in {name for _, values in ways for name in values}:
            note(high[name], state, [guard for guard, x in ways if x.get(name) == "1'b1"])
    outputs = re.findall(r"^ *output (\w+);", module, re.MULTILINE)
    lines = [f"  assign {name} = {signal(high[name])};" for name in outputs]
    while waiting and len(flops) < len(machine):
        members = waiting.pop()
        before: dict[Guard, set[str]] = {}
        for state, ways in machine.items():
            note(before, state, [guard for guard, x in ways if x[NEXT] in members])
        update = f"reset ? {signal(before)} : {int(initial in members)}"
        lines.append(f"  always @(posedge clock) {flops[members]} <= {update};")
    if waiting:  # no deep pipeline, so Bambu's encoding serves
        return module
    declarations = [f"  reg {name} = {int(initial in members)};" for members, name in flops.items()]
    return "\n".join([module.partition("  parameter")[0], *declarations, *lines, "endmodule"])


def with_valid_bits(verilog: str) -> str:
    return CONTROLLER.sub(lambda module: _recoded(module[0]), verilog)
