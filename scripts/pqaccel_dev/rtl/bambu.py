"""Takes one stage, a function of streams, integers and RAMs of its own, through Bambu."""

import json
import re
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pqaccel_dev.platforms import ROOT
from pqaccel_dev.platforms.process import capture
from pqaccel_dev.rtl.controller import with_valid_bits
from pqaccel_dev.rtl.rams import Ram, attached, ports_of, rams_in
from pqaccel_dev.rtl.schedule import Pipelining, stage_loops
from pqaccel_dev.rtl.tools import CLANG, TOOL_SECONDS, Cache, FlowError, digest, run, version

CLOCK_NS = 4
OPTIONS = (
    "--top-fname=stage",
    "--compiler=I386_CLANG16",
    "--std=c++14",
    "-O2",
    "-fno-unroll-loops",
    "--generate-interface=INFER",
    "--channels-type=MEM_ACC_11",
    "--channels-number=1",
    "--device-name=xcu280-2Lfsvh2892-VVD",
    f"--clock-period={CLOCK_NS}",
    "--panda-parameter=predicate-LDST=1",  # a conditional store is no branch
    # LLVM would otherwise merge stores to different RAMs, and give up telling 100 RAMs apart.
    "--extra-gcc-options=-mllvm -sink-common-insts=false -mllvm -memssa-check-limit=100000"
    # An object whose constructor is not inlined stays in memory.
    " -mllvm -inline-threshold=100000"
    # It would also leave a choice between two costly values as a branch.
    " -mllvm -two-entry-phi-node-folding-threshold=1000 -mllvm -phi-node-folding-threshold=1000"
    " -mllvm -max-speculation-depth=100 -gline-tables-only",
    *("-v3", "--print-dot", "--no-clean"),  # for the loops' names and schedules
)
NAMESPACES = "using namespace pqaccel;\nusing namespace pqaccel::kernel;\n"
MEMORY = -64  # as PROBE gives it
PROBE = """
template <typename T> struct PqSize { static constexpr int k = std::is_integral<T>() ? -int(sizeof(T)) : 0; };
template <typename T> struct PqSize<T&> { static constexpr int k = std::is_class<T>() ? -64 : 0; };
template <typename T, int D> struct PqSize<Stream<T, D>&> { static constexpr int k = sizeof(T); };
template <typename... P> struct PqSizes { int k[sizeof...(P)]{PqSize<P>::k...}; };
template <typename... P> constexpr PqSizes<P...> pq_sizes_of(void (*)(P...)) { return {}; }
"""  # noqa: E501
STREAM_OF = """
template <unsigned I, typename F> struct PqParameter;
template <typename T, typename... P> struct PqParameter<0, void (*)(T, P...)> {
  using Type = std::decay_t<T>;
};
template <unsigned I, typename T, typename... P>
struct PqParameter<I, void (*)(T, P...)> : PqParameter<I - 1, void (*)(P...)> {};
"""


def scripts_digest() -> str:
    """Of those that read and change Bambu's output before it is kept."""
    names = ("controller.py", "rams.py", "schedule.py")
    return digest([Path(__file__).with_name(name).read_text() for name in names])


