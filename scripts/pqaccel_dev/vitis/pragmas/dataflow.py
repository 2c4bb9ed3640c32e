"""Dataflow regions in the canonical form of AMD's UG1399: declarations, then plain calls."""

import re
from collections.abc import Iterator, Sequence

from pqaccel_dev.vitis.pragmas.syntax import (
    Call,
    Fault,
    Function,
    Node,
    blocks_with,
    calls,
    spell,
    statements,
    walk,
    without_template_arguments,
)

# These match a statement as spell() writes it, without template arguments.
_NAME = r"(?::: )?\w+(?: :: (?:template )?\w+)*"
_CALL = re.compile(rf"{_NAME} \(.*\)")
_PLAIN_ARGUMENT = re.compile(rf"{_NAME}(?: \[ \w+ \])*")
_LOCAL = r'\w+(?: \[[^]]*\])*(?: [({] "[^"]*" [)}])?'  # a stream may be given its name
_DECLARATION = re.compile(rf"(?:typename )?{_NAME}(?: \w+)*? ({_LOCAL}(?: , {_LOCAL})*)")
_COMPILE_TIME = ("constexpr", "static_assert", "typedef", "using")
_LOOP_HEADER = re.compile(rf"(?:{_NAME} )+(\w+) = 0u? ; \1 < {_NAME} ; (?:\+ \+ \1|\1 \+ \+)")


def _accesses(name: str, function: Function, defined: Sequence[Function], depth: int) -> set[str]:
    """Whether the function, or one that it calls, does `read` or `write` on this stream."""
    pattern = rf"\b{re.escape(name)}(?: \[[^]]*\])* \. (read|write)(?:_nb)? \("
    found = set(re.findall(pattern, spell(function.body.items)))
    for call in calls(function.body.items) if depth else ():
        found |= _call_accesses(name, call, defined, depth - 1)
    return found


def _call_accesses(name: str, call: Call, defined: Sequence[Function], depth: int = 8) -> set[str]:
    return {
        access
        for callee in defined
        if callee.name == call.name and len(callee.parameters) >= len(call.arguments)
        for parameter, argument in zip(callee.parameter_names, call.arguments, strict=False)
        if spell(argument) == name or [node.text for node in argument] == [name, "["]
        for access in _accesses(parameter, callee, defined, depth)
    }


def _channel_problems(
    name: str, declaration: str, stages: Sequence[Call], defined: Sequence[Function]
) -> Iterator[str]:
    users: dict[str, list[set[str]]] = {}
    for stage in stages:
        for text in {spell(nodes) for nodes in stage.arguments if nodes[0].text == name}:
            users.setdefault(text, []).append(_call_accesses(text, stage, defined))
    for text, accesses in users.items():
        is_scalar = not re.search(rf"stream|\b{name} \[", declaration, re.IGNORECASE)
        if is_scalar and not any(accesses):
            continue  # a scalar may fan out
        if len(accesses) != 2:
            yield f"`{text}` joins {len(accesses)} stages, not one writer and one reader"
        elif "read" in accesses[0] or "write" in accesses[1]:
            yield f"`{text}` must be written by its first stage and read by its second"


def _stage_problems(stage: Call, defined: Sequence[Function]) -> Iterator[str]:
    callees = [function for function in defined if function.name == stage.name]
    if not any("void" in spell(function.head).split() for function in callees):
        yield f"stage `{stage.name}` is not a void function"
    for argument in stage.arguments:
        if not _PLAIN_ARGUMENT.fullmatch(spell(argument)):
            yield f"`{spell(argument)}` is an expression; compute it inside the stage"


def _region_faults(region: Node, defined: Sequence[Function]) -> Iterator[Fault]:
    stages: list[Call] = []
    channels: dict[str, tuple[str, str]] = {}
    for statement in statements(region):
        where, text = statement[0].where, spell(without_template_arguments(statement))
        words = text.split()
        if statement[0].is_pragma or any(word in _COMPILE_TIME for word in words[:2]):
            continue
        is_control = words[0] in ("if", "for", "while", "do", "switch", "return", "static")
        if not is_control and _CALL.fullmatch(text):
            stages.append(next(calls(statement)))
            yield from (Fault(where, "dataflow", p) for p in _stage_problems(stages[-1], defined))
        elif not is_control and (declaration := _DECLARATION.fullmatch(text)):
            channels |= {part.split()[0]: (where, text) for part in declaration[1].split(" , ")}
        else:
            problem = f"`{text[:60]}` is neither a call nor an uninitialised local"
            yield Fault(where, "dataflow", problem)
    for name, (where, text) in channels.items():
        for problem in _channel_problems(name, text, stages, defined):
            yield Fault(where, "dataflow", problem)


def dataflow_faults(defined: Sequence[Function]) -> Iterator[Fault]:
    for function in defined:
        for region in blocks_with("DATAFLOW", function.body):
            yield from _region_faults(region, defined)
            if region is not function.body:
                siblings = next(n.items for n in walk([function.body]) if region in n.items)
                header = siblings[siblings.index(region) - 1]
                if not _LOOP_HEADER.fullmatch(spell(header.items)):
                    problem = "a dataflow loop counts from 0 by 1 to a constant or an argument"
                    yield Fault(header.where, "dataflow", problem)
