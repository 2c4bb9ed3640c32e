"""A core's stages: the functions from clang's reading of it, the arguments from its simulation."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pqaccel_dev.cycles.designs import Design
from pqaccel_dev.cycles.launch import Launch
from pqaccel_dev.platforms import ROOT
from pqaccel_dev.rtl.bambu import Compiler, Function
from pqaccel_dev.rtl.source import TOP, source_of
from pqaccel_dev.rtl.tools import FlowError, run

MEMORY_PORT = ("read_memory", "split_words", "gather_words", "write_memory")
MARK = "pq_stage_follows"
DEFINITION = re.compile(r"^define [^@]*@([\w.$]+)\((.*?)^}", re.MULTILINE | re.DOTALL)
CALL = re.compile(r"\bcall [^@\n]*@([\w.$]+)\((.*)\)")


@dataclass(frozen=True)
class Call:
    symbol: str
    constants: Sequence[int | None]  # for each argument


@dataclass(frozen=True)
class Leaf:
    """A stage that has no stages of its own."""

    index: int  # in a Launch
    function: Function
    constants: Sequence[int | None]

    def runs(self, launch: Launch) -> list[list[tuple[int, int]]]:
        """For each run and argument: its FIFO and first position, or -1 and its value."""
        stage = launch.stages[self.index]
        texts = stage["call"].rpartition("(")[2].rstrip(") ").split(",")
        given = [
            x.strip() for x, known in zip(texts, self.constants, strict=False) if known is None
        ]
        variables = list(dict.fromkeys(given))
        refusal = FlowError(f"give {stage['call']} only variables and constants, each of its type")
        runs = []
        for captured in stage["runs"]:
            if len(captured) != len(variables) or len(given) != self.constants.count(None):
                raise refusal
            names = iter(given)
            arguments = []
            for size, known in zip(self.function.sizes, self.constants, strict=True):
                fifo, value = (
                    captured[variables.index(next(names))] if known is None else (-1, known)
                )
                if (fifo >= 0) != (size > 0):
                    raise refusal
                arguments.append((fifo, value % 256 ** (min(-size, 4) if size < 0 else 4)))
            runs.append(arguments)
        return runs


def _constant(argument: str) -> int | None:
    word = argument.split()[-1]
    return int(word) if re.fullmatch(r"-?\d+", word) else {"true": 1, "false": 0}.get(word)


def stages_called(bodies: Mapping[str, str], symbol: str, seen: set[str]) -> Iterator[Call]:
    """The PQ_STAGE calls of a function in LLVM, and of the plain functions that it calls."""
    marked = False
    for callee, arguments in CALL.findall(bodies.get(symbol, "")):
        if marked:
            yield Call(callee, [_constant(x) for x in arguments.split(", ") if x])
        elif callee not in seen:
            seen.add(callee)
            yield from stages_called(bodies, callee, seen)
        marked = callee == MARK


def _calls(code: str, stages: Sequence[Mapping[str, Any]]) -> dict[int, Call]:
    bodies = dict(DEFINITION.findall(code))
    calls = {0: Call(TOP, [])}
    for parent in range(len(stages)):
        children = [i for i in range(1, len(stages)) if stages[i]["parent"] == parent]
        found = stages_called(bodies, calls[parent].symbol, set())
        for child in children:
            name = re.split(r"[<(]", stages[child]["call"])[0].rpartition("::")[2].strip()
            call = next((x for x in found if f"{len(name)}{name}" in x.symbol), None)
            if call is None:
                raise FlowError(f"clang shows no stage that is {stages[child]['call']}")
            calls[child] = call
    return calls


def leaves_of(compiler: Compiler, design: Design, launch: Launch) -> list[Leaf]:
    source = source_of(design)
    calls = _calls(compiler.llvm(source), launch.stages)
    parents = {stage["parent"] for stage in launch.stages}
    indices = [
        index
        for index, stage in enumerate(launch.stages)
        if index not in parents and (stage["parent"] != 0 or stage["name"] not in MEMORY_PORT)
    ]
    names = run(["c++filt", "-p", *(calls[index].symbol for index in indices)], ROOT).splitlines()
    functions = compiler.functions(source.replace('#include "kernels/io/top.hpp"', ""), names)
    return [Leaf(i, each, calls[i].constants) for i, each in zip(indices, functions, strict=True)]


def controllers(launch: Launch) -> list[Mapping[str, Any]]:
    """The stages that do work of their own around a region, which Bambu cannot take."""
    parents = sorted({stage["parent"] for stage in launch.stages} - {0})
    return [x for x in map(launch.stages.__getitem__, parents) if x["busy"] or x["uses_ram"]]


def group_of(launch: Launch, index: int) -> int:
    """The outermost stage that runs this one in rounds, or 0."""
    group = 0
    while parent := launch.stages[index]["parent"]:
        if len(launch.stages[index]["runs"]) > len(launch.stages[parent]["runs"]):
            group = parent
        index = parent
    return group


def rounds_of(launch: Launch, index: int) -> Sequence[int]:
    """For each run of a stage, how many regions its group had ended before."""
    group = group_of(launch, index)
    while (parent := launch.stages[index]["parent"]) != group:
        index = parent
    return [*launch.stages[index]["rounds"]]
