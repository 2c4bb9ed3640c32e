"""No class holds a pointer or a reference.

A member function reaches it through `this`, and Vitis HLS has refused that as a pointer to a
pointer (error 214-134).
"""

from collections.abc import Iterator
from itertools import takewhile

from pqaccel_dev.vitis.pragmas.syntax import (
    Fault,
    Node,
    declared_name,
    statements,
    walk,
    without_template_arguments,
)

_NOT_DATA = {"(", "static", "typedef", "using"}


def _class_bodies(unit: Node) -> Iterator[Node]:
    for scope in walk([unit]):
        for statement in statements(scope):
            nodes = without_template_arguments(statement)
            head = list(takewhile(lambda text: text != "{", (node.text for node in nodes)))
            if {"class", "struct"} & set(head) and "(" not in head and len(head) < len(nodes):
                yield nodes[len(head)]


def member_faults(unit: Node) -> Iterator[Fault]:
    for body in _class_bodies(unit):
        for member in map(without_template_arguments, statements(body)):
            words = set(takewhile(lambda text: text != "=", (node.text for node in member)))
            if words & {"&", "*"} and not words & _NOT_DATA:
                problem = (
                    f"`{declared_name(member)}` is a reference or a pointer; pass it as an argument"
                )
                yield Fault(member[-1].where, "member", problem)
