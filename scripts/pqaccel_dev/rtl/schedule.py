"""Each innermost loop's II and depth, read from the state machine that Bambu made."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from pathlib import Path
from typing import NamedTuple

BLOCK = re.compile(r"bloc: (\d+)\s+(?:hpl\s+)?loop_id: (\d+)(.*?)(?=bloc: |^@|\Z)", re.S | re.M)
TEST = re.compile(r'gimple_cond\s[^@]*@\d+\s[^"]*?bb_index: (\d+)[^"]*?srcp: "([^"]+)":(\d+):')
STATE = re.compile(r"^(\d+)\[.*\| BB(\d+) ", re.MULTILINE)
EDGE = re.compile(r"^(\d+)->(\d+)", re.MULTILINE)
HEADER_LINES = 4  # the most from a PQ_LOOP to its loop's test


class Pipelining(NamedTuple):
    interval: int
    depth: int


def _name_at(file: str, line: int, roots: Sequence[Path]) -> str | None:
    """Clang gives a path from wherever it parts from the working folder."""
    path = next((root / file for root in roots if (root / file).is_file()), None)
    above = path.read_text().splitlines()[max(line - HEADER_LINES, 0) : line] if path else []
    names = re.findall(r"PQ_LOOP\((\w+)\)", "\n".join(above))
    return names[-1] if names else None


def _steps(
    edges: Mapping[int, Set[int]], start: Iterable[int], within: Set[int], goal: Set[int]
) -> int:
    """The fewest states passed on the way to the goal; 0 if there is no way."""
    front, seen, steps = set(start), set(start), 0
    while front:
        steps += 1
        front = {after for state in front for after in edges.get(state, ())}
        if front & goal:
            return steps
        front = (front & within) - seen
        seen |= front
    return 0


def functions_in(code: str) -> dict[str, str]:
    """Each function's blocks and statements, by its symbol. Each numbers its blocks afresh."""
    parts = re.split(r"^@(\d+)\s", code, flags=re.MULTILINE)
    nodes = dict(zip(parts[1::2], parts[2::2], strict=True))
    found = {}
    for node in nodes.values():
        if node.split()[0] == "function_decl":
            fields = dict(re.findall(r"(\w+): @(\d+)", node))
            if body := nodes.get(fields.get("body", "")):
                symbol = nodes[fields.get("mngl", fields["name"])].split('"')[1]
                statements = (f"@{x} {nodes[x]}" for x in re.findall(r"stmt: @(\d+)", body))
                found[symbol] = body + "".join(statements)
    return found


def stage_loops(folder: Path, roots: Sequence[Path]) -> dict[str, Pipelining]:
    """From where Bambu ran. A function that is not inlined has a state machine of its own."""
    functions = functions_in((folder / "panda-temp/stage.cpp.bambuir").read_text())
    found: dict[str, Pipelining] = {}
    for machine in sorted(folder.glob("HLS_output/dot/*/fsm.dot")):
        code = functions.get(machine.parent.name, "")
        for name, loop in loops_of(code, machine.read_text(), roots).items():
            found[name] = max(found.get(name, loop), loop)
    return found


def loops_of(code: str, machine: str, roots: Sequence[Path]) -> dict[str, Pipelining]:
    """By PQ_LOOP name, from Bambu's intermediate code and its fsm.dot.

    A loop with a branch gets its shortest path, and one that is inlined twice its slower copy. The
    depth includes the states on the way to the next loop, but for the one that the clock counts.
    """
    blocks = {int(block): (int(loop), rest) for block, loop, rest in BLOCK.findall(code)}
    # Loops are numbered from the outside in.
    reached = {
        block: {blocks[int(after)][0] for after in re.findall(r"succ: (\d+)", rest)}
        for block, (_, rest) in blocks.items()
    }
    moves = {(loop, after) for block, (loop, _) in blocks.items() for after in reached[block]}
    # A loop may also lead straight into the next, but only an outer one is returned to.
    outer = {a for a, b in moves if b > a} & {b for a, b in moves if a > b}
    names: dict[int, str] = {}
    for block, file, line in TEST.findall(code):
        loop = blocks[int(block)][0]
        if loop and loop not in outer and reached[int(block)] != {loop}:
            name = _name_at(file, int(line), roots)
            names[loop] = name or names.get(loop, f"{Path(file).name}:{line}")

    edges: dict[int, set[int]] = {}
    for before, after in EDGE.findall(machine):
        edges.setdefault(int(before), set()).add(int(after))
    states = {int(state): int(block) for state, block in STATE.findall(machine)}
    added = {state for state, block in states.items() if block not in blocks}
    looping = {state for state in states.keys() - added if blocks[states[state]][0] in names}
    between = states.keys() - looping - added
    found: dict[str, Pipelining] = {}
    for loop, name in names.items():
        own = {state for state in states.keys() - added if blocks[states[state]][0] == loop}
        rounds = [_steps(edges, [state], own | added, {state}) for state in own]
        if interval := min(filter(None, rounds), default=0):
            entries = {x for state in edges.keys() - own - added for x in edges[state]} & own
            entries = entries or {x for state in added for x in edges.get(state, ())} & own
            depth = _steps(edges, entries, own, edges.keys() - own)
            exits = {x for state in own for x in edges.get(state, ())} - own
            way = _steps(edges, exits, between, looping) if exits <= between else 0
            reached_here = Pipelining(interval, max(depth, interval) + max(way - 1, 0))
            found[name] = max(found.get(name, reached_here), reached_here)
    return found