@dataclass(frozen=True)
class Function:
    name: str  # with its namespaces and template arguments
    source: str  # C++ that declares it
    # For each parameter: a stream's bytes a word, an integer's bytes negated, MEMORY, or else 0.
    sizes: Sequence[int]

    @property
    def is_plain(self) -> bool:
        return all(self.sizes)

    @property
    def label(self) -> str:
        return re.sub(r"\bpqaccel::(kernel::)?", "", self.name)

    def top(self, rams: Sequence[Ram] = ()) -> str:
        """Parameter I becomes the scalar aI, or the ports aI_0, aI_1 and so on."""
        pins, streams, arguments = ["uint32_t never"], "", []
        for index, size in enumerate(self.sizes):
            arguments.append(f"a{index}")
            ports = [f"a{index}_{lane}" for lane in range((size + 7) // 8)]
            variable = f"  PqParameter<{index}, decltype(&{self.name})>::Type a{index}"
            if ports:
                pins += [f"uint64_t {port}[65536]" for port in ports]
                streams += f"{variable}({', '.join(ports)});\n"
            elif size == MEMORY:  # whose words are static, and so last from run to run
                streams += f"{variable};\n"
            else:
                pins.append(f"uint32_t a{index}")
        pointers = ""
        for port, symbol in ports_of(rams).items():
            pins.append(f"uint64_t {port}[65536]")
            pointers += f'extern uint64_t* {port}_pointer asm("{symbol}");\n'
            streams += f"  {port}_pointer = {port};\n"
        return (
            f"{self.source}{NAMESPACES}{STREAM_OF}{pointers}"
            f'extern "C" void stage({", ".join(pins)}) {{\n'
            "  pq_never = never != 0;\n"
            f"{streams}  [[clang::always_inline]] {self.name}({', '.join(arguments)});\n}}\n"
        )


@dataclass(frozen=True)
class Verilog:
    folder: Path  # with stage.v, its memories' contents, and Bambu's log
    label: str
    loops: Mapping[str, Pipelining]


class Compiler:
    def __init__(self, build: Path, cache: Cache) -> None:
        self._includes = (f"-I{ROOT}", f"-I{build}")
        self._cache = cache

    def llvm(self, source: str) -> str:
        """Unoptimised, so that comments, moves and unused code do not change it."""
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "stage.cpp").write_text(source)
            options = ("-std=c++14", "-m32", "-D__BAMBU__", "-w", "-fno-exceptions", "-S")
            output = ("-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", "-")
            return run([CLANG, *options, *output, *self._includes, "stage.cpp"], Path(scratch))

    def functions(self, source: str, names: Sequence[str]) -> list[Function]:
        probes = "".join(
            f'extern "C" constexpr auto probe_{index} = pq_sizes_of(&{name});\n'
            for index, name in enumerate(names)
        )
        text = self.llvm(source + NAMESPACES + PROBE + probes)
        lines = dict(re.findall(r"^@probe_(\d+) = (.*)", text, re.MULTILINE))
        return [
            Function(
                name, source, [*map(int, re.findall(r"i32 (-?\d+)", lines[str(index)]))] or [0]
            )
            for index, name in enumerate(names)
        ]

    def verilog(self, function: Function) -> Verilog:
        def make(folder: Path) -> None:
            (folder / "stage.cpp").write_text(function.top(rams))
            command = ["bambu", "stage.cpp", *OPTIONS, *self._includes]
            status, log = capture(command, folder, TOOL_SECONDS)
            (folder / "bambu.log").write_text(log)
            if status == 0:
                loops = stage_loops(folder, [folder, *folder.parents, ROOT, *ROOT.parents])
                (folder / "loops.json").write_text(json.dumps(loops))
                verilog = folder / "stage.v"
                verilog.write_text(attached(with_valid_bits(verilog.read_text()), rams))
            elif "error ->" not in log:  # a refusal would come again, but this may not
                raise FlowError(f"Bambu stopped with status {status} on {function.label}")
            for scratch in ("HLS_output", "panda-temp"):
                shutil.rmtree(folder / scratch, ignore_errors=True)

        if not function.is_plain:
            raise FlowError(
                f"{function.label} takes something other than streams, integers and RAMs"
            )
        code = self.llvm(function.top())
        rams = rams_in(code)
        key = (code, OPTIONS, version("bambu"))
        folder = self._cache.get("bambu", key, function.label, make)
        if not (folder / "loops.json").exists():
            log = folder / "bambu.log"
            cause = log.read_text().partition("error ->")[2].strip().splitlines()[0]
            raise FlowError(f"Bambu failed on {function.label}: {cause[:200]} (see {log})")
        loops = json.loads((folder / "loops.json").read_text())
        return Verilog(folder, function.label, {x: Pipelining(*loops[x]) for x in loops})
