"""Just enough C++ structure to place a pragma: brackets, functions, statements and calls."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|\d[\w.']*|'(?:\\.|[^'\\])*'|\w+|::|->|[<>=!]=|\S""")
_LINE_MARKER = re.compile(r'# (\d+) "(.*)"((?: \d)*)$')
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_NOT_FUNCTIONS = {"if", "for", "while", "switch", "catch", "sizeof", "decltype", "alignas"}


@dataclass(eq=False)
class Node:
    """A token, a whole pragma line, or an opening bracket with what it encloses."""

    text: str
    where: str
    items: list["Node"] = field(default_factory=list)

    @property
    def is_pragma(self) -> bool:
        return self.text.startswith("#")

    def is_directive(self, name: str) -> bool:
        return self.is_pragma and self.text.upper().split()[1:3] == ["HLS", name]


@dataclass(frozen=True)
class Fault:
    where: str
    rule: str
    problem: str

    def __str__(self) -> str:
        return f"{self.where}: {self.problem} [{self.rule}]"


@dataclass(eq=False)
class Function:
    name: str
    head: list[Node]  # what stands before the name
    parameters: list[list[Node]]
    body: Node

    @property
    def parameter_names(self) -> list[str]:
        return [declared_name(parameter) for parameter in self.parameters]


@dataclass(eq=False)
class Call:
    name: str
    arguments: list[list[Node]]
    where: str


def own_lines(preprocessed: str) -> Iterator[tuple[int, str, str]]:
    """The index, origin and text of each line that is not from a system header."""
    file, number, is_system = "", 0, False
    for index, line in enumerate(preprocessed.splitlines()):
        if marker := _LINE_MARKER.match(line):
            file, number, is_system = marker[2], int(marker[1]), "3" in marker[3]
            continue
        if not is_system:
            yield index, f"{file}:{number}", line.strip()
        number += 1


def parse(preprocessed: str) -> Node:
    stack = [Node("{", "")]
    for _, where, line in own_lines(preprocessed):
        for text in [line] if line.startswith("#") else _TOKEN.findall(line):
            if text == _CLOSERS[stack[-1].text] and len(stack) > 1:
                stack.pop()
                continue
            stack[-1].items.append(node := Node(text, where))
            if text in _CLOSERS:
                stack.append(node)
    return stack[0]


def walk(nodes: Sequence[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        yield from walk(node.items)


def spell(nodes: Sequence[Node]) -> str:
    return " ".join(
        f"{n.text} {spell(n.items)} {_CLOSERS[n.text]}" if n.text in _CLOSERS else n.text
        for n in nodes
    )


def without_template_arguments(nodes: Sequence[Node]) -> list[Node]:
    """A `<` that nothing closes is a comparison or a shift, and stays."""
    kept: list[Node] = []
    opened: list[int] = []
    for node in nodes:
        if node.text == ">" and opened:
            del kept[opened.pop() :]
            continue
        if node.text == "<":
            opened.append(len(kept))
        elif node.text in (";", "{", "?"):
            opened.clear()
        kept.append(node)
    return kept


def split_list(group: Node) -> list[list[Node]]:
    parts: list[list[Node]] = [[]]
    for node in without_template_arguments(group.items):
        if node.text == ",":
            parts.append([])
        else:
            parts[-1].append(node)
    return parts if group.items else []


def declared_name(declaration: Sequence[Node]) -> str:
    """`a` in `int a[4]`, `int (&a)[4]` and `int a = 1`."""
    name = ""
    for node in declaration:
        if node.text == "=":
            break
        if node.text == "(" and node.items and node.items[0].text in ("&", "*"):
            return declared_name(node.items)
        if node.text.isidentifier():
            name = node.text
    return name


def statements(block: Node) -> Iterator[list[Node]]:
    """Without their semicolons and labels; a pragma is a statement."""
    current: list[Node] = []
    for node, following in zip(block.items, [*block.items[1:], None], strict=False):
        if node.text == ":" and len(current) == 1:
            current = []
            continue
        if node.text != ";":
            current.append(node)
        ends_block = node.text == "{" and (not following or following.text not in (";", ",", "("))
        if current and (node.text == ";" or node.is_pragma or ends_block):
            yield current
            current = []


def functions(scope: Node) -> Iterator[Function]:
    """Those defined in a namespace or class, and in the ones within it."""
    for statement in statements(scope):
        nodes = without_template_arguments(statement)
        if nodes[-1].text != "{":
            continue
        for i, node in enumerate(nodes[1:], 1):
            name = nodes[i - 1].text
            if node.text == "(" and name not in _NOT_FUNCTIONS and not name.startswith("__attr"):
                yield Function(name, nodes[: i - 1], split_list(node), nodes[-1])
                break
        else:
            yield from functions(nodes[-1])


def calls(nodes: Sequence[Node]) -> Iterator[Call]:
    plain = without_template_arguments(nodes)
    for i, node in enumerate(plain):
        name = plain[i - 1].text if i else ""
        if node.text == "(" and name.isidentifier() and name not in _NOT_FUNCTIONS:
            yield Call(name, split_list(node), node.where)
        yield from calls(node.items)


def blocks_with(directive: str, body: Node) -> Iterator[Node]:
    for block in walk([body]):
        if any(node.is_directive(directive) for node in block.items):
            yield block
