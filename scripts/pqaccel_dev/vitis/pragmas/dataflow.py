"""Dataflow regions in the canonical form of AMD's UG1399: declarations, then plain calls."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from clang.cindex import CursorKind as Kind
from clang.cindex import TypeKind

from pqaccel_dev.vitis.pragmas.syntax import LOOPS, Fault, Node, blocks_with

_PLAIN = (Kind.DECL_REF_EXPR, Kind.INTEGER_LITERAL, Kind.CXX_BOOL_LITERAL_EXPR)
_LOOP_HEADER = re.compile(r"for \( [\w: ]+ (\w+) = 0u? ; \1 < [\w: ]+ ; (\+\+ \1|\1 \+\+) \)")


def _is_plain(argument: Node) -> bool:
    node = argument.bare
    if node.kind == Kind.ARRAY_SUBSCRIPT_EXPR:
        return all(map(_is_plain, node.children))
    return node.kind in _PLAIN


def _is_channel(variable: Node) -> bool:
    """Anything but a scalar, which may fan out."""
    kind = variable.cursor.type.get_canonical().kind
    return kind in (TypeKind.RECORD, TypeKind.CONSTANTARRAY)


def _is_uninitialised(variable: Node) -> bool:
    """A stream may be given its name."""
    if not _is_channel(variable):
        return not any(child.kind.is_expression() for child in variable.children)
    arguments = [argument for call in variable.calls for argument in call.arguments]
    reads = any(x.kind == Kind.DECL_REF_EXPR for argument in arguments for x in argument.walk())
    return not reads and "=" not in variable.words


@cache
def _accesses(function: Node, position: int) -> frozenset[str]:
    """Whether the function, or one that it calls, does `read` or `write` on this parameter."""
    stream = function.parameters[position]
    found: set[str] = set()
    for call in function.calls:
        if call.name in ("read", "write") and any(
            x.refers_to(stream) for x in call.children[0].bare.children
        ):
            found.add(call.name)
        elif call.callee and call.callee is not function:
            for index, argument in enumerate(call.arguments[-len(call.callee.parameters) :]):
                found |= _accesses(call.callee, index) if argument.refers_to(stream) else set()
    return frozenset(found)


def _channel_problems(channel: Node, stages: Sequence[Node]) -> Iterator[str]:
    users: dict[str, list[frozenset[str]]] = {}
    for stage in stages:
        for index, argument in enumerate(stage.arguments):
            if stage.callee and argument.refers_to(channel):
                users.setdefault("".join(argument.words), []).append(_accesses(stage.callee, index))
    for text, accesses in users.items():
        if len(accesses) != 2:
            yield f"`{text}` joins {len(accesses)} stages, not one writer and one reader"
        elif "read" in accesses[0] or "write" in accesses[1]:
            yield f"`{text}` must be written by its first stage and read by its second"


def _stage_problems(stage: Node) -> Iterator[str]:
    if stage.cursor.type.kind != TypeKind.VOID:
        yield f"stage `{stage.name}` is not a void function"
    for argument in stage.arguments:
        if not _is_plain(argument):
            yield f"`{argument.text}` is an expression; compute it inside the stage"


def _region_faults(region: Node) -> Iterator[Fault]:
    stages: list[Node] = []
    channels: list[Node] = []
    for statement in region.children:
        if statement.kind == Kind.NULL_STMT or statement.pragma:
            continue
        if statement.bare.kind == Kind.CALL_EXPR:
            stages.append(statement.bare)
            yield from (Fault(statement.where, "dataflow", p) for p in _stage_problems(stages[-1]))
            continue
        variables = [child for child in statement.children if child.kind == Kind.VAR_DECL]
        declares = statement.kind == Kind.DECL_STMT
        if declares and "constexpr" in statement.words[:2]:
            continue
        if declares and statement.words[0] != "static" and all(map(_is_uninitialised, variables)):
            channels += filter(_is_channel, variables)
        else:
            problem = f"`{statement.text[:60]}` is neither a call nor an uninitialised local"
            yield Fault(statement.where, "dataflow", problem)
    for channel in channels:
        yield from (Fault(channel.where, "dataflow", p) for p in _channel_problems(channel, stages))


def dataflow_faults(function: Node) -> Iterator[Fault]:
    for region in blocks_with("DATAFLOW", function):
        yield from _region_faults(region)
        for loop in function.walk():
            if loop.kind in LOOPS and loop.body is region and not _LOOP_HEADER.match(loop.text):
                problem = "a dataflow loop counts from 0 by 1 to a constant or an argument"
                yield Fault(loop.where, "dataflow", problem)
