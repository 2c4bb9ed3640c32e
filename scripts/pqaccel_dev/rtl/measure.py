"""Measures a design's core in RTL, and sets the timed C simulation beside it."""

import tempfile
from collections.abc import Callable, Mapping, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pqaccel_dev.cycles.designs import Design
from pqaccel_dev.cycles.launch import Launch, launch
from pqaccel_dev.cycles.results import SECRET_TRIAL_COUNT
from pqaccel_dev.rtl import area
from pqaccel_dev.rtl.bambu import MEMORY, Compiler, Verilog
from pqaccel_dev.rtl.graph import Leaf, controllers, leaves_of
from pqaccel_dev.rtl.records import Record
from pqaccel_dev.rtl.schedule import Pipelining
from pqaccel_dev.rtl.simulate import Trial, joiner, model_of, simulate
from pqaccel_dev.rtl.source import source_hash, workload_hash
from pqaccel_dev.rtl.tools import Cache, FlowError

# A controller that has no RAM, and works for less than this share of a launch, only reads a header.
NEGLIGIBLE_SHARE = 0.01


def checked(design: Design, trial: Callable[[int, int], Trial]) -> Trial:
    """Runs trial(count, secret) for the long batch and each secret. A fault leaves no figure."""
    short = min(design.count, SECRET_TRIAL_COUNT)
    secrets = range(3) if design.timing in ("fixed", "leaks") else ()
    trials = []
    for case in [*((short, secret) for secret in secrets), (design.count, 0)]:
        trials.append(trial(*case))
        if trials[-1].wrong:
            raise FlowError(f"the Verilog differs from the model in {', '.join(trials[-1].wrong)}")
    leaks = len({(each.cycles, each.timing) for each in trials[:-1]}) > 1
    if leaks != (design.timing == "leaks"):
        raise FlowError("its timing depends on a secret" if leaks else "its leak went unseen")
    return trials[-1]


def missed_loops(run: Launch, reached: Mapping[str, Pipelining]) -> list[str]:
    """Those whose II is over the source's, with the most cycles lost first."""
    lost = [
        ((reached[name].interval - loop["interval"]) * loop["iterations"], name)
        for stage in run.stages
        for loop in stage["loops"]
        if loop["interval"] and (name := f"{stage['name']}/{loop['name']}") in reached
    ]
    return [f"{x} II {reached[x].interval}" for n, x in sorted(lost, reverse=True) if n > 0]


def can_join(run: Launch, leaf: Leaf) -> bool:
    """An object that a stage is given must be a RAM that no other stage uses."""
    stage = run.stages[leaf.index]
    takes_registers = MEMORY in leaf.function.sizes and not stage["uses_ram"]
    return leaf.function.is_plain and not stage["shares_ram"] and not takes_registers


def computes(stage: Mapping[str, Any]) -> bool:
    """Whether a stage does more than move words, so that no allowance can stand for its area."""
    work = ("keccak_rounds", "narrow_products", "wide_products")
    return any(loop[kind] for loop in stage["loops"] for kind in work)


def rams_outside(run: Launch, joined: Set[int]) -> list[tuple[int, int]]:
    """The bits and depth of each bank that is in no joined stage's Verilog."""
    return [
        (ram["bits"], ram["depth"])
        for ram in run.lent_rams
        if ram["user"] not in joined
        for _ in range(ram["banks"])
    ]


@dataclass(frozen=True)
class Flow:
    build: Path
    cache: Cache
    jobs: int
    with_area: bool
    depths: Mapping[str, int]

    @property
    def compiler(self) -> Compiler:
        return Compiler(self.build, self.cache)

    def area_of(self, verilog: Verilog) -> area.Area | None:
        wanted = self.with_area or area.is_known(self.cache, verilog)
        return area.stage_area(self.cache, verilog) if wanted else None

    def graph(self, design: Design) -> tuple[Launch, list[Leaf]]:
        with tempfile.TemporaryDirectory() as scratch:
            run = launch(
                self.build, design, design.count, traffic=Path(scratch), depths=self.depths
            )
        return run, leaves_of(self.compiler, design, run)

    def _verilogs(self, leaves: Sequence[Leaf]) -> list[Verilog]:
        """Tries every stage, so that one run shows all that Bambu refuses."""
        with ThreadPoolExecutor(self.jobs) as pool:
            work = [pool.submit(self.compiler.verilog, leaf.function) for leaf in leaves]
        if errors := dict.fromkeys(str(x.exception()) for x in work if x.exception()):
            raise FlowError("\n".join(errors))
        return [each.result() for each in work]

    def measure(self, design: Design) -> Record:
        source = source_hash(design, self.build)
        run, every_leaf = self.graph(design)
        leaves = [leaf for leaf in every_leaf if can_join(run, leaf)]
        if not leaves:
            raise FlowError("none of its stages takes only streams, integers and RAMs of its own")
        outside = [run.stages[x.index] for x in every_leaf if x not in leaves] + [
            stage
            for stage in controllers(run)
            if stage["uses_ram"] or stage["busy"] > NEGLIGIBLE_SHARE * run.cycles
        ]
        left_out = [stage["name"] for stage in outside]
        verilogs = self._verilogs(leaves)
        with ThreadPoolExecutor(self.jobs) as pool:
            models = list(pool.map(lambda verilog: model_of(self.cache, verilog), verilogs))
        stages = list(zip(leaves, models, strict=True))

        def trial(count: int, secret: int) -> Trial:
            with tempfile.TemporaryDirectory() as scratch:
                folder = Path(scratch)
                case = launch(
                    self.build, design, count, secret=secret, traffic=folder, depths=self.depths
                )
                if not case.matches_model:
                    raise FlowError("C simulation differs from the model")
                whole = simulate(joiner(self.cache), stages, case, folder)
                faulty = [
                    f"{leaf.function.label} alone"
                    for leaf, model in (stages if whole.wrong else ())
                    if simulate(joiner(self.cache), [(leaf, model)], case, folder).wrong
                ]
                return replace(whole, wrong=[*whole.wrong, *dict.fromkeys(faulty)])

        cycles = checked(design, trial).cycles
        reached = {
            f"{run.stages[leaf.index]['name']}/{name}": pipelining
            for leaf, verilog in zip(leaves, verilogs, strict=True)
            for name, pipelining in verilog.loops.items()
        }
        timed = launch(self.build, design, design.count, depths=self.depths, loops=reached)
        return Record(
            design=design.name,
            source_hash=source,
            workload_hash=workload_hash(design),
            cycles_per_item=round(cycles / run.items, 3),
            timed_cycles_per_item=None if left_out else round(timed.cycles_per_item, 3),
            area=None if any(map(computes, outside)) else self._core_area(run, leaves, verilogs),
            missed_loops=missed_loops(run, reached),
            left_out=left_out,
        )

    def _core_area(
        self, run: Launch, leaves: Sequence[Leaf], verilogs: Sequence[Verilog]
    ) -> area.Area | None:
        with ThreadPoolExecutor(self.jobs) as pool:
            areas = list(filter(None, pool.map(self.area_of, verilogs)))
        if len(areas) < len(verilogs):
            return None
        fifos = [(fifo["bits"], fifo["depth"]) for fifo in run.fifos if fifo["region"] != 0]
        rams = rams_outside(run, {leaf.index for leaf in leaves})
        areas += [area.modules_area(self.cache, *x) for x in (("fifo", fifos), ("ram", rams))]
        return area.total(areas)
