"""A kernel as libclang sees it, with each pragma in its place as a statement."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from clang.cindex import Cursor
from clang.cindex import CursorKind as Kind

FUNCTIONS = (Kind.FUNCTION_DECL, Kind.CXX_METHOD, Kind.CONSTRUCTOR, Kind.CONVERSION_FUNCTION)
LOOPS = (Kind.FOR_STMT, Kind.WHILE_STMT, Kind.DO_STMT, Kind.CXX_FOR_RANGE_STMT)


@dataclass(frozen=True)
class Fault:
    where: str
    rule: str
    problem: str

    def __str__(self) -> str:
        return f"{self.where}: {self.problem} [{self.rule}]"


@dataclass(frozen=True)
class Pragma:
    name: str
    options: Mapping[str, str]


@dataclass
class Unit:
    """Lines are those of the preprocessed text. `origins` leaves out the system's headers."""

    origins: Mapping[int, str]
    pragmas: Mapping[int, Pragma]
    declarations: list["Node"] = field(default_factory=list)
    definitions: dict[int, list["Node"]] = field(default_factory=dict)

    def definition(self, cursor: Cursor) -> "Node":
        """One node for each function, so that its tree is read once."""
        known = self.definitions.setdefault(cursor.hash, [])
        if not any(node.cursor == cursor for node in known):
            known.append(Node(cursor, self))
        return next(node for node in known if node.cursor == cursor)


@dataclass(eq=False)
class Node:
    cursor: Cursor
    unit: Unit

    @cached_property
    def kind(self) -> Kind:
        return self.cursor.kind

    @property
    def name(self) -> str:
        return str(self.cursor.spelling)

    @property
    def where(self) -> str:
        return self.unit.origins.get(self.cursor.location.line, "")

    @cached_property
    def words(self) -> list[str]:
        return [token.spelling for token in self.cursor.get_tokens()]

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @cached_property
    def children(self) -> list["Node"]:
        return [Node(child, self.unit) for child in self.cursor.get_children()]

    def walk(self) -> Iterator["Node"]:
        pending = [self]
        while pending:
            yield (node := pending.pop())
            if node.kind != Kind.STATIC_ASSERT:
                pending += reversed(node.children)

    @property
    def pragma(self) -> Pragma | None:
        node = self.children[0] if self.kind == Kind.DECL_STMT else self
        is_marker = node.kind == Kind.STATIC_ASSERT
        return self.unit.pragmas.get(node.cursor.location.line) if is_marker else None

    def directives(self, name: str) -> list[Mapping[str, str]]:
        """The options of a block's own pragmas of this name."""
        pragmas = (statement.pragma for statement in self.children)
        return [pragma.options for pragma in pragmas if pragma and pragma.name == name]

    @property
    def body(self) -> "Node":
        """Of a function or a loop."""
        return self.children[0 if self.kind == Kind.DO_STMT else -1]

    @property
    def parameters(self) -> list["Node"]:
        return [child for child in self.children if child.kind == Kind.PARM_DECL]

    @property
    def bare(self) -> "Node":
        """Without parentheses, implicit conversions and copies."""
        wraps = self.kind in (Kind.UNEXPOSED_EXPR, Kind.PAREN_EXPR) or (
            self.kind == Kind.CALL_EXPR
            and self.cursor.referenced is not None
            and self.cursor.referenced.is_copy_constructor()
        )
        return self.children[-1].bare if wraps and self.children else self

    def refers_to(self, variable: "Node") -> bool:
        """Whether this expression is the variable, or an element of it."""
        node = self.bare
        if node.kind == Kind.ARRAY_SUBSCRIPT_EXPR:
            return node.children[0].refers_to(variable)
        named = node.cursor.referenced if node.kind == Kind.DECL_REF_EXPR else None
        return named is not None and bool(named == variable.cursor)

    @cached_property
    def calls(self) -> list["Node"]:
        return [node for node in self.walk() if node.kind == Kind.CALL_EXPR]

    @cached_property
    def arguments(self) -> list["Node"]:
        return [Node(argument, self.unit) for argument in self.cursor.get_arguments()]

    @cached_property
    def callee(self) -> "Node | None":
        """With its templates instantiated. None if it is the system's, or has no body."""
        referenced = self.cursor.referenced
        cursor = referenced.get_definition() if referenced is not None else None
        if cursor is None or cursor.kind not in FUNCTIONS:
            return None
        node = self.unit.definition(cursor)
        has_body = node.where and node.children and node.body.kind == Kind.COMPOUND_STMT
        return node if has_body else None


def functions(unit: Unit) -> list[Node]:
    """Every function that is no template, and all that those call."""
    pending, found = list(unit.declarations), {}
    while pending:
        node = pending.pop()
        if node.kind in (Kind.NAMESPACE, Kind.UNEXPOSED_DECL, Kind.LINKAGE_SPEC):
            pending += node.children
        elif node.kind in FUNCTIONS and node.cursor.is_definition():
            node = unit.definition(node.cursor)
            if id(node) not in found:
                found[id(node)] = node
                pending += [call.callee for call in node.calls if call.callee]
    return list(found.values())


def blocks_with(directive: str, function: Node) -> Iterator[Node]:
    for node in function.walk():
        if node.kind == Kind.COMPOUND_STMT and node.directives(directive):
            yield node
