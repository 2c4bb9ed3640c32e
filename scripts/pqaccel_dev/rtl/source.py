"""A design's source, and a hash of it that only a change to the code that it uses can alter."""

import re
import subprocess
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from pqaccel_dev.cycles.designs import Design
from pqaccel_dev.platforms import ROOT
from pqaccel_dev.rtl.tools import FlowError, digest

TOP = "pq_top"
TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|\w+|<<|<=|==|!=|->|\S')
LINE_MARK = re.compile(r'^# \d+ "(.*)".*$', re.MULTILINE)
NESTING = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


def source_of(design: Design) -> str:
    defines = dict(x.split("=", 1) for x in design.kernel.defines) | {"PQ_KERNEL": TOP}
    lines = "".join(f"#define {name} {value}\n" for name, value in defines.items())
    return lines + design.kernel.source.read_text()


def _declarations(tokens: Sequence[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Each one at namespace scope, and its head: the tokens outside brackets of any kind."""
    whole: list[str] = []
    head: list[str] = []
    depth = angles = 0
    for token, following in zip(tokens, [*tokens[1:], ""], strict=True):
        if (token == "}" and not whole) or (token == "{" and head[:1] == ["namespace"]):
            whole, head = [], []
            continue
        whole.append(token)
        if depth == 0 and token in "<>" and "=" not in head and "operator" not in head:
            angles = max(angles + (1 if token == "<" else -1), 0)
        elif depth == angles == 0:
            head.append(token)
        depth += NESTING.get(token, 0)
        ends_body = (
            token == "}" and angles == 0 and "=" not in head and following not in (";", ",", "{")
        )
        if depth == 0 and (token == ";" or ends_body):
            yield whole, head
            whole, head, angles = [], [], 0
    if whole:
        yield whole, []


def _name_in(head: Sequence[str]) -> str | None:
    """None if it may be used without being named, or declares several names."""
    text = " ".join(head).replace("__attribute__ (", "").replace(" final ", " ")
    if re.search(r"\boperator\b|\benum (?!class)|\busing namespace\b|#|, \w+ =", text):
        return None
    found = re.search(r"\b(?:class|struct|union) (\w+) [:{;]|(\w+) [(=\[{;]", text)
    return (found[1] or found[2]) if found else None


def used_code(text: str, root: str = TOP) -> list[str]:
    """The declarations that the root reaches by name, whatever their order and layout."""
    named: dict[str | None, list[list[str]]] = {}
    for whole, head in _declarations(TOKEN.findall(text)):
        named.setdefault(_name_in(head), []).append(whole)
    if root not in named:
        raise FlowError(f"the preprocessed source does not define {root}")
    used = []
    wanted = [root, None]
    while wanted:
        for whole in named.pop(wanted.pop(), []):
            used.append(" ".join(whole))
            wanted += [token for token in whole if token != "static_assert"]
    return sorted(used)


@cache
def _hash_of(source: str, build: Path) -> str:
    command = [
        "c++",
        "-E",
        "-w",
        "-std=c++14",
        "-D__BAMBU__",
        f"-I{ROOT}",
        f"-I{build}",
        "-xc++",
        "-",
    ]
    result = subprocess.run(
        command, cwd=ROOT, input=source, capture_output=True, text=True, check=False
    )
    if result.returncode != 0:
        raise FlowError(f"the preprocessor failed:\n{result.stderr}")
    parts = LINE_MARK.split(result.stdout)
    pairs = zip(parts[1::2], parts[2::2], strict=True)
    own = (text for file, text in pairs if {ROOT, build} & {*(ROOT / file).parents})
    return digest(used_code("".join(own)))


def source_hash(design: Design, build: Path) -> str:
    return _hash_of(source_of(design), build.resolve())


def workload_hash(design: Design) -> str:
    return digest((TOKEN.findall(design.batch), TOKEN.findall(design.items), design.count))
