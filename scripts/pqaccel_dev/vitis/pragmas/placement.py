"""Where a pragma may stand, and what a class may hold. Templates are read as they are written."""

from collections.abc import Collection, Iterator

from clang.cindex import CursorKind as Kind
from clang.cindex import TypeKind

from pqaccel_dev.vitis.pragmas.syntax import FUNCTIONS, LOOPS, Fault, Node, Unit

_LOOP_DIRECTIVES = ("UNROLL", "LOOP_TRIPCOUNT", "LOOP_FLATTEN")
_INDIRECT = (TypeKind.POINTER, TypeKind.LVALUEREFERENCE, TypeKind.RVALUEREFERENCE)


def _need(name: str, around: list[Node], tops: Collection[str]) -> str | None:
    """`around` holds the nodes that enclose the pragma, the nearest last."""
    owners = [node for node in around if node.kind in (*FUNCTIONS, Kind.FUNCTION_TEMPLATE)]
    if not owners:
        return "a function"
    governed = around[-2]
    if name in _LOOP_DIRECTIVES and governed.kind not in LOOPS:
        return "the braces of the loop that it governs"
    if name in ("PIPELINE", "DATAFLOW") and governed.kind not in LOOPS and governed != owners[-1]:
        return "the body of the loop or function that it governs"
    return "the top function" if name == "INTERFACE" and owners[-1].name not in tops else None


def _faults(node: Node, around: list[Node], tops: Collection[str]) -> Iterator[Fault]:
    if pragma := node.pragma:
        if need := _need(pragma.name, around, tops):
            yield Fault(node.where, "placement", f"{pragma.name} belongs in {need}")
    elif node.kind == Kind.FIELD_DECL and node.cursor.type.get_canonical().kind in _INDIRECT:
        # A member function reaches it through `this`, and Vitis HLS has refused that as a pointer
        # to a pointer (error 214-134).
        problem = f"`{node.name}` is a reference or a pointer; pass it as an argument"
        yield Fault(node.where, "member", problem)
    elif not node.kind.is_expression():
        for child in node.children:
            yield from _faults(child, [*around, node], tops)


def placement_faults(unit: Unit, tops: Collection[str]) -> Iterator[Fault]:
    for declaration in unit.declarations:
        yield from _faults(declaration, [], tops)
