"""Every loop says how it runs, so that none is left to a default or is free in simulation."""

from collections.abc import Iterator

from clang.cindex import CursorKind as Kind

from pqaccel_dev.vitis.pragmas.syntax import LOOPS, Fault, Node


class _Loops:
    def __init__(self) -> None:
        self.faults: list[Fault] = []
        self._functions: dict[Node, bool] = {}

    def runs_a_loop(self, node: Node, is_labelled: bool = False) -> bool:
        """Checks the code outside pipelines. Within one, Vitis unrolls every loop."""
        if node.kind == Kind.STATIC_ASSERT or _is_constant(node):
            return False
        if node.kind in LOOPS and not node.body.directives("UNROLL"):
            if not is_labelled:
                self.faults.append(Fault(node.where, "loop", "it has neither a label nor UNROLL"))
            pipelines = node.body.directives("PIPELINE")
            if not pipelines or "off" in pipelines[0]:
                is_outer = self.runs_a_loop(node.body)
                if is_labelled and not is_outer and not pipelines:
                    self.faults.append(
                        Fault(node.where, "loop", "it is innermost, with no PIPELINE")
                    )
            return True
        inner = [self.runs_a_loop(x, node.kind == Kind.LABEL_STMT) for x in node.children]
        if node.kind == Kind.CALL_EXPR and (callee := node.callee):
            if callee not in self._functions:
                self._functions[callee] = False
                self._functions[callee] = not _is_constant(callee) and self.runs_a_loop(callee.body)
            inner.append(self._functions[callee])
        return any(inner)


def _is_constant(node: Node) -> bool:
    declares = node.kind in (Kind.VAR_DECL, Kind.FUNCTION_DECL, Kind.CXX_METHOD)
    return declares and "constexpr" in node.words[:2]


def loop_faults(top: Node) -> Iterator[Fault]:
    loops = _Loops()
    loops.runs_a_loop(top.body)
    yield from loops.faults
